package dev.baton.copy.repair;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.plan.rows.RowChange;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.plan.rows.TargetTable;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.copy.scan.Chunker;
import dev.baton.copy.scan.ComparedColumns;
import dev.baton.copy.scan.KeyRange;
import dev.baton.copy.scan.RowHasher;
import dev.baton.copy.scan.TableScan;
import java.io.Closeable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Makes one range of a target table equal to the source's rows, by writing only those that differ. */
public final class ChunkRepair implements Closeable {
    private static final int ROWS_PER_RUN = 500;
    private static final int BYTES_PER_RUN = 256 << 10;

    private final ComparedColumns columns;
    private final TargetTable table;
    private final RowDifference difference;
    private final Cells cells;
    private final Map<RowKind, List<RowChange>> pending = new EnumMap<>(RowKind.class);
    private long pendingBytes;
    private RepairLog.Counts counts = RepairLog.Counts.NONE;

    public ChunkRepair(ComparedColumns.Input input, long estimatedRows) throws IOException {
        columns = new ComparedColumns(List.of(input));
        // Only an insert checks their values.
        boolean hasStoredColumns = !input.stored().isEmpty();
        table = columns.table();
        cells = new Cells(table.layout());
        // A row that changes a unique value is deleted and inserted, since two rows may have to swap theirs. Where the
        // target keeps deleted rows, it must be updated.
        boolean deletes = !columns.ignores(RowKind.DELETE);
        ColumnSet identity = ColumnSet.matching(
                table.layout().size(),
                column -> columns.compared().contains(column)
                        && (columns.key().contains(column) || (deletes && (hasStoredColumns || mayBeUnique(column)))));
        difference = new RowDifference(new RowHasher(table.layout(), columns.compared(), identity), estimatedRows);
    }

    private boolean mayBeUnique(int column) {
        TableDefinition definition = table.definition();
        return definition.uniqueKeys().stream()
                .anyMatch(key -> key.hasExpression()
                        || key.columns().contains(column)
                        || key.columns().stream()
                                .anyMatch(part -> definition.columns().get(part).isGenerated()));
    }

    /** Whether ranges of the source's key can be repaired one by one. A wrong row elsewhere may hold a unique value. */
    public static boolean mayCut(ComparedColumns.Input input) {
        ComparedColumns columns = new ComparedColumns(List.of(input));
        return columns.table().definition().uniqueKeys().size() == 1
                && columns.rangeKey().size() == Chunker.keyOf(input.source()).size();
    }

    /** Takes the source's rows, converted. */
    public void add(RowRun inserts) {
        inserts.changes().forEach(change -> difference.addSource(change.after()));
    }

    /**
     * Reads the target's rows, and hands over the changes. The rows that those replace are safe in the log by its end.
     *
     * @param scan a connection to the target that is set up for {@link TableScan}
     */
    public RepairLog.Counts finish(
            Connection scan, KeyRange range, RepairLog log, long timestamp, Consumer<RowRun> writer)
            throws SQLException, IOException {
        if (!columns.isComparable()) {
            return counts;
        }
        TableDefinition definition = table.definition();
        new TableScan(definition, column -> columns.compared().contains(column) || RepairLog.keeps(definition, column))
                .read(scan, columns.ownRows() + " AND " + range.condition(columns.rangeKey()), difference::addTarget);
        Runnable flush = () -> flush(log, timestamp, writer);
        difference.report(new RowDifference.Changes() {
            @Override
            public void remove(Row onTarget, boolean updated) {
                if (updated || !columns.ignores(RowKind.DELETE)) {
                    log.save(definition, updated ? RowKind.UPDATE : RowKind.DELETE, cells.load(onTarget));
                    if (!updated) {
                        queue(RowKind.DELETE, new RowChange(only(columns.compared(), onTarget), Row.NONE), flush);
                    }
                }
            }

            @Override
            public void write(Row onSource, boolean updates) {
                Row before = updates ? only(columns.key(), onSource) : Row.NONE;
                queue(updates ? RowKind.UPDATE : RowKind.INSERT, new RowChange(before, onSource), flush);
            }
        });
        flush.run();
        log.sync();
        return counts;
    }

    private Row only(ColumnSet some, Row row) {
        ByteSink image = new ByteSink(row.length());
        cells.load(row).writeImage(some, image);
        return new Row(some, ColumnSet.NONE, image.array(), 0, image.size());
    }

    private void queue(RowKind kind, RowChange change, Runnable flush) {
        List<RowChange> changes = pending.computeIfAbsent(kind, unused -> new ArrayList<>());
        changes.add(change);
        counts = counts.plus(RepairLog.Counts.of(kind, 1));
        pendingBytes += change.length();
        if (changes.size() >= ROWS_PER_RUN || pendingBytes >= BYTES_PER_RUN) {
            flush.run();
        }
    }

    /** Foreign keys stay unchecked, so that nothing cascades and tables can come in any order. */
    private void flush(RepairLog log, long timestamp, Consumer<RowRun> writer) {
        if (!table.definition().transactional()) {
            log.sync();
        }
        for (RowKind kind : List.of(RowKind.DELETE, RowKind.UPDATE, RowKind.INSERT)) {
            List<RowChange> changes = pending.remove(kind);
            if (changes != null) {
                writer.accept(new RowRun(
                        table,
                        kind,
                        RowsEvent.FLAG_NO_FOREIGN_KEY_CHECKS,
                        timestamp,
                        RowRun.TARGETS_ZONE,
                        changes,
                        false));
            }
        }
        pendingBytes = 0;
    }

    @Override
    public void close() throws IOException {
        difference.close();
    }
}
