package dev.baton.applier.write.rows;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.EventHeader;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.rows.RowChange;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.plan.rows.TargetTable;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Encodes one table's runs as table map and rows events, without checksums. */
final class RowEncoder {
    /** An id means something only within its statement, and each of baton's has one table. */
    private static final long TABLE_ID = 1;

    private static final int EMPTY_EXTRA_LENGTH = 2;

    private final TargetTable table;
    private final long serverId;
    private final int firstColumn;
    private final int endColumn;
    private final byte[] tableMap;

    private final ColumnSet geometries;
    private final Cells before;
    private final Cells after;

    RowEncoder(TargetTable table, long serverId) {
        this.table = table;
        this.serverId = serverId;
        TableDefinition definition = table.definition();
        ColumnSet fed = table.fed();
        // Columns outside the map get what a native replica gives its own, such as the next AUTO_INCREMENT value.
        firstColumn = definition.hasGeneratedKey() && !fed.contains(0) ? 1 : 0;
        endColumn = fed.get(fed.size() - 1) + 1;
        List<SourceColumn> mapped = new ArrayList<>();
        for (int index = firstColumn; index < endColumn; index++) {
            ColumnDefinition column = definition.columns().get(index);
            if (!fed.contains(index) && column.filling() == ColumnDefinition.Filling.AUTO_INCREMENT) {
                throw new StopException(
                        "Column " + column.name() + " of " + table.name() + " counts on the target alone, and row"
                                + " images can leave that only to the last columns.",
                        "Move it to the end of the table, or use --writer=sql.");
            }
            mapped.add(new SourceColumn(column.wire(), true, null, null, null, null, null, column.precision()));
        }
        tableMap = new TableMap(table.name(), definition.hasGeneratedKey() && firstColumn == 0, mapped).encode();

        geometries = ColumnSet.matching(
                endColumn, column -> definition.columns().get(column).wire().type() == ColumnType.GEOMETRY);
        before = new Cells(table.layout());
        after = new Cells(table.layout());
    }

    /** The columns of the after image that differ from the before image, or all if none does. */
    ColumnSet changedColumns(RowChange change) {
        before.load(change.before());
        after.load(change.after());
        ColumnSet changed = ColumnSet.matching(endColumn, column -> after.mayChange(column, before));
        return changed.isEmpty() ? table.keyOf(change.after().columns()) : changed;
    }

    boolean hasEmptyGeometry(RowChange change) {
        return !geometries.isEmpty() && (hasEmptyGeometry(change.before()) || hasEmptyGeometry(change.after()));
    }

    private boolean hasEmptyGeometry(Row image) {
        after.load(image);
        for (int rank = 0; rank < geometries.size(); rank++) {
            int column = geometries.get(rank);
            if (after.has(column) && !after.isNull(column) && after.contentStart(column) == after.end(column)) {
                return true;
            }
        }
        return false;
    }

    /** Appends the table map and the start of a rows event, and returns where that starts. */
    int begin(RowRun run, boolean jsonDiffs, ColumnSet beforeColumns, ColumnSet afterColumns, ByteSink out) {
        int mapStart = header(run, EventType.TABLE_MAP, out);
        EventHeader.finish(out.bytes(tableMap), mapStart);
        int type = switch (run.kind()) {
            case INSERT -> EventType.WRITE_ROWS;
            case UPDATE -> jsonDiffs ? EventType.PARTIAL_UPDATE_ROWS : EventType.UPDATE_ROWS;
            case DELETE -> EventType.DELETE_ROWS;
        };
        int start = header(run, type, out);
        out.littleEndian(run.flags() | RowsEvent.FLAG_STATEMENT_END, 2).littleEndian(EMPTY_EXTRA_LENGTH, 2);
        out.packed(endColumn - firstColumn);
        if (run.kind() != RowKind.INSERT) {
            beforeColumns.write(out, firstColumn, endColumn);
        }
        if (run.kind() != RowKind.DELETE) {
            afterColumns.write(out, firstColumn, endColumn);
        }
        return start;
    }

    /** Appends an event that does nothing: it inserts one NULL into a table that is not mapped. */
    void appendIdleEvent(RowRun run, ByteSink out) {
        int start = new EventHeader(run.timestamp(), EventType.WRITE_ROWS, serverId, 0, 0).begin(out);
        out.littleEndian(TABLE_ID + 1, TableMap.ID_LENGTH);
        out.littleEndian(RowsEvent.FLAG_STATEMENT_END, 2).littleEndian(EMPTY_EXTRA_LENGTH, 2);
        EventHeader.finish(out.packed(1).u8(1).u8(1), start);
    }

    private int header(RowRun run, int type, ByteSink out) {
        int start = new EventHeader(run.timestamp(), type, serverId, 0, 0).begin(out);
        out.littleEndian(TABLE_ID, TableMap.ID_LENGTH);
        return start;
    }

    void append(RowChange change, boolean jsonDiffs, ColumnSet beforeColumns, ColumnSet afterColumns, ByteSink out) {
        appendImage(change.before(), beforeColumns, out);
        if (jsonDiffs) {
            ColumnSet json = table.layout().jsonColumns();
            int mappedJson =
                    (int) IntStream.range(0, endColumn).filter(json::contains).count();
            out.packed(RowsEvent.OPTION_JSON_DIFFS);
            ColumnSet.matching(mappedJson, rank -> change.after().jsonDiffs().contains(json.get(rank)))
                    .write(out, 0, mappedJson);
        }
        appendImage(change.after(), afterColumns, out);
    }

    private void appendImage(Row row, ColumnSet columns, ByteSink out) {
        if (columns.size() == row.columns().size()) {
            out.bytes(row.bytes(), row.start(), row.end());
        } else {
            after.load(row).writeImage(columns, out);
        }
    }
}
