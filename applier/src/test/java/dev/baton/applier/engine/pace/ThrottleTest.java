package dev.baton.applier.engine.pace;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the throttle on a made-up clock, with an applier that wakes late and commits slowly. */
class ThrottleTest {
    private static final long SECOND = 1_000_000_000L;
    private static final long MILLI = 1_000_000L;

    @ParameterizedTest
    @CsvSource({"0, 500, 0, 1", "5000, 0, 0, 2", "0, 0, 2, 3", "5000, 800, 1, 4"})
    void aThousandASecondForHalfAMinuteAtHalfThatPacePeaksAndEndsAsTheArithmeticSays(
            double rows, double transactions, long latencyMillis, long seed) {
        Random random = new Random(seed);
        Duration latency = Duration.ofMillis(latencyMillis);
        Throttle throttle = throttle(
                rows,
                transactions,
                new RateLimits.Latency(
                        latency.dividedBy(2), latency.multipliedBy(3).dividedBy(2)),
                RateLimits.Stall.NONE);
        long now = 0;
        long peak = 0;
        for (long arrival = 0; arrival < 30 * SECOND; arrival += MILLI) {
            if (arrival > now) {
                now = arrival;
                throttle.rest((double) now);
            }
            long due = throttle.charge(random.nextInt(1, 20), now);
            if (due > now) {
                now = Math.max(due + random.nextLong(MILLI), now + random.nextLong(40 * MILLI));
            }
            peak = Math.max(peak, now - arrival);
        }
        assertThat(peak).isBetween(29 * SECOND, 31 * SECOND);
        assertThat(now).isBetween(59 * SECOND, 61 * SECOND);
    }

    @Test
    void aRestEarnsNoCreditAndABlockOnlyALittle() {
        Throttle throttle = throttle(0, 100, RateLimits.Latency.NONE, RateLimits.Stall.NONE);
        throttle.rest(60e9);
        assertThat(passingAtOnce(throttle, 60 * SECOND)).isEqualTo(1);
        assertThat(passingAtOnce(throttle, 120 * SECOND)).isEqualTo(51);
    }

    @Test
    void stallsTakeTheEndOfEachPeriod() {
        Throttle throttle = throttle(
                0, 0, RateLimits.Latency.NONE, new RateLimits.Stall(Duration.ofSeconds(5), Duration.ofSeconds(30)));
        assertThat(Stream.of(0, 24, 25, 29, 30, 57).map(second -> throttle.stallLeft(second * SECOND) / SECOND))
                .containsExactly(0L, 0L, 5L, 1L, 0L, 3L);
    }

    private static int passingAtOnce(Throttle throttle, long now) {
        int count = 0;
        while (throttle.charge(1, now) <= now) {
            count++;
        }
        return count;
    }

    private static Throttle throttle(
            double rows, double transactions, RateLimits.Latency latency, RateLimits.Stall stall) {
        Throttle throttle = new Throttle();
        throttle.follow(new RateLimits(Duration.ZERO, rows, transactions, latency, stall, true), 0);
        return throttle;
    }
}
