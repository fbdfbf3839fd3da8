package dev.baton.applier.plan.rules;

import dev.baton.filters.TableName;
import java.util.List;
import java.util.Set;

/** Tells which of a channel's source tables reach the target only in part. */
public record Narrowings(RowRules rows, ColumnPatterns ignoredColumns, boolean ignoreCase) {
    public static final Narrowings NONE = new Narrowings(RowRules.NONE, new ColumnPatterns(List.of(), false), false);

    public boolean isEmpty() {
        return rows.equals(RowRules.NONE) && ignoredColumns.isEmpty();
    }

    public RowRules.OfTable rowsOf(TableName source) {
        return rows.of(source, ignoreCase);
    }

    public boolean narrows(TableName source) {
        return !rowsOf(source).isEmpty() || ignoredColumns.coversAnyOf(source);
    }

    /** Whether a table that has followed the earlier rules holds the rows and values that these want. */
    public boolean followOn(Narrowings earlier, TableName table) {
        RowRules.OfTable now = rowsOf(table);
        RowRules.OfTable before = earlier.rowsOf(table);
        return Set.copyOf(now.conditions()).equals(Set.copyOf(before.conditions()))
                && now.ignored().containsAll(before.ignored())
                && ignoredColumns.columnsOf(table).containsAll(earlier.ignoredColumns.columnsOf(table));
    }

    public boolean treatsAlike(TableName one, TableName other) {
        return rowsOf(one).equals(rowsOf(other))
                && ignoredColumns.columnsOf(one).equals(ignoredColumns.columnsOf(other));
    }
}
