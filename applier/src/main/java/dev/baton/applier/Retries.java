package dev.baton.applier;

import dev.baton.applier.target.TargetErrors;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether to try again after a passing error of the target, and waits before that. */
final class Retries {
    private static final Logger LOG = LoggerFactory.getLogger(Retries.class);

    /** As replica_transaction_retries. A target that cannot be reached is waited for longer. */
    private static final int MAX_TRIES = 10;

    private static final Duration MAX_OUTAGE = Duration.ofHours(1);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(20);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

    private final String channel;
    private final CountDownLatch stop;
    private final AtomicInteger failures = new AtomicInteger();
    private long firstFailure;

    Retries(String channel, CountDownLatch stop) {
        this.channel = channel;
        this.stop = stop;
    }

    void onProgress() {
        failures.set(0);
    }

    /** Returns false, without waiting, if it is time to give up. */
    boolean pauseAfter(SQLException e) throws InterruptedException {
        int count = failures.incrementAndGet();
        firstFailure = count == 1 ? System.nanoTime() : firstFailure;
        if (TargetErrors.isConnectionLoss(e)
                ? System.nanoTime() - firstFailure > MAX_OUTAGE.toNanos()
                : count > MAX_TRIES) {
            return false;
        }
        LOG.warn("Channel {} will try the target again: {}", channel, TargetErrors.reason(e));
        long pause = Math.min(LONGEST_PAUSE.toMillis(), FIRST_PAUSE.toMillis() << Math.min(count, MAX_TRIES));
        if (stop.await(pause, TimeUnit.MILLISECONDS)) {
            throw new CancellationException();
        }
        return true;
    }
}
