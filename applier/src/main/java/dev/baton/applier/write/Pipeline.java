package dev.baton.applier.write;

import dev.baton.applier.error.StopException;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.batch.Batch;
import dev.baton.applier.write.batch.Write;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes batches, each on a writer of its own, while the next one is decoded. A batch first writes the rows that it
 * shares with none ahead of it, then waits for their commits, writes the rest and commits. So commits keep their order.
 */
final class Pipeline implements AutoCloseable {
    /** The server cannot see that a batch waits for an earlier one, so a deadlock through them is found by time. */
    private static final Duration DEADLOCK_TIMEOUT = Duration.ofSeconds(3);

    /** A series takes one connection to hold its definitions, and one more writer to hide its round trips. */
    private static final int MORE_FOR_SERIES = 2;

    private static final Duration SERIES_CONNECTIONS_KEPT = Duration.ofSeconds(10);

    @FunctionalInterface
    private interface Work {
        void run() throws SQLException, InterruptedException;
    }

    /**
     * @param batch null if nothing may overlap with the job
     * @param count that of the writers at its start
     * @param done with the time at which it ended
     */
    private record Job(
            int writer, @Nullable Batch batch, long weight, int count, long startNanos, CompletableFuture<Long> done) {}

    private final Writers writers;
    private final BatchLimits limits;
    private final Consumer<Commit> onCommit;
    private final Clock clock;
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> new Thread(task, "writer"));
    private final Deque<Job> jobs = new ArrayDeque<>();
    private int open = WriterCount.LEAST;
    private long waitedNanos;
    private long seriesNanos;

    Pipeline(Writers writers, BatchLimits limits, Consumer<Commit> onCommit, Clock clock) {
        this.writers = writers;
        this.limits = limits;
        this.onCommit = onCommit;
        this.clock = clock;
        waitedNanos = clock.nanos();
        seriesNanos = clock.nanos() - SERIES_CONNECTIONS_KEPT.toNanos();
    }

    /** How many batches are being written. */
    int load() {
        while (!jobs.isEmpty() && jobs.getFirst().done.isDone()) {
            awaitOldest();
        }
        return jobs.size();
    }

    /** Starts to write whole transactions, as soon as a writer is free. */
    void submit(Submission next) {
        Batch batch = next.batch();
        awaitWriter(batch);
        int writer = freeWriter();
        List<CompletableFuture<Long>> ahead = jobs.stream().map(Job::done).toList();
        List<Batch> batchesAhead = new ArrayList<>();
        jobs.forEach(job -> batchesAhead.add(job.batch));
        start(writer, batch, batch.weight(), next.transactions(), () -> {
            Batch.Steps steps = batch.steps(batchesAhead);
            // So that they do not outlive their commits.
            batchesAhead.clear();
            writers.begin(writer, next.begin());
            if (!steps.early().isEmpty()) {
                writeEarly(writer, next.begin(), steps.early(), ahead);
            }
            ahead.forEach(CompletableFuture::join);
            if (batch.reliesOnForeignKeys() || !steps.early().isEmpty()) {
                writers.relyOnForeignKeys(writer);
            }
            writers.write(writer, steps.late());
            commit(writer, next.commit());
        });
    }

    /** Waits until the batch could start. */
    void awaitWriter(Batch batch) {
        adjustWriters();
        while (load() > 0 && !hasRoomFor(batch)) {
            waitedNanos = clock.nanos();
            awaitOldest();
        }
    }

    private boolean hasRoomFor(Batch batch) {
        long weight = batch.weight() + jobs.stream().mapToLong(Job::weight).sum();
        return jobs.getLast().batch != null
                && jobs.size() < Math.min(open, limits.writerCount().get())
                && (jobs.size() < WriterCount.LEAST || limits.fits(weight));
    }

    private int freeWriter() {
        BitSet used = new BitSet();
        jobs.forEach(job -> used.set(job.writer));
        return used.nextClearBit(0);
    }

    /** Opens or closes connections, as the writer count and the target's limits have it. */
    void adjustWriters() {
        WriterCount count = limits.writerCount();
        count.expire(clock.nanos());
        int more = clock.nanos() - seriesNanos < SERIES_CONNECTIONS_KEPT.toNanos() ? MORE_FOR_SERIES : 0;
        int permitted = writers.reserve(count.get() + more);
        if (permitted < open) {
            drain();
        }
        open = writers.open(permitted);
        count.limit(open - more);
    }

    private void writeEarly(int writer, Begin begin, List<Write> early, List<CompletableFuture<Long>> ahead)
            throws SQLException, InterruptedException {
        long start = clock.nanos();
        writers.write(writer, early);
        writers.flush(writer);
        long timeout = DEADLOCK_TIMEOUT.toNanos() + (clock.nanos() - start);
        try {
            for (CompletableFuture<Long> commit : ahead) {
                commit.get(timeout, TimeUnit.NANOSECONDS);
            }
        } catch (TimeoutException e) {
            writers.rollback(writer);
            ahead.forEach(CompletableFuture::join);
            writers.begin(writer, begin);
            writers.write(writer, early);
        } catch (ExecutionException e) {
            throw new CompletionException(e.getCause());
        }
    }

    /** Starts to write a series, once all before it has committed. */
    void submit(Series series) {
        if (load() > 0) {
            waitedNanos = clock.nanos();
            drain();
        }
        seriesNanos = clock.nanos();
        adjustWriters();
        SeriesWriter seriesWriter = new SeriesWriter(series, writers, open - 1, threads);
        // All before the transaction at fault commit, or nearly all, so the next try can go step by step at once.
        start(Writers.MAIN, null, series.weight(), 1, () -> onCommit.accept(seriesWriter.write()));
    }

    /** Starts to write a part of the one transaction that is open on the main writer. */
    void submitPart(Batch part) {
        // Sorted while the part before it is still being written.
        List<Write> steps = part.steps(List.of()).late();
        drain();
        start(Writers.MAIN, null, 0, 1, () -> {
            if (part.reliesOnForeignKeys()) {
                writers.relyOnForeignKeys(Writers.MAIN);
            }
            writers.write(Writers.MAIN, steps);
            writers.flush(Writers.MAIN);
        });
    }

    private void start(int writer, @Nullable Batch batch, long weight, int transactions, Work work) {
        Supplier<Long> task = () -> {
            boolean written = false;
            try {
                work.run();
                written = true;
                return clock.nanos();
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
        int count = limits.writerCount().get();
        jobs.add(new Job(writer, batch, weight, count, clock.nanos(), CompletableFuture.supplyAsync(task, threads)));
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
        Job job = jobs.removeFirst();
        long nanos;
        try {
            nanos = job.done.join() - job.startNanos;
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
        boolean readsAhead = writers.readsAhead();
        limits.onCommit(job.weight, nanos, readsAhead);
        if (readsAhead) {
            // Large batches on few writers serve a cold target best.
            return;
        }
        WriterCount count = limits.writerCount();
        // A series had all the writers.
        int shares = job.batch == null ? job.count : 1;
        for (int i = 0; i < shares && job.count == count.get() && waitedNanos - job.startNanos > 0; i++) {
            count.sample(job.weight / shares, nanos, clock.nanos());
        }
    }

    /** Waits for what is under way, whatever becomes of it. */
    @Override
    public void close() {
        for (Job job : jobs) {
            job.done.exceptionally(failure -> 0L).join();
        }
        threads.shutdown();
        writers.close();
    }
}
