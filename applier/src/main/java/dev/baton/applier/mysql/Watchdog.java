package dev.baton.applier.mysql;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends a connection that holds locks and has gone silent, on both sides, and lets a statement take as long as it needs.
 *
 * <p>The server is told to drop the connection, and with it all its locks, once it has heard nothing for the timeout.
 * Pings keep that from an idle one. While an answer is overdue, a second connection asks whether the server still has
 * the first: a named lock shows that, where a connection id could be another's after a restart.
 */
public final class Watchdog implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);

    /** The server's timeouts run in real time. */
    private static final Clock CLOCK = Clock.SYSTEM;

    private static final int LOOKS_PER_TIMEOUT = 4;

    private final ServerAddress address;
    private final RawQuery connection;
    private final long timeoutNanos;
    private final String token =
            "'baton.connection." + Long.toHexString(ThreadLocalRandom.current().nextLong()) + "'";
    private final CountDownLatch closed = new CountDownLatch(1);
    private long confirmedNanos = CLOCK.nanos();

    /** @param connection the only way in which the driver's connection is used from now on */
    public Watchdog(ServerAddress address, RawQuery connection) throws SQLException {
        this.address = address;
        this.connection = connection;
        timeoutNanos = address.netTimeout().toNanos();
        connection.run(address.dropWhenSilent() + "; DO GET_LOCK(" + token + ", 0)");
        connection.waitWithoutLimit();
        Threads.startDaemon("watchdog", this::watch);
    }

    private void watch() {
        try {
            while (!closed.await(timeoutNanos / LOOKS_PER_TIMEOUT, TimeUnit.NANOSECONDS)) {
                if (!look()) {
                    return;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns false once the connection is gone. */
    private boolean look() {
        long since = connection.lastActiveNanos();
        if (CLOCK.nanos() - since < timeoutNanos / LOOKS_PER_TIMEOUT) {
            return true;
        }
        if (!connection.isBusy()) {
            return connection.pingUnlessBusy(address.netTimeout());
        }
        confirmedNanos = since - confirmedNanos > 0 ? since : confirmedNanos;
        if (serverHasConnection() || connection.lastActiveNanos() != since) {
            return true;
        }
        connection.cutOff("it has not answered for " + TimeUnit.NANOSECONDS.toSeconds(CLOCK.nanos() - since) + " s");
        return false;
    }

    private boolean serverHasConnection() {
        try (Connection probe = address.connect(address.readTimeout())) {
            boolean has =
                    Queries.strings(probe, "SELECT IS_FREE_LOCK(" + token + ")").contains("0");
            confirmedNanos = CLOCK.nanos();
            return has;
        } catch (SQLException e) {
            LOG.debug("Cannot ask {} about a long statement", address, e);
            // A refusal, such as for too many connections, is an answer too.
            confirmedNanos = e.getErrorCode() != 0 ? CLOCK.nanos() : confirmedNanos;
            return CLOCK.nanos() - confirmedNanos < timeoutNanos;
        } catch (StopException refusedTls) {
            LOG.debug("Cannot ask {} about a long statement", address, refusedTls);
            confirmedNanos = CLOCK.nanos();
            return true;
        }
    }

    @Override
    public void close() {
        closed.countDown();
    }
}
