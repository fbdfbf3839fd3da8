package dev.baton.applier.engine;

import dev.baton.applier.error.FullDisk;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.support.Clock;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether to try again after a transient error of the target, and waits before that. */
final class Retries {
    private static final Logger LOG = LoggerFactory.getLogger(Retries.class);

    /** As replica_transaction_retries. A target that cannot be reached is waited for longer. */
    private static final int MAX_TRIES = 10;

    private static final Duration MAX_OUTAGE = Duration.ofHours(1);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(20);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

    private final String channel;
    private final CountDownLatch stop;
    private final Clock clock;
    private int refusals;
    private int losses;
    private long outageStartNanos;
    private long lastLossNanos;

    Retries(String channel, CountDownLatch stop, Clock clock) {
        this.clock = clock;
        this.channel = channel;
        this.stop = stop;
    }

    synchronized void onProgress() {
        refusals = 0;
        losses = 0;
    }

    /** Returns false, without waiting, if it is time to give up. */
    boolean pauseAfter(SQLException e) throws InterruptedException {
        int count = TargetErrors.isConnectionLoss(e) ? countLoss() : countRefusal();
        if (count == 0) {
            return false;
        }
        LOG.warn("Channel {} will try the target again: {}", channel, TargetErrors.reason(e));
        pause(Math.min(LONGEST_PAUSE.toMillis(), FIRST_PAUSE.toMillis() << Math.min(count, MAX_TRIES)));
        return true;
    }

    /** Returns false, without waiting, unless the failure is that of a full disk under the folder. */
    boolean pauseIfFull(IOException e, Path folder) throws InterruptedException {
        if (!FullDisk.explains(e, folder)) {
            return false;
        }
        LOG.warn("Channel {} waits, since the disk of {} is full.", channel, folder);
        pause(LONGEST_PAUSE.toMillis());
        return true;
    }

    /** Both return 0 when there have been too many. */
    private synchronized int countRefusal() {
        return ++refusals > MAX_TRIES ? 0 : refusals;
    }

    private synchronized int countLoss() {
        long now = clock.nanos();
        // An idle channel makes no progress between two outages.
        if (losses == 0 || now - lastLossNanos > MAX_OUTAGE.toNanos() / MAX_TRIES) {
            losses = 0;
            outageStartNanos = now;
        }
        lastLossNanos = now;
        return now - outageStartNanos > MAX_OUTAGE.toNanos() ? 0 : ++losses;
    }

    private void pause(long millis) throws InterruptedException {
        if (stop.await(millis, TimeUnit.MILLISECONDS)) {
            throw new CancellationException();
        }
    }
}
