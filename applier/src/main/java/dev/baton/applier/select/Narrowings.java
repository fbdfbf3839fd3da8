package dev.baton.applier.select;

import dev.baton.filters.TableName;
import java.util.List;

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

    public boolean treatsAlike(TableName one, TableName other) {
        return rowsOf(one).equals(rowsOf(other))
                && ignoredColumns.columnsOf(one).equals(ignoredColumns.columnsOf(other));
    }
}
