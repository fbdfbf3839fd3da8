package dev.baton.channel.status;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * What the IO stage knows of the time at the source.
 *
 * @param difference this machine's clock minus the source's
 * @param completeMicros by the source's clock, it has committed nothing before this that the relay log lacks; or 0
 * @param isProven whether the present process has seen that. An earlier one may have had another relay log
 * @param lagMillis how old the last transaction was when it arrived, or 0 if no more are coming
 * @param trustedUntilMillis by this machine's clock, when that lag is out of date unless the source is heard again
 */
public record SourceClock(
        Duration difference, long completeMicros, boolean isProven, long lagMillis, long trustedUntilMillis) {

    /** A smaller difference is mostly the time that the source's answer took, and counts as none. */
    public static final Duration LEAST_DIFFERENCE = Duration.ofSeconds(1);

    /** The age of a time on the source's clock, at a time on this machine's. */
    public long ageMillis(long sourceMicros, long nowMillis) {
        return Math.max(0, nowMillis - difference.toMillis() - TimeUnit.MICROSECONDS.toMillis(sourceMicros));
    }

    /** Whether the source has ever shown how complete the relay log is. */
    boolean isKnown() {
        return completeMicros != 0;
    }

    long fetchLagMillis(long nowMillis) {
        if (nowMillis < trustedUntilMillis) {
            return lagMillis;
        }
        return completeMicros == 0 ? 0 : ageMillis(completeMicros, nowMillis);
    }
}
