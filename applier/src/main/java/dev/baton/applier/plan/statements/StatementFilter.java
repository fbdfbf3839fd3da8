package dev.baton.applier.plan.statements;

import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.plan.statements.StatementPlan.Skip;
import dev.baton.applier.schema.sql.Name;
import dev.baton.applier.schema.sql.ParsedStatement;
import dev.baton.applier.schema.sql.ParsedStatement.Form;
import dev.baton.applier.schema.sql.ParsedStatement.Trait;
import dev.baton.applier.schema.sql.Renames;
import dev.baton.filters.Filter;
import dev.baton.filters.Route;
import dev.baton.filters.TableName;
import dev.baton.filters.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Applies the filters to a statement. Under safe semantics each object it changes is judged alone; under native
 * semantics only the built-in rules work that way, and MySQL's then judge the statement whole. A method that returns no
 * {@link Skip} lets the statement run.
 */
final class StatementFilter {
    private static final Verdict NOT_BUILT_IN = new Verdict(true, "no built-in rule excludes it");
    private static final List<TableName> GRANT_TABLES = Stream.of(
                    "user",
                    "db",
                    "tables_priv",
                    "columns_priv",
                    "procs_priv",
                    "proxies_priv",
                    "role_edges",
                    "default_roles",
                    "global_grants",
                    "password_history")
            .map(table -> new TableName(TableFilter.ACCOUNT_SCHEMA, table))
            .toList();

    private final TableFilter filter;
    private final Filter rules;
    private final boolean safe;

    StatementFilter(TableFilter filter, boolean safe) {
        this.filter = filter;
        this.rules = filter.rules();
        this.safe = safe;
    }

    /** The object that a name in the statement will mean on the target. */
    TableName onTarget(StatementDraft draft, Name name) {
        return isRouted(draft, name) ? filter.destinationOf(draft.onSource(name)) : unrouted(draft, name);
    }

    /** A view is no shard, so it only follows its whole database. */
    boolean isRouted(StatementDraft draft, Name name) {
        Route route = rules.routing().routeOf(draft.onSource(name));
        return route != null && (route.keepsTableName() || !draft.statement.is(Trait.VIEW));
    }

    /** The name that the filters see, and that an object has on the target unless a route takes it. */
    TableName unrouted(StatementDraft draft, Name name) {
        TableName source = draft.onSource(name);
        return safe || name.database() == null ? rules.rewrite(source) : rules.fold(source);
    }

    /** Judges the tables a statement changes, cuts those left out where that is exact, and records the rest. */
    @Nullable
    Skip tables(StatementDraft draft, List<Name> names) {
        return tables(draft, names, name -> false);
    }

