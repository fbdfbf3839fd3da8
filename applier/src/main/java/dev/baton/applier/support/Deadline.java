package dev.baton.applier.support;

import java.time.Duration;

/** A limit on how long something is waited for. It starts when it is made. */
public final class Deadline {
    private static final Duration POLL = Duration.ofMillis(50);

    private final Clock clock;
    private final long endNanos;

    public Deadline(Clock clock, Duration limit) {
        this.clock = clock;
        endNanos = clock.nanos() + limit.toNanos();
    }

    /** Zero or less once it has passed. */
    public long nanosLeft() {
        return endNanos - clock.nanos();
    }

    /** Sleeps between two looks. Returns false if the time is up or the thread is interrupted, which it stays. */
    public boolean pause() {
        if (nanosLeft() <= 0) {
            return false;
        }
        try {
            clock.sleep(POLL.toNanos());
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
