package dev.baton.copy.source;

import dev.baton.applier.engine.pace.ApplierControl;
import dev.baton.applier.support.Clock;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Lets other threads pause a copy, or end it with a {@link CancellationException}. */
final class CopyControl {
    static final Duration POLL = Duration.ofMillis(100);

    final ApplierControl applier;
    final Clock clock;
    private final CountDownLatch stop = new CountDownLatch(1);
    private volatile boolean waiting;

    CopyControl(ApplierControl applier, Clock clock) {
        this.applier = applier;
        this.clock = clock;
    }

    void stop() {
        stop.countDown();
    }

    boolean isStopped() {
        return stop.getCount() == 0;
    }

    void throwIfStopped() {
        if (isStopped()) {
            throw new CancellationException();
        }
    }

    /** Whether the operator wants no more chunks to start. */
    boolean isPaused() {
        return applier.applyControls().paused();
    }

    /** For when nothing is under way, so that the channel can say that it has paused. */
    void awaitResume() {
        for (waiting = isPaused(); waiting; waiting = isPaused()) {
            sleep(POLL);
        }
        throwIfStopped();
    }

    boolean isWaiting() {
        return waiting;
    }

    void sleep(Duration time) {
        try {
            if (stop.await(time.toNanos(), TimeUnit.NANOSECONDS)) {
                throw new CancellationException();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }
}
