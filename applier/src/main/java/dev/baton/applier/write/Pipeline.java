package dev.baton.applier.write;

import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.OriginMarker;
import dev.baton.applier.write.batch.Batch;
import dev.baton.applier.write.batch.Write;
import dev.baton.applier.write.checkpoint.CheckpointStore;
import dev.baton.applier.write.connection.WriterConnection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes batches while the next one is decoded. Two can be under way: the later first writes the rows that it does not
 * share with the earlier, then waits for that one's commit, writes the rest and commits. So commits keep their order.
 */
final class Pipeline implements AutoCloseable {
    /** The server cannot see that the later batch waits for the earlier, so a deadlock through them is found by time. */
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    /** What a lane starts a transaction with. The marker is left out where nothing may come before the changes. */
    record Opening(@Nullable Gtid gtid, @Nullable OriginMarker marker, long sequence) {}

    @FunctionalInterface
    private interface Work {
        void run(WriterConnection writerConnection) throws SQLException, InterruptedException;
    }

    private record Flight(int writerConnection, @Nullable Batch batch, CompletableFuture<@Nullable Void> done) {}

    private final WriterConnections writerConnections;
    private final CheckpointStore store;
    private final Consumer<Commit> onCommit;
    private final ExecutorService threads = Executors.newFixedThreadPool(2, task -> new Thread(task, "writer"));
    private final Deque<Flight> flights = new ArrayDeque<>();

    Pipeline(WriterConnections writerConnections, CheckpointStore store, Consumer<Commit> onCommit) {
        this.writerConnections = writerConnections;
        this.store = store;
        this.onCommit = onCommit;
    }

    /** How many batches are being written. */
    int load() {
        while (!flights.isEmpty() && flights.getFirst().done.isDone()) {
            awaitOldest();
        }
        return flights.size();
    }

    /** Starts to write whole transactions, as soon as a lane is free. */
    void submit(Batch batch, int transactions, Opening opening, Commit commit) {
        if (load() == 2) {
            awaitOldest();
        }
        Flight ahead = flights.peekLast();
        int number = ahead == null ? WriterConnections.MAIN : 1 - ahead.writerConnection;
        CompletableFuture<@Nullable Void> aheadDone = ahead == null ? null : ahead.done;
        // Let go once it has been compared, so that it does not outlive its commit.
        AtomicReference<@Nullable Batch> aheadBatch = new AtomicReference<>(ahead == null ? null : ahead.batch);
        start(number, batch, transactions, writerConnection -> {
            Batch.Steps steps = batch.steps(aheadBatch.getAndSet(null));
            if (aheadDone == null) {
                open(number, opening);
            } else {
                writeEarly(number, opening, steps.early(), aheadDone);
            }
            if (batch.reliesOnForeignKeys() || !steps.early().isEmpty()) {
                writerConnection.relyOnForeignKeys();
            }
            write(writerConnection, steps.late());
            commit(writerConnection, commit);
        });
    }

    private void writeEarly(int number, Opening opening, List<Write> early, CompletableFuture<@Nullable Void> ahead)
            throws SQLException, InterruptedException {
        WriterConnection writerConnection = writerConnections.get(number);
        long start = System.nanoTime();
        open(number, opening);
        write(writerConnection, early);
        writerConnection.flush();
        try {
            ahead.get(PATIENCE.toNanos() + (System.nanoTime() - start), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            writerConnection.rollback();
            ahead.join();
            open(number, opening);
            write(writerConnection, early);
        } catch (ExecutionException e) {
            throw new CompletionException(e.getCause());
        }
    }

    /** Starts to write a part of the one transaction that is open on the main lane. */
    void submitPart(Batch part) {
        drain();
        start(WriterConnections.MAIN, null, 1, writerConnection -> {
            if (part.reliesOnForeignKeys()) {
                writerConnection.relyOnForeignKeys();
            }
            write(writerConnection, part.steps(null).late());
            writerConnection.flush();
        });
    }

    private void start(int number, @Nullable Batch batch, int transactions, Work work) {
        Runnable task = () -> {
            boolean written = false;
            try {
                work.run(writerConnections.get(number));
                written = true;
            } catch (SQLException | StopException e) {
                throw new BatchFailure(transactions, e);
            } catch (InterruptedException e) {
                throw new CompletionException(e);
            } finally {
                if (!written) {
                    // At once, since the other lane may be waiting for these locks.
                    writerConnections.rollback(number);
                }
            }
        };
        flights.add(new Flight(number, batch, CompletableFuture.runAsync(task, threads)));
    }

    void open(int number, Opening opening) throws SQLException {
        WriterConnection writerConnection = writerConnections.get(number);
        String timestampDefaults = writerConnections.timestampDefaults();
        if (timestampDefaults != null) {
            writerConnection.presetTimestampDefaults(timestampDefaults);
        }
        writerConnection.begin(opening.gtid);
        if (opening.marker != null) {
            writerConnection.write(new Write.Own(opening.marker.sql(number, opening.sequence)));
        }
    }

    private static void write(WriterConnection writerConnection, List<Write> steps) throws SQLException {
        for (Write step : steps) {
            writerConnection.write(step);
        }
    }

    void commit(WriterConnection writerConnection, Commit commit) throws SQLException {
        store.commit(writerConnection, commit.checkpoint());
        onCommit.accept(commit);
    }

    /** Waits until all is written. Both lanes are then the caller's. */
    void drain() {
        while (!flights.isEmpty()) {
            awaitOldest();
        }
    }

    private void awaitOldest() {
        try {
            flights.removeFirst().done.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    /** Waits for what is under way, whatever becomes of it. */
    @Override
    public void close() {
        for (Flight flight : flights) {
            flight.done.exceptionally(failure -> null).join();
        }
        threads.shutdown();
    }
}
