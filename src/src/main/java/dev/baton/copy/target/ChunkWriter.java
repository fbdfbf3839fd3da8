package dev.baton.copy.target;

import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.SqlWork;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.rows.RowConverter;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.plan.rows.TablePlan;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.rules.ColumnSelection;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.batch.Write;
import dev.baton.applier.write.connection.WriterConnection;
import dev.baton.copy.repair.ChunkRepair;
import dev.baton.copy.repair.RepairLog;
import dev.baton.copy.scan.Chunker;
import dev.baton.copy.scan.ComparedColumns;
import dev.baton.copy.scan.InsertBatcher;
import dev.baton.copy.scan.LiveSource;
import dev.baton.copy.scan.RowMetadata;
import dev.baton.copy.scan.ScannedServer;
import dev.baton.copy.scan.SourcePosition;
import dev.baton.filters.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One connection that writes chunks, each in a commit of its own. It reports a failure as a {@link StopException}. */
public final class ChunkWriter implements AutoCloseable {

    /** The rows of a chunk. */
    @FunctionalInterface
    public interface Rows {
        /** Hands them to the sink, and returns the end of the source's log after that. */
        SourcePosition readInto(Consumer<Row> sink);
    }

    /**
     * A range of a source's table that is to be written.
     *
     * @param leftOut the source's virtual columns that the definition and the rows lack
     * @param expectedRows about how many it has if it is a whole table, and else 0
     */
    public record PendingChunk(
            TableCopy table,
            TableDefinition definition,
            List<String> leftOut,
            TableCopy.Gap gap,
            SourcePosition snapshot,
            Rows rows,
            long expectedRows) {}

    private final ChannelTarget own;
    private final WriterConnection writer;
    private final CopyCommitter committer;
    private final CopyCompatibility plans;
    private final TablePlanning planning;
    private final LiveSource source;
    private final Clock clock;
    private final Predicate<TableName> shared;
    private @Nullable StoredValues storedValues;
    private final RepairLog repairLog;
    private @Nullable ScannedServer targetScans;
    private long rows;

    /** @param number from 1, and another for each that is open */
    public ChunkWriter(
            CopyRecord copy, CopyCompatibility checked, RepairLog repairLog, int number, LiveSource source, Clock clock)
            throws SQLException {
        this.repairLog = repairLog;
        this.source = source;
        this.clock = clock;
        shared = copy.scope()::isShard;
        ChannelTarget channel = copy.channelTarget;
        own = CopyNeeds.connect(channel.target().address(), channel.options(), channel.writesRowImages());
        try {
            writer = own.writerConnections().main();
        } catch (SQLException | RuntimeException e) {
            own.close();
            throw e;
        }
        committer = new CopyCommitter(channel.options().channel(), copy.owned, writer, number);
        plans = new CopyCompatibility(own, source.server());
        // Each commit finds out whether its table is still defined like this.
        plans.planning.catalog().addAll(checked.planning.catalog());
        planning = plans.planning;
    }

    /** Commits the rows, with the record that their range is finished. */
    public void write(PendingChunk chunk) {
        TableName table = chunk.table.name();
        TableName name = planning.filter().destinationOf(table);
        try {
            commit(chunk, name);
        } catch (StopException e) {
            // Its locks may be what another shard's change waits for.
            rollBack();
            try {
                throw plans.shards.explain(table, name, e);
            } catch (SQLException unexplained) {
                e.addSuppressed(unexplained);
                throw e;
            }
        }
    }

    private void commit(PendingChunk chunk, TableName name) {
        TableCopy table = chunk.table;
        TableDefinition definition = chunk.definition;
        try {
            String addBack = chunk.leftOut.isEmpty() ? "" : dropColumns(table.name(), name, chunk.leftOut);
            TablePlan plan = plans.plan(definition);
            ComparedColumns.Input input = ComparedColumns.Input.of(definition, plan, planning.allowedLoss());
            ColumnSet stored = input.stored();
            storedValues = stored.isEmpty()
                    ? null
                    : new StoredValues(
                            writer,
                            own.target().pool(),
                            plan.target(),
                            stored,
                            source.defaultSettings(),
                            own.writesRowImages());
            List<SourcePosition> end = new ArrayList<>();
            List<RepairLog.Counts> counts = new ArrayList<>();
            SqlWork copy = () -> {
                if (table.state() != TableCopy.State.REPAIRING) {
                    end.add(read(chunk.rows, plan, run -> write(run, name)));
                } else {
                    end.add(repair(chunk, input, counts::add));
                }
                if (storedValues != null) {
                    storedValues.finish();
                }
                writer.flush();
            };
            SqlWork record = () -> committer.store.addChunk(
                    table.name(),
                    new TableCopy.Chunk(
                            chunk.gap.number(),
                            chunk.gap.range(),
                            TableCopy.digestOf(definition),
                            rows,
                            end.get(0).beyond(chunk.snapshot)),
                    chunk.snapshot);
            SqlWork restoreAndRecord = () -> {
                committer.store.put(table);
                record.run();
            };
            if (!addBack.isEmpty()) {
                committer.commit(copy);
                committer.commitAfter(() -> committer.alter(name, addBack), restoreAndRecord);
                planning.catalog().clear();
            } else if (plan.target().definition().transactional()) {
                committer.commit(() -> {
                    copy.run();
                    record.run();
                });
            } else if (table.state() == TableCopy.State.REPAIRING) {
                committer.commitAfter(copy, record);
            } else {
                committer.commit(
                        () -> committer.store.put(TableCopy.of(table.name(), TableCopy.State.SPOILT, table.indexes())));
                committer.commitAfter(copy, restoreAndRecord);
            }
            counts.forEach(changed -> repairLog.count(name, changed));
        } catch (SQLException e) {
            throw failure(name, e);
        }
    }

