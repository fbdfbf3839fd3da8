package dev.baton.copy.target;

import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.statements.StatementObjects;
import dev.baton.applier.plan.statements.TargetObject;
import dev.baton.applier.plan.statements.TargetObjects;
import dev.baton.applier.schema.Catalog;
import dev.baton.applier.schema.ForeignKey;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.filters.Names;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides on the source's statements while the target lacks objects or rows. */
final class CopyStatementFilter {
    private final CopyScope scope;
    private final Map<TableName, TableCopy> tables;
    private final Catalog catalog;
    private final TargetObjects objects;
    private final ForeignKeyGraph foreignKeys;
    private final Function<RecopyReason, StopException> recopy;
    private final Set<String> incompleteNames = new HashSet<>();
    private @Nullable Set<String> programNames;

    CopyStatementFilter(
            CopyRecord copy,
            Catalog catalog,
            ForeignKeyGraph foreignKeys,
            Function<RecopyReason, StopException> recopy) {
        scope = copy.scope();
        tables = copy.tables();
        objects = copy.channelTarget.objects();
        this.catalog = catalog;
        this.foreignKeys = foreignKeys;
        this.recopy = recopy;
        copy.incomplete()
                .forEach(table -> incompleteNames.add(Names.lower(table.name().table())));
    }

    @Nullable
    QueryEvent admit(QueryEvent query, StatementObjects statement) throws SQLException {
        if (scope.isFirst()) {
            return null;
        }
        if (scope.isNew(statement)) {
            return withoutNewObjects(statement);
        }
        if (statement.effect() != StatementObjects.Effect.WRITES) {
            programNames = null;
            return query;
        }
        return incompleteNames.isEmpty() || mayRun(statement) ? query : null;
    }

    private @Nullable QueryEvent withoutNewObjects(StatementObjects statement) {
        Predicate<TableName> isNew = scope.newIn(statement);
        if (statement.names().stream().allMatch(name -> isNew.test(name) || !scope.wants(name))) {
            return null;
        }
        QueryEvent rest = statement.onlyFor(isNew.negate());
        if (rest == null) {
            throw new StopException(
                    "A statement changes " + statement.names() + ", of which the filters have only just let some in.",
                    "Run with the former filters until the channel is past this statement, and widen them then.");
        }
        return rest;
    }

    /** A statement gives the source's result only if all that it reads and writes is complete. */
    private boolean mayRun(StatementObjects statement) throws SQLException {
        List<TableName> written =
                statement.names().stream().filter(scope::wants).toList();
        if (written.isEmpty() && !statement.names().isEmpty()) {
            return true;
        }
        Set<String> words = statement.words();
        boolean readsIncomplete = !Collections.disjoint(words, incompleteNames);
        boolean indirect = written.isEmpty() || !Collections.disjoint(words, programNames());
        boolean checksKeys = true;
        Set<TableName> missed = new HashSet<>();
        List<TableName> settled = new ArrayList<>();
        for (TableName table : written) {
            TableName target = scope.target(table);
            TableDefinition definition = catalog.find(target);
            indirect |= definition != null && definition.hasTriggers();
            checksKeys &= foreignKeys.canCheckKeys(target);
            for (ForeignKey cascade : foreignKeys.cascadesFrom(target)) {
                missed.addAll(foreignKeys.missedBy(cascade));
            }
            if (!tables.containsKey(table) && !programNames().contains(Names.lower(table.table()))) {
                settled.add(table);
            }
        }
        if (!settled.isEmpty() && (readsIncomplete || settled.size() < written.size())) {
            throw new StopException(
                    "A statement changes " + settled + " by way of a table whose copy is not finished.",
                    "Start the channel anew, best with binlog_format=ROW on the source.");
        }
        boolean runs = !settled.isEmpty() || (checksKeys && !readsIncomplete && !indirect);
        if (!runs) {
            (indirect ? tables.values().stream() : written.stream().map(tables::get))
                    .filter(copy -> copy != null && copy.isBegun())
                    .forEach(copy -> missed.add(copy.name()));
        }
        if (!missed.isEmpty()) {
            throw recopy.apply(
                    new RecopyReason(missed, "a statement-format change depends on rows that are not copied yet"));
        }
        return runs;
    }

    /** Of the views and functions, through which a statement may reach any table. */
    private Set<String> programNames() {
        if (programNames == null) {
            programNames = tables.keySet().stream()
                    .map(table -> scope.target(table).database())
                    .distinct()
                    .flatMap(database -> objects.objectsOf(database).stream())
                    .filter(object ->
                            object.type() == TargetObject.Type.VIEW || object.type() == TargetObject.Type.FUNCTION)
                    .map(object -> Names.lower(object.name()))
                    .collect(Collectors.toSet());
        }
        return programNames;
    }
}
