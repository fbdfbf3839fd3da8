package dev.baton.applier.write;

import dev.baton.applier.error.StopException;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.batch.Batch;
import dev.baton.applier.write.batch.Write;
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
    private static final Duration DEADLOCK_TIMEOUT = Duration.ofSeconds(3);

    @FunctionalInterface
    private interface Work {
        void run() throws SQLException, InterruptedException;
    }

    private record Job(int writer, @Nullable Batch batch, CompletableFuture<@Nullable Void> done) {}

    private final Writers writers;
    private final Consumer<Commit> onCommit;
    private final Clock clock;
    private final ExecutorService threads = Executors.newFixedThreadPool(2, task -> new Thread(task, "writer"));
    private final Deque<Job> jobs = new ArrayDeque<>();

    Pipeline(Writers writers, Consumer<Commit> onCommit, Clock clock) {
        this.writers = writers;
        this.onCommit = onCommit;
        this.clock = clock;
    }

    /** How many batches are being written. */
    int load() {
        while (!jobs.isEmpty() && jobs.getFirst().done.isDone()) {
            awaitOldest();
        }
        return jobs.size();
    }

    /** Starts to write whole transactions, as soon as a writer is free. */
    void submit(Batch batch, int transactions, Begin begin, Commit commit) {
        if (load() == 2) {
            awaitOldest();
        }
        Job ahead = jobs.peekLast();
        int writer = ahead == null ? Writers.MAIN : 1 - ahead.writer;
        CompletableFuture<@Nullable Void> aheadDone = ahead == null ? null : ahead.done;
        // Let go once it has been compared, so that it does not outlive its commit.
        AtomicReference<@Nullable Batch> aheadBatch = new AtomicReference<>(ahead == null ? null : ahead.batch);
        start(writer, batch, transactions, () -> {
            Batch.Steps steps = batch.steps(aheadBatch.getAndSet(null));
            writers.begin(writer, begin);
            if (aheadDone != null) {
                writeEarly(writer, begin, steps.early(), aheadDone);
            }
            if (batch.reliesOnForeignKeys() || !steps.early().isEmpty()) {
                writers.relyOnForeignKeys(writer);
            }
            write(writer, steps.late());
            commit(writer, commit);
        });
    }

    private void writeEarly(int writer, Begin begin, List<Write> early, CompletableFuture<@Nullable Void> ahead)
            throws SQLException, InterruptedException {
        long start = clock.nanos();
        write(writer, early);
        writers.flush(writer);
        try {
            ahead.get(DEADLOCK_TIMEOUT.toNanos() + (clock.nanos() - start), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            writers.rollback(writer);
            ahead.join();
            writers.begin(writer, begin);
            write(writer, early);
        } catch (ExecutionException e) {
            throw new CompletionException(e.getCause());
        }
    }

    /** Starts to write a part of the one transaction that is open on the main writer. */
    void submitPart(Batch part) {
        drain();
        start(Writers.MAIN, null, 1, () -> {
            if (part.reliesOnForeignKeys()) {
                writers.relyOnForeignKeys(Writers.MAIN);
            }
            write(Writers.MAIN, part.steps(null).late());
            writers.flush(Writers.MAIN);
        });
    }

    private void start(int writer, @Nullable Batch batch, int transactions, Work work) {
        Runnable task = () -> {
            boolean written = false;
            try {
                work.run();
                written = true;
            } catch (SQLException | StopException e) {
                throw new BatchFailure(transactions, e);
            } catch (InterruptedException e) {
                throw new CompletionException(e);
            } finally {
                if (!written) {
                    // At once, since another writer may be waiting for these locks.
                    writers.abort(writer);
                }
            }
        };
        jobs.add(new Job(writer, batch, CompletableFuture.runAsync(task, threads)));
    }

    private void write(int writer, List<Write> steps) throws SQLException {
        for (Write step : steps) {
            writers.write(writer, step);
        }
    }

    void commit(int writer, Commit commit) throws SQLException {
        writers.commit(writer, commit.checkpoint());
        onCommit.accept(commit);
    }

    /** Waits until all is written. The writers are then the caller's. */
    void drain() {
        while (!jobs.isEmpty()) {
            awaitOldest();
        }
    }

    private void awaitOldest() {
        try {
            jobs.removeFirst().done.join();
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
        for (Job job : jobs) {
            job.done.exceptionally(failure -> null).join();
        }
        threads.shutdown();
    }
}
