package dev.baton.applier.trial;

import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.scan.TableScan;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;

/** How much a source's table maps tell: the values of {@code binlog_row_metadata}, and none before 8.0. */
public enum Metadata {
    NONE,
    MINIMAL,
    FULL;

    public SourceColumn logged(ColumnDefinition column) {
        return this == NONE
                ? new SourceColumn(column.wire(), column.nullable(), null, null, null, null, null, 0)
                : TableScan.logged(column, this == FULL);
    }

    public TableMap logged(TableDefinition table) {
        return new TableMap(
                table.name(),
                table.hasGeneratedKey(),
                table.columns().stream().map(this::logged).toList());
    }
}
