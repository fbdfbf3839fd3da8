package dev.baton.tools.types;

import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.copy.scan.ScannedServer;
import dev.baton.copy.scan.TableScan;

/** How much a source's table maps tell: the values of {@code binlog_row_metadata}, and none before 8.0. */
public enum RowMetadata {
    NONE,
    MINIMAL,
    FULL;

    private static final int FIRST_WITH_METADATA = 80001;

    /** @param completed whether the applier adds what the source's definitions tell */
    public static RowMetadata of(ScannedServer source, boolean completed) {
        return completed ? FULL : source.version() < FIRST_WITH_METADATA ? NONE : MINIMAL;
    }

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
