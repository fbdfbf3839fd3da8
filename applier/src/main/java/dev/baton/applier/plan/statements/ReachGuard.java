package dev.baton.applier.plan.statements;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.schema.StoredObjects;
import dev.baton.applier.schema.sql.Name;
import dev.baton.applier.support.Clock;
import dev.baton.filters.FilterRules;
import dev.baton.filters.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Stops statement-format DML that would give another result on the target, because it reaches a table that the rules
 * leave out or narrow: by reading it, or through a view, trigger or routine.
 */
public final class ReachGuard {
    private static final Duration AGE = Duration.ofSeconds(1);

    private final TableFilter filter;
    private final DataSource pool;
    private final boolean hasRules;
    private final List<String> rewrittenDatabases;
    private final Map<String, StoredObjects> databases = new HashMap<>();
    private final Clock clock;
    private long readNanos;

    public ReachGuard(TableFilter filter, FilterRules rules, DataSource pool, Clock clock) {
        this.clock = clock;
        readNanos = clock.nanos();
        this.filter = filter;
        this.pool = pool;
        rewrittenDatabases = rules.rewrittenDatabases();
        hasRules = !filter.rowAndColumnRules().isEmpty()
                || rules.values().values().stream().anyMatch(values -> !values.isEmpty());
    }

    /** To be called at each DDL. */
    public void forget() {
        databases.clear();
    }

    /** @param temporary the open temporary tables, which hide others of their names */
    public void check(StatementPlan.Run plan, String sourceDatabase, byte[] sql, Set<TableName> temporary) {
        TableEffects effects = plan.tableEffects();
        if (!hasRules
                || !(effects.effect() == TableEffects.Effect.DML
                        || (effects.effect() == TableEffects.Effect.CREATE && effects.selects()))) {
            return;
        }
        if (clock.nanos() - readNanos > AGE.toNanos()) {
            forget();
        }
        EditedText text = new EditedText(sql, effects.dialect());
        Set<String> seen = new HashSet<>();
        for (TableName source : effects.mentions()) {
            TableName target = filter.destinationOf(source);
            if (!temporary.contains(target)) {
                boolean written = effects.targets().contains(target);
                reach(filter.rules().fold(source), target, text, written, seen);
            }
        }
        followCalls(text, filter.rules().rewrite(sourceDatabase), seen);
    }

    private void reach(TableName source, TableName target, EditedText text, boolean written, Set<String> seen) {
        StoredObjects database = database(target.database());
        // A table that the target lacks fails by itself, and many a name in a table's place is no table.
        if (database.tables().contains(target.table())) {
            if (!filter.decide(source).applies()) {
                throw refusal(target, "which the filters leave out");
            } else if (!filter.rowAndColumnRules().rowsOf(source).isEmpty() || mayUseIgnoredColumn(source, text)) {
                throw refusal(target, "of which the target has only some rows or columns");
            }
        }
        follow(target, database.views().get(target.table()), written, seen);
        if (written) {
            follow(target, database.triggers().get(target.table()), true, seen);
        }
    }

    private boolean mayUseIgnoredColumn(TableName source, EditedText text) {
        if (!filter.rowAndColumnRules().hasColumnRules(source)) {
            return false;
        }
        RowAndColumnRules rules = filter.rowAndColumnRules();
        return text.has(in -> (in.at("*") && !in.following().is(")"))
                || in.at("NATURAL")
                || in.at("TABLE")
                || (in.current().isName()
                        && rules.ruleFor(source, in.nameOf(in.current())).hides()));
    }

    private void followCalls(EditedText text, String defaultDatabase, Set<String> seen) {
        for (TableName name : NameScanner.callsIn(text, "")) {
            TableName routine = name.database().isEmpty()
                    ? filter.rules().fold(new TableName(defaultDatabase, name.table()))
                    : filter.rules().rewrite(name);
            follow(routine, database(routine.database()).routine(routine.table()), true, seen);
        }
    }

    private void follow(TableName owner, @Nullable List<String> bodies, boolean writes, Set<String> seen) {
        for (String body : bodies == null ? List.<String>of() : bodies) {
            if (body.isEmpty()) {
                throw refusal(owner, "whose definition baton's account cannot read");
            }
            if (seen.add(owner + " " + writes + " " + body)) {
                EditedText text = new EditedText(body);
                for (Name name : NameScanner.tablesIn(text)) {
                    TableName table = filter.rules().fold(name.in(owner.database()));
                    for (TableName source : sourcesOf(table)) {
                        reach(source, table, text, writes, seen);
                    }
                }
                followCalls(text, owner.database(), seen);
            }
        }
    }

    /** A body on the target has the target's names, and the rules have the source's. */
    private List<TableName> sourcesOf(TableName target) {
        // Any table may yet match a route, so it is not known which rules hold for what it feeds.
        if (!filter.rowAndColumnRules().isEmpty()
                && filter.rules().routing().routes().stream().anyMatch(route -> route.leadsTo(target))
                && database(target.database()).tables().contains(target.table())) {
            throw refusal(target, "which a route feeds, perhaps with only some rows or columns");
        }
        List<TableName> sources = new ArrayList<>(List.of(target));
        rewrittenDatabases.forEach(from -> sources.add(filter.rules().fold(new TableName(from, target.table()))));
        sources.removeIf(source -> !filter.rules().rewrite(source).equals(target));
        return sources.isEmpty() ? List.of(target) : sources;
    }

    private static StopException refusal(TableName object, String why) {
        return new StopException(
                "A statement-format change reads or writes " + object + ", " + why
                        + ", so its result on the target could differ.",
                "Use binlog_format=ROW on the source. " + StatementAdvice.BY_HAND);
    }

    private StoredObjects database(String name) {
        return databases.computeIfAbsent(name, this::read);
    }

    private StoredObjects read(String name) {
        readNanos = databases.isEmpty() ? clock.nanos() : readNanos;
        return TargetErrors.lookUp(
                pool,
                "Listing database " + name,
                connection -> StoredObjects.read(connection, name, filter.rules()::fold));
    }
}
