package dev.baton.applier.engine.pace;

import dev.baton.applier.support.Api;
import java.time.Duration;

/**
 * How slowly to apply. Zero stands for no limit throughout.
 *
 * @param sourceDelay the least time from a commit on the source to its start on the target
 * @param batching false to give each transaction a commit of its own
 */
@Api
public record RateLimits(
        Duration sourceDelay,
        double rowsPerSecond,
        double transactionsPerSecond,
        Latency latency,
        Stall stall,
        boolean batching) {
    public static final RateLimits FULL = new RateLimits(Duration.ZERO, 0, 0, Latency.NONE, Stall.NONE, true);

    /** Each transaction takes at least a time that is drawn evenly from this range. */
    @Api
    public record Latency(Duration shortest, Duration longest) {
        public static final Latency NONE = new Latency(Duration.ZERO, Duration.ZERO);
    }

    /** No transaction starts during the last part of each period. */
    @Api
    public record Stall(Duration length, Duration period) {
        public static final Stall NONE = new Stall(Duration.ZERO, Duration.ZERO);
    }
}
