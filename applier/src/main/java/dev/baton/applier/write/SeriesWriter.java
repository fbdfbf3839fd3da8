package dev.baton.applier.write;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.write.batch.Batch;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a series on several writers in turn, with one round trip for each transaction. The server keeps the order: a
 * transaction waits there for the GTID before it, so its COMMIT can be sent ahead.
 *
 * <p>That leaves no moment to compare definitions before each commit. So the main writer compares them once, and holds
 * their metadata locks until the series has ended. A commit fails if that hold is gone.
 */
final class SeriesWriter {
    /** DDL that waits for the hold blocks the writers, which is a deadlock that the server cannot see. */
    private static final Duration DEADLOCK_TIMEOUT = Duration.ofSeconds(2);

    private final Series series;
    private final List<Submission> transactions;
    private final Writers writers;
    private final int count;
    private final Executor threads;
    private final AtomicInteger progress = new AtomicInteger();

    /** The later ones follow from it. */
    private final AtomicReference<@Nullable Throwable> firstFailure = new AtomicReference<>();

    /** @param count of the writers after the main one */
    SeriesWriter(Series series, Writers writers, int count, Executor threads) {
        this.series = series;
        this.writers = writers;
        this.threads = threads;
        transactions = series.transactions();
        this.count = Math.min(count, transactions.size());
    }

    /** Returns the last commit. */
    Commit write() throws SQLException, InterruptedException {
        writers.holdDefinitions(series.tables());
        CountDownLatch ended = new CountDownLatch(count);
        IntStream.range(0, count)
                .forEach(first -> threads.execute(() -> {
                    try {
                        writeFrom(first);
                    } catch (SQLException | RuntimeException | Error e) {
                        firstFailure.compareAndSet(null, e);
                        writers.abort(1 + first);
                    } finally {
                        ended.countDown();
                    }
                }));
        try {
            int seen = -1;
            while (seen != progress.get()) {
                seen = progress.get();
                ended.await(DEADLOCK_TIMEOUT.toNanos(), TimeUnit.NANOSECONDS);
            }
        } finally {
            writers.releaseDefinitions();
            ended.await();
        }
        Throwable failure = firstFailure.get();
        if (failure instanceof SQLException e) {
            throw e;
        } else if (failure instanceof RuntimeException e) {
            throw e;
        } else if (failure instanceof Error e) {
            throw e;
        }
        return transactions.get(transactions.size() - 1).commit();
    }

    private void writeFrom(int first) throws SQLException {
        int writer = 1 + first;
        for (int i = first; i < transactions.size() && firstFailure.get() == null; i += count) {
            Submission next = transactions.get(i);
            // The one before these was this writer's own.
            List<Submission> ahead = transactions.subList(Math.max(0, i - count + 1), i);
            Batch.Steps steps =
                    next.batch().steps(ahead.stream().map(Submission::batch).toList());
            writers.begin(writer, next.begin());
            writers.write(writer, steps.early());
            if (!ahead.isEmpty()) {
                writers.awaitCommit(
                        writer, requireNonNull(transactions.get(i - 1).begin().gtid()));
            }
            writers.write(writer, steps.late());
            if (i < transactions.size() - 1) {
                writers.queueCommit(writer, next.commit().checkpoint());
            } else {
                writers.relyOnForeignKeys(writer);
                writers.commit(writer, next.commit().checkpoint());
            }
            progress.incrementAndGet();
        }
        writers.flush(writer);
    }
}
