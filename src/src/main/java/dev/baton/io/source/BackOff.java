package dev.baton.io.source;

import dev.baton.applier.support.Clock;
import java.time.Duration;

/** The pauses between tries to connect. They double while nothing is fetched. */
public final class BackOff {
    private static final long FIRST_MILLIS = 100;
    public static final long LONGEST_MILLIS = 5_000;

    private final Clock clock;
    private long millis;
    private long failingSinceNanos;

    BackOff(Clock clock) {
        this.clock = clock;
    }

    /** @param progressed whether the try fetched something before it failed */
    Duration afterFailure(boolean progressed) {
        if (progressed || millis == 0) {
            failingSinceNanos = clock.nanos();
            millis = FIRST_MILLIS;
        } else {
            millis = Math.min(2 * millis, LONGEST_MILLIS);
        }
        return Duration.ofMillis(millis);
    }

    boolean hasFailedFor(Duration time) {
        return clock.nanos() - failingSinceNanos > time.toNanos();
    }
}
