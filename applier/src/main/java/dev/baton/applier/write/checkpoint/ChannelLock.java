package dev.baton.applier.write.checkpoint;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Pools;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shows standbys that a channel has a live baton, by a named lock on the target. The server frees it when the
 * connection ends or goes silent, so no clocks need agree. It only decides who tries: the epoch decides who writes.
 */
public final class ChannelLock implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ChannelLock.class);
    private static final Duration POLL = Duration.ofMillis(250);

    /** Lets an owner that has only lost its connection take the lock again first. */
    private static final Duration GRACE = Duration.ofSeconds(2);

    /** Other work for the lock's connection. It reports its own failures. */
    public interface PeriodicTask {
        void run(Connection connection);

        /** For each try that finds no connection. */
        default void miss(SQLException cause) {}

        /** The time between two runs, which must be well below {@link #GRACE}. */
        default Duration interval() {
            return POLL;
        }
    }

    private final PeriodicTask task;
    private final Clock clock;
    private final ServerAddress target;
    private final String channel;
    private final String lock;
    private final CompletableFuture<Boolean> turn = new CompletableFuture<>();
    private final CountDownLatch closed = new CountDownLatch(1);
    private String lastFailure = "";

    private ChannelLock(ServerAddress target, String channel, PeriodicTask task, Clock clock) {
        this.clock = clock;
        this.task = task;
        this.target = target;
        this.channel = channel;
        lock = lockName(channel);
    }

    public static String lockName(String channel) {
        return CheckpointStore.lockName("baton.lock.", channel);
    }

    /** The SQL condition that some process runs the channel. */
    public static String isHeld(String channel) {
        return "NOT IS_FREE_LOCK(" + lockName(channel) + ")";
    }

    /** Holds the lock from now on whenever it can be had. A standby first waits until nobody has held it for a while. */
    public static ChannelLock start(
            ServerAddress target, String channel, boolean standby, PeriodicTask task, Clock clock) {
        ChannelLock lock = new ChannelLock(target, channel, task, clock);
        if (!standby) {
            lock.turn.complete(true);
        }
        Threads.startDaemon(channel + "-lock", lock::keep);
        return lock;
    }

    /** Blocks until this process is to run the channel. Returns false if the lock was closed first. */
    public boolean awaitTurn() {
        try {
            return turn.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof StopException stop ? stop : e;
        }
    }

    private void keep() {
        try {
            do {
                keepOnOneConnection();
            } while (pause(POLL));
        } catch (InterruptedException | RuntimeException e) {
            turn.completeExceptionally(e);
        }
    }

    private void keepOnOneConnection() throws InterruptedException {
        try (Connection connection = Pools.cheapest(target).connect(target.readTimeout());
                Statement statement = connection.createStatement()) {
            statement.execute(target.dropWhenSilent());
            // A task that waited for longer than the timeout would cost the connection, and with it the lock.
            statement.execute("SET innodb_lock_wait_timeout = 1, lock_wait_timeout = 1");
            lastFailure = "";
            if (turn.isDone() || awaitVacancy(connection)) {
                hold(connection);
            }
        } catch (SQLException e) {
            task.miss(e);
            report(e);
        } catch (StopException refusedTls) {
            if (!turn.isDone()) {
                throw refusedTls;
            }
        }
    }

    private void hold(Connection connection) throws SQLException, InterruptedException {
        boolean held = false;
        long askedNanos = clock.nanos();
        do {
            // The task may send nothing, and the server drops a connection that is silent for the timeout.
            if (!held || clock.nanos() - askedNanos >= longestPause().toNanos()) {
                askedNanos = clock.nanos();
                held = ask(connection, held ? "TRUE" : "GET_LOCK(" + lock + ", 0)");
            }
            runTask(connection);
        } while (!connection.isClosed() && pause());
    }

    private boolean awaitVacancy(Connection connection) throws SQLException, InterruptedException {
        long heldNanos = clock.nanos();
        while (pause()) {
            runTask(connection);
            if (!ask(connection, "IS_FREE_LOCK(" + lock + ")")) {
                heldNanos = clock.nanos();
            } else if (clock.nanos() - heldNanos > GRACE.toNanos() && ask(connection, "GET_LOCK(" + lock + ", 0)")) {
                LOG.info("No other baton runs channel {}, so this one takes it over.", channel);
                return turn.complete(true);
            }
        }
        return false;
    }

    private void runTask(Connection connection) {
        if (closed.getCount() > 0) {
            task.run(connection);
        }
    }

    /** Once the channel runs, its SQL stage reports what is wrong with the target. */
    private void report(SQLException e) {
        if (!turn.isDone() && !TargetErrors.isTransient(e)) {
            throw TargetErrors.stop("Standing by at " + target, e);
        }
        String failure = TargetErrors.reason(e);
        if (!turn.isDone() && !failure.equals(lastFailure)) {
            LOG.warn("The standby of channel {} will try the target again: {}", channel, failure);
        }
        lastFailure = failure;
    }

    private static boolean ask(Connection connection, String condition) throws SQLException {
        return Queries.strings(connection, "SELECT " + condition).contains("1");
    }

    private Duration longestPause() {
        return target.netTimeout().dividedBy(4);
    }

    private boolean pause() throws InterruptedException {
        return pause(Collections.min(List.of(task.interval(), longestPause())));
    }

    /** Returns false once the lock is closed. */
    private boolean pause(Duration time) throws InterruptedException {
        return !closed.await(time.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** For any thread. The lock is freed a moment later. */
    @Override
    public void close() {
        closed.countDown();
        turn.complete(false);
    }
}
