package dev.baton.copy.source;

import dev.baton.applier.support.Clock;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Keeps all threads of a copy within its limits, which may change at any time. Thread-safe. */
final class CopyThrottle {
    /** A chunk holds DDL up, so under a cap it has no more rows than go in this time. */
    private static final Duration CHUNK_TIME = Duration.ofSeconds(1);

    /** Rows may be this far ahead of the cap, so that not each one sleeps. */
    private static final Duration BURST = Duration.ofMillis(20);

    private static final Duration BETWEEN_READINGS = Duration.ofMillis(250);

    private final Supplier<CopyLimits> limits;
    private final Clock clock;
    private final Consumer<Duration> sleep;
    private CopyLimits lastLimits = CopyLimits.NONE;
    private long nextRowDue;
    private long nextReading;
    private long threadsRunning;
    private volatile String whyWaiting = "";

    CopyThrottle(Supplier<CopyLimits> limits, Clock clock, Consumer<Duration> sleep) {
        this.limits = limits;
        this.clock = clock;
        this.sleep = sleep;
        nextReading = clock.nanos();
    }

    long chunkRows(long most, long rowBytes) {
        return Math.min(
                most,
                Math.max(1, CHUNK_TIME.toNanos() / Math.max(1, limits.get().nanosFor(rowBytes))));
    }

    /** Waits until the cap allows one more row. */
    void awaitRow(int bytes) {
        CopyLimits now = limits.get();
        if (now.capsRate()) {
            long due = reserve(now, bytes);
            for (long left = due - clock.nanos();
                    left > BURST.toNanos() && now.equals(limits.get());
                    left = due - clock.nanos()) {
                sleep.accept(Duration.ofNanos(Math.min(left, CopyControl.POLL.toNanos())));
            }
        }
    }

    /** Neither idle time nor a wait from another cap is carried over. */
    private synchronized long reserve(CopyLimits now, int bytes) {
        long earliest = clock.nanos() - BURST.toNanos();
        nextRowDue =
                (now.equals(lastLimits) && nextRowDue - earliest > 0 ? nextRowDue : earliest) + now.nanosFor(bytes);
        lastLimits = now;
        return nextRowDue;
    }

    /** Waits while the source is too busy, unless the wait is cancelled. */
    void awaitLowLoad(LongSupplier readThreadsRunning, BooleanSupplier cancelled) {
        try {
            while (!cancelled.getAsBoolean() && isOverloaded(readThreadsRunning)) {
                sleep.accept(CopyControl.POLL);
            }
        } finally {
            whyWaiting = "";
        }
    }

    private boolean isOverloaded(LongSupplier readThreadsRunning) {
        int limit = limits.get().threadsRunning();
        long running = limit == 0 ? 0 : reading(readThreadsRunning);
        whyWaiting =
                running > limit ? "waiting while the source's Threads_running, " + running + ", is above " + limit : "";
        return running > limit;
    }

    private synchronized long reading(LongSupplier readThreadsRunning) {
        if (clock.nanos() - nextReading >= 0) {
            threadsRunning = readThreadsRunning.getAsLong();
            nextReading = clock.nanos() + BETWEEN_READINGS.toNanos();
        }
        return threadsRunning;
    }

    /** Empty unless the source is too busy. */
    String whyWaiting() {
        return whyWaiting;
    }
}