    /** Returns the clauses that add them again, which are on record in case of a kill. */
    private String dropColumns(TableName table, TableName name, List<String> columns) throws SQLException {
        LeftOutColumns leftOut =
                LeftOutColumns.of(table, columns, planning.catalog().require(name), shared.test(table));
        if (!leftOut.drop().isEmpty()) {
            committer.commit(() -> committer.store.put(TableCopy.of(table, TableCopy.State.SPOILT, leftOut.add())));
            committer.commitAfter(() -> committer.alter(name, leftOut.drop()), () -> {});
            planning.catalog().clear();
        }
        return leftOut.add();
    }

    private SourcePosition repair(PendingChunk chunk, ComparedColumns.Input input, Consumer<RepairLog.Counts> counts)
            throws SQLException {
        TableName name = input.plan().target().name();
        try (ChunkRepair repair = new ChunkRepair(input, chunk.expectedRows);
                Connection scan = targetScans().connect()) {
            SourcePosition end = read(chunk.rows, input.plan(), repair::add);
            long now = clock.now().getEpochSecond();
            counts.accept(repair.finish(scan, chunk.gap.range(), repairLog, now, run -> write(run, name)));
            return end;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private ScannedServer targetScans() throws SQLException {
        targetScans = targetScans == null ? new ScannedServer(own.target().address()) : targetScans;
        return targetScans;
    }

    /** Hands the chunk's rows to the sink as inserts for the target. */
    private SourcePosition read(Rows chunk, TablePlan plan, Consumer<RowRun> sink) {
        InsertBatcher inserts =
                new InsertBatcher(new RowConverter(plan), () -> clock.now().getEpochSecond(), sink);
        SourcePosition end = chunk.readInto(inserts::add);
        inserts.flush();
        rows = inserts.rows();
        return end;
    }

    private void write(RowRun run, TableName name) {
        try {
            if (storedValues == null || run.kind() != RowKind.INSERT) {
                writer.write(new Write.Rows(run));
            } else {
                storedValues.write(run);
            }
        } catch (SQLException e) {
            throw failure(name, e);
        }
    }

    private static StopException failure(TableName table, SQLException e) {
        if (e.getErrorCode() != ErrorNumber.DUPLICATE_KEY) {
            return TargetErrors.stop("Copying rows into " + table, e);
        }
        return TargetErrors.stop(
                "A copied row has the key of another in the target's " + table + ", and baton overwrites none",
                e,
                "Remove the other row, or widen the key. Rows of several sources need keys that differ,"
                        + " such as by --source-column.");
    }

    /** For a table whose chunks are all finished. */
    public void addIndexes(TableCopy table) {
        TableName name = planning.filter().destinationOf(table.name());
        try {
            committer.addIndexes(table, name);
        } catch (SQLException e) {
            throw TargetErrors.stop("Adding the indexes of " + name, e);
        }
    }

    /**
     * Whether the table may be copied in several chunks. Those must be able to roll back and to come in any order, and the
     * target keeps their bounds, so no rule may hide those.
     */
    public boolean mayCut(TableCopy copy, TableDefinition table) {
        RowAndColumnRules rules = planning.filter().rowAndColumnRules();
        return isTransactional(table.name())
                && (copy.state() != TableCopy.State.REPAIRING
                        || ChunkRepair.mayCut(ComparedColumns.Input.of(table, planOf(table), planning.allowedLoss())))
                && Chunker.isStoredByKey(table)
                // InnoDB checks these ids only against those of earlier commits.
                && table.indexOf("FTS_DOC_ID") < 0
                && !rules.rowsOf(table.name()).ignored().contains(RowKind.INSERT)
                && !new ColumnSelection(RowMetadata.FULL.logged(table), rules, null)
                        .hidesAnyOf(Chunker.keyOf(table).stream()
                                .map(ColumnDefinition::name)
                                .toList());
    }

    /** The test for the rows that {@code --keep-rows} lets through, or null if all pass. */
    public @Nullable Predicate<Row> keptRows(TableDefinition table) {
        if (planning.filter()
                .rowAndColumnRules()
                .rowsOf(table.name())
                .conditions()
                .isEmpty()) {
            return null;
        }
        RowConverter converter = new RowConverter(planOf(table));
        return row -> !converter
                .convert(RowKind.INSERT, List.of(Row.NONE, row), 0, 0, RowRun.TARGETS_ZONE)
                .isEmpty();
    }

    private TablePlan planOf(TableDefinition table) {
        try {
            return plans.plan(table);
        } catch (SQLException e) {
            throw TargetErrors.stop("Looking up " + table.name(), e);
        }
    }

    private boolean isTransactional(TableName table) {
        try {
            return planning.catalog()
                    .require(planning.filter().destinationOf(table))
                    .transactional();
        } catch (SQLException e) {
            throw TargetErrors.stop("Looking up " + table, e);
        }
    }

    /** Undoes a chunk whose rows could not be read to the end. */
    public void rollBack() {
        writer.tryRollback();
    }

    /** Rolls back what is open. */
    @Override
    public void close() {
        if (targetScans != null) {
            targetScans.close();
        }
        own.close();
    }
}
