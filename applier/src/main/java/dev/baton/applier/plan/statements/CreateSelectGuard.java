package dev.baton.applier.plan.statements;

import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.rules.ColumnPatterns;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.schema.source.SourceTable;
import dev.baton.applier.schema.sql.Element;
import dev.baton.filters.TableName;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Stops at a CREATE TABLE ... SELECT that may copy hidden values. The row format does not say where its rows come from,
 * so the names of its columns have to tell.
 */
record CreateSelectGuard(TableFilter filter, TargetObjects target, SourceTables source) {
    void check(StatementDraft draft) {
        TableName table = draft.sources.get(0);
        List<String> columns = Element.columnNames(draft.elements());
        Set<String> databases =
                Set.copyOf(List.of(table.database(), filter.rules().fold(draft.sourceDatabase)));
        for (TableName other : candidates(databases)) {
            if (!other.equals(table) && filter.rowAndColumnRules().narrows(other)) {
                compare(table, columns, other, databases.contains(other.database()));
            }
        }
    }

    /** The target's tables stand in for those of which the source's definitions are not known. */
    private Set<TableName> candidates(Set<String> databases) {
        Set<TableName> tables = new TreeSet<>(Comparator.comparing(TableName::toString));
        tables.addAll(source.names());
        for (String database : databases) {
            target.objectsOf(filter.rules().rewrite(database)).stream()
                    .filter(object -> object.type() == TargetObject.Type.TABLE)
                    .map(object -> new TableName(database, object.name()))
                    .filter(name -> source.table(name) != null)
                    .forEach(tables::add);
        }
        return tables;
    }

    /** @param near whether the other table is in the new one's database, or in the session's */
    private void compare(TableName table, List<String> columns, TableName other, boolean near) {
        RowAndColumnRules rules = filter.rowAndColumnRules();
        SourceTable definition = source.definition(other);
        boolean hasAll = definition != null && columns.stream().allMatch(column -> definition.indexOf(column) >= 0);
        HiddenColumns hidden = HiddenColumns.of(rules, other, definition);
        for (String column : near || hasAll ? columns : List.<String>of()) {
            if (hidden.isHidden(column) && !rules.ruleFor(table, column).hides() && !rules.lists(table, column)) {
                throw refusal(
                        table,
                        "It has a column " + column + ", which the rules hide in " + other,
                        "--ignore-column=" + ColumnPatterns.typed(table, column));
            }
        }
        boolean sameColumns = hasAll
                && definition != null
                && definition.columns().stream()
                        .allMatch(column -> column.invisible() || columns.contains(column.lowerCaseName()));
        if (sameColumns
                && !rules.rowsOf(other).conditions().isEmpty()
                && rules.rowsOf(table).conditions().isEmpty()) {
            throw refusal(
                    table,
                    "It has the columns of " + other + ", of which --keep-rows keeps only some rows",
                    "--keep-rows");
        }
    }

    private static StopException refusal(TableName table, String evidence, String option) {
        return new StopException(
                "CREATE TABLE ... SELECT fills " + table + " with rows from tables that the log does not name. "
                        + evidence + ".",
                "Give " + table + " a rule, such as " + option
                        + ", or filter it out. If it holds nothing to hide, create it"
                        + " on the target by hand and go on with --in-doubt=applied.");
    }
}