    /** @param isMissingView for a RENAME: whether a name of the source is that of a view which was left out */
    @Nullable
    Skip tables(StatementDraft draft, List<Name> names, Predicate<TableName> isMissingView) {
        Form form = draft.statement.form();
        List<TableName> tables =
                names.stream().map(name -> unrouted(draft, name)).toList();
        List<Verdict> verdicts = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            TableName source = draft.onSource(names.get(i));
            Verdict refusal = filter.builtIn(source, onTarget(draft, names.get(i)));
            verdicts.add(refusal != null ? refusal : alone(source.database(), tables.get(i)));
        }
        List<Boolean> kept = verdicts.stream().map(Verdict::applies).toList();
        int namesPerItem = form == Form.RENAME ? 2 : 1;
        if (form == Form.RENAME) {
            kept = new ArrayList<>(keptPairs(tables, kept));
            List<TableName> moved =
                    new Renames(names.stream().map(draft::onSource).toList()).firstNames();
            for (int pair = 0; pair < kept.size(); pair++) {
                kept.set(pair, kept.get(pair) && !isMissingView.test(moved.get(pair)));
            }
        }
        if (!kept.contains(true)) {
            return verdicts.get(0).applies()
                    ? new Skip("the target lacks the view that it renames", true)
                    : skipUnless(verdicts.get(0));
        }
        if (kept.contains(false)) {
            if (form != Form.RENAME && form != Form.DROP && form != Form.MAINTENANCE) {
                throw StatementAdvice.mixed(
                        tables, table -> verdicts.get(tables.indexOf(table)).applies(), rules);
            }
            ReplicaEdits.keepItems(draft.text, names, namesPerItem, kept);
        }
        List<TableName> judged = new ArrayList<>();
        for (int i = 0; i < tables.size(); i++) {
            if (kept.get(i / namesPerItem)) {
                judged.add(tables.get(i));
                draft.changed.add(onTarget(draft, names.get(i)));
                draft.sources.add(rules.fold(draft.onSource(names.get(i))));
            }
        }
        if (form == Form.DROP && draft.statement.is(Trait.TEMPORARY) && draft.repeatable) {
            return asMysql(draft, List.of());
        }
        return asMysql(draft, form == Form.ALTER_AND_RENAME ? tables.subList(0, 1) : judged);
    }

    /** A pair goes the way of the table it moves, which must end under a name with the same verdict. */
    private List<Boolean> keptPairs(List<TableName> tables, List<Boolean> kept) {
        if (!kept.contains(true) || !kept.contains(false)) {
            return kept.subList(0, kept.size() / 2);
        }
        Renames renames = new Renames(tables);
        List<TableName> crossing = new ArrayList<>();
        for (Map.Entry<TableName, TableName> move : renames.destinations().entrySet()) {
            if (!kept.get(tables.indexOf(move.getKey())).equals(kept.get(tables.indexOf(move.getValue())))) {
                crossing.addAll(List.of(move.getKey(), move.getValue()));
            }
        }
        if (!crossing.isEmpty()) {
            throw StatementAdvice.mixed(crossing, table -> kept.get(tables.indexOf(table)), rules);
        }
        return renames.firstNames().stream()
                .map(table -> kept.get(tables.indexOf(table)))
                .toList();
    }

    /** For a statement that follows one table, which is in the database of {@code name}. */
    @Nullable
    Skip table(StatementDraft draft, Name name, TableName table) {
        Skip skip = skipUnless(alone(draft.onSource(name).database(), table));
        return skip != null ? skip : asMysql(draft, List.of(table));
    }

    /** For a routine or an event, which no table rule names. */
    @Nullable
    Skip member(StatementDraft draft, Name name) {
        String source = draft.onSource(name).database();
        if (safe) {
            return skipUnless(filter.decideDatabase(source));
        }
        Skip skip = skipUnless(alone(source, unrouted(draft, name)));
        return skip != null ? skip : asMysql(draft, List.of());
    }

    /** For CREATE, ALTER and DROP DATABASE. */
    @Nullable
    Skip database(String source, String target) {
        if (safe) {
            return skipUnless(filter.decideDatabase(source));
        }
        Verdict refusal = filter.builtIn(source, target);
        return skipUnless(refusal != null ? refusal : rules.decideDatabaseStatement(rules.rewrite(source)));
    }

    @Nullable
    Skip account(StatementDraft draft) {
        ParsedStatement statement = draft.statement;
        if (safe) {
            Verdict verdict = filter.decide(GRANT_TABLES.get(0));
            if (!verdict.applies()) {
                return new Skip("an account statement is left out: " + verdict.reason(), true);
            }
        }
        for (Name on : statement.names()) {
            Skip skip = null;
            if (safe && statement.is(Trait.ON_ROUTINE)) {
                skip = member(draft, on);
            } else if (!on.object().equals("*")) {
                skip = table(draft, on, unrouted(draft, on));
            }
            if (skip != null) {
                return skip;
            }
        }
        return asMysql(draft, statement.form() == Form.ACCOUNT ? GRANT_TABLES : List.of());
    }

    /** MySQL's verdict on the whole statement, which counts only under native semantics. */
    @Nullable
    Skip asMysql(StatementDraft draft, List<TableName> changed) {
        return safe ? null : skipUnless(rules.decide(rules.rewrite(draft.sourceDatabase), changed));
    }

    private Verdict alone(String sourceDatabase, TableName target) {
        Verdict refusal = filter.builtIn(sourceDatabase, target.database());
        if (refusal != null) {
            return refusal;
        }
        return safe ? rules.decide(target) : NOT_BUILT_IN;
    }

    private static @Nullable Skip skipUnless(Verdict verdict) {
        return verdict.applies() ? null : new Skip(verdict.reason(), false);
    }
}
