package dev.baton.copy.source;

import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.copy.repair.RepairLog;
import dev.baton.copy.scan.LiveSource;
import dev.baton.copy.target.ChunkWriter;
import dev.baton.copy.target.CopyCompatibility;
import dev.baton.copy.target.CopyRecord;
import dev.baton.copy.target.TableCopy;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Copies the chunks of some tables from one snapshot, on a thread for each of its connections. */
final class CopyWorkers {
    private static final long SMALL_BYTES = 1 << 20;

    private final LiveSource source;
    private final FailingColumns failing;
    private final Snapshot snapshot;
    private final CopyQuota quota;
    private final CopyMeter meter;
    private final CopyThrottle throttle;
    private final CopyControl control;
    private final Queue<TableWork> untouched;
    private final Deque<TableWork> begun = new ArrayDeque<>();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    CopyWorkers(
            LiveSource source,
            FailingColumns failing,
            Snapshot snapshot,
            List<TableWork> tables,
            Copier copier,
            CopyQuota quota) {
        this.source = source;
        this.failing = failing;
        this.snapshot = snapshot;
        this.quota = quota;
        meter = copier.meter;
        throttle = copier.throttle;
        control = copier.control;
        // Small tables are over before DDL is likely to meet them. Of the rest, the largest takes longest.
        untouched = tables.stream()
                .sorted(Comparator.comparingLong(
                        table -> table.size.bytes() < SMALL_BYTES ? Long.MIN_VALUE : -table.size.bytes()))
                .collect(Collectors.toCollection(ArrayDeque::new));
    }

    void run(CopyRecord copy, CopyCompatibility checked, RepairLog log) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (Connection reader : snapshot.readers()) {
            int number = threads.size() + 1;
            threads.add(new Thread(
                    () -> work(copy, checked, log, number, reader),
                    Thread.currentThread().getName() + "-copy-" + number));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            while (thread.isAlive()) {
                thread.join(CopyControl.POLL.toMillis());

                if (control.isStopped()) {
                    fail(new CancellationException());
                }
            }
        }
        if (failure.get() instanceof Error error) {
            throw error;
        } else if (failure.get() instanceof RuntimeException exception) {
            throw exception;
        }
    }

    private void fail(Throwable cause) {
        if (failure.compareAndSet(null, cause)) {
            snapshot.close();
        }
    }

    private void work(CopyRecord copy, CopyCompatibility checked, RepairLog log, int number, Connection connection) {
        TableWork table = next(null);
        if (table == null) {
            return;
        }
        try (ChunkWriter writer = new ChunkWriter(copy, checked, log, number, source, control.clock)) {
            TableReader reader = new TableReader(source, failing, connection);
            for (; table != null && !connection.isClosed(); table = next(table)) {
                try {
                    copyChunk(table, reader, writer);
                } catch (TableReader.TableChanged e) {
                    table.giveUp();
                    writer.rollBack();
                    reader.release();
                }
                throttle.awaitLowLoad(source::threadsRunning, () -> failure.get() != null || control.isPaused());
            }
        } catch (SQLException e) {
            fail(TargetErrors.stop("Opening a connection for the copy", e));
        } catch (RuntimeException | Error e) {
            fail(e);
        }
    }

    /** Threads keep to tables of their own while there are enough, so that they do not meet in one index. */
    private synchronized @Nullable TableWork next(@Nullable TableWork current) {
        if (failure.get() != null || control.isPaused()) {
            return null;
        }
        if (current != null && !current.isHandedOut()) {
            return current;
        }
        begun.removeIf(TableWork::isHandedOut);
        TableWork table = untouched.isEmpty() ? begun.poll() : untouched.poll();
        if (table != null) {
            begun.add(table);
        }
        return table;
    }

    private void copyChunk(TableWork table, TableReader reader, ChunkWriter writer) {
        TableName name = table.copy.name();
        if (table.spooled == null) {
            reader.hold(table.definition);
        }
        boolean cuts = table.spooled == null && writer.mayCut(table.copy, table.definition);
        TableCopy.Gap range =
                table.take(cuts ? reader : null, cuts ? writer.keptRows(table.definition) : null, throttle);
        if (range == null) {
            reader.release();
            return;
        }
        ChunkWriter.Rows rows =
                table.spooled != null ? table.spooled.rows() : reader.rows(table.definition, range.range());
        LongAdder count = meter.rowsOf(name);
        ChunkWriter.Rows counted = sink -> rows.readInto(row -> {
            throttle.awaitRow(row.length());
            count.increment();
            sink.accept(row);
        });
        int megabytes = CopyQuota.megabytesFor(
                table.spooled != null
                        ? table.spooled.largestRow()
                        : reader.largestRow(table.definition, range.range()));
        boolean waited = !quota.tryReserve(megabytes);
        if (waited) {
            // DDL on the source need not wait for another table's rows.
            reader.release();
            awaitMemory(megabytes);
        }
        try {
            if (waited && table.spooled == null) {
                reader.hold(table.definition);
            }
            writer.write(new ChunkWriter.PendingChunk(
                    table.copy,
                    table.definition,
                    failing.of(table.definition),
                    range,
                    snapshot.position(),
                    counted,
                    cuts ? 0 : table.size.rows()));
        } finally {
            quota.free(megabytes);
        }
        if (table.onFinished()) {
            if (!table.copy.indexes().isEmpty()) {
                meter.onIndexing(1);
                try {
                    writer.addIndexes(table.copy);
                } finally {
                    meter.onIndexing(-1);
                }
            }
            meter.onFinished(name);
        }
    }

    private void awaitMemory(int megabytes) {
        while (!quota.tryReserve(megabytes)) {
            control.sleep(CopyControl.POLL);
            if (failure.get() != null) {
                throw new CancellationException();
            }
        }
    }
}
