package dev.baton.copy.target;

import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.rows.RowConverter;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.plan.rows.TablePlan;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.rules.ColumnSelection;
import dev.baton.applier.plan.rules.Narrowings;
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
import dev.baton.copy.scan.KeyRange;
import dev.baton.copy.scan.LiveSource;
import dev.baton.copy.scan.ScannedServer;
import dev.baton.copy.scan.SourcePosition;
import dev.baton.copy.scan.TableScan;
import dev.baton.filters.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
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
    private long expectedRows;
    private long rows;

    /** @param number from 1, and another for each that is open */
    public ChunkWriter(CopyRecord copy, RepairLog repairLog, int number, LiveSource source, Clock clock)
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
        planning = plans.planning;
    }

    /**
     * Commits the rows of a range, with the record that it is finished.
     *
     * @param leftOut the source's virtual columns that the definition and the rows lack
     */
    public void write(
            TableCopy table,
            TableDefinition definition,
            List<String> leftOut,
            TableCopy.Gap gap,
            SourcePosition snapshot,
            Rows chunk) {
        TableName name = planning.filter().destinationOf(table.name());
        try {
            commit(table, name, definition, leftOut, gap, snapshot, chunk);
        } catch (StopException e) {
            // Its locks may be what another shard's change waits for.
            rollBack();
            try {
                throw plans.shards.explain(table.name(), name, e);
            } catch (SQLException unexplained) {
                e.addSuppressed(unexplained);
                throw e;
            }
        }
    }

    private void commit(
            TableCopy table,
            TableName name,
            TableDefinition definition,
            List<String> leftOut,
            TableCopy.Gap gap,
            SourcePosition snapshot,
            Rows chunk) {
        try {
            String addBack = leftOut.isEmpty() ? "" : dropColumns(table, name, leftOut);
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
            CopyCommitter.Work copy = () -> {
                if (table.state() != TableCopy.State.REPAIRING) {
                    end.add(read(chunk, plan, run -> write(run, name)));
                } else {
                    end.add(repair(chunk, input, gap.range(), counts::add));
                }
                if (storedValues != null) {
                    storedValues.finish();
                }
                writer.flush();
            };
            CopyCommitter.Work record = () -> committer.store.addChunk(
                    table.name(),
                    new TableCopy.Chunk(
                            gap.number(),
                            gap.range(),
                            TableCopy.digestOf(definition),
                            rows,
                            end.get(0).beyond(snapshot)),
                    snapshot);
            CopyCommitter.Work restoreAndRecord = () -> {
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

    /** Says about how many rows the next chunk has, if it is a whole table. */
    public void expectRows(long estimate) {
        expectedRows = estimate;
    }

    /**
     * The target would compute the columns for each row that it gets, and fail like the source. Adding them afterwards
     * computes nothing. Returns the clauses for that, which are on record in case of a kill.
     */
    private String dropColumns(TableCopy table, TableName name, List<String> columns) throws SQLException {
        TableDefinition there = planning.catalog().require(name);
        StringJoiner drop = new StringJoiner(", ");
        StringJoiner add = new StringJoiner(", ");
        for (String column : columns) {
            int place = there.indexOf(column);
            if (place < 0) {
                continue;
            } else if (there.columns().get(place).filling() != ColumnDefinition.Filling.VIRTUAL
                    || shared.test(table.name())
                    || there.fingerprint()
                            .lines()
                            .anyMatch(line -> line.matches("  [A-Z].*") && line.contains(Sql.name(column)))) {
                throw new StopException(
                        "The source cannot compute a virtual column of " + table.name()
                                + " for every row, and the copy cannot do without column " + column
                                + ": the target stores it, has it in a key, or shares the table.",
                        "Mend those rows on the source, or leave the column out with --ignore-column.");
            }
            String text = there.fingerprint();
            int start =
                    text.indexOf("\n  " + Sql.name(there.columns().get(place).name()) + " ") + 1;
            String line = text.substring(
                            start, text.indexOf('\n', start + Sql.name(column).length() + 2))
                    .replaceFirst(",$", "");
            drop.add("DROP COLUMN " + Sql.name(column));
            add.add("ADD COLUMN " + line
                    + (place == 0
                            ? " FIRST"
                            : " AFTER "
                                    + Sql.name(there.columns().get(place - 1).name())));
        }
        if (add.length() > 0) {
            committer.commit(
                    () -> committer.store.put(TableCopy.of(table.name(), TableCopy.State.SPOILT, add.toString())));
            committer.commitAfter(() -> committer.alter(name, drop.toString()), () -> {});
            planning.catalog().clear();
        }
        return add.toString();
    }

    private SourcePosition repair(
            Rows chunk, ComparedColumns.Input input, KeyRange range, Consumer<RepairLog.Counts> counts)
            throws SQLException {
        TableName name = input.plan().target().name();
        try (ChunkRepair repair = new ChunkRepair(input, expectedRows);
                Connection scan = targetScans().connect()) {
            SourcePosition end = read(chunk, input.plan(), repair::add);
            counts.accept(repair.finish(scan, range, repairLog, clock.now().getEpochSecond(), run -> write(run, name)));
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
        return new StopException(
                        e.getErrorCode(),
                        "A copied row has the key of another in the target's " + table + ", and baton overwrites"
                                + " none: " + TargetErrors.reason(e) + ".",
                        "Remove the other row, or widen the key. Rows of several sources need keys that differ,"
                                + " such as by --source-column.")
                .causedBy(e);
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
        Narrowings rules = planning.filter().narrowings();
        return isTransactional(table.name())
                && (copy.state() != TableCopy.State.REPAIRING
                        || ChunkRepair.mayCut(ComparedColumns.Input.of(table, planOf(table), planning.allowedLoss())))
                && Chunker.isStoredByKey(table)
                // InnoDB checks these ids only against those of earlier commits.
                && table.indexOf("FTS_DOC_ID") < 0
                && !rules.rowsOf(table.name()).ignored().contains(RowKind.INSERT)
                && !new ColumnSelection(new TableScan(table).tableMap(), rules, null)
                        .hidesAnyOf(Chunker.keyOf(table).stream()
                                .map(ColumnDefinition::name)
                                .toList());
    }

    /** The test for the rows that {@code --keep-rows} lets through, or null if all pass. */
    public @Nullable Predicate<Row> keptRows(TableDefinition table) {
        if (planning.filter().narrowings().rowsOf(table.name()).conditions().isEmpty()) {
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
