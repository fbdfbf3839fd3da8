package dev.baton.copy.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.baton.applier.support.Clock;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CopyThrottleTest {
    private Duration passed = Duration.ZERO;
    private final Clock clock = new Clock() {
        @Override
        public long nanos() {
            return passed.toNanos();
        }

        @Override
        public Instant now() {
            return Instant.EPOCH.plus(passed);
        }

        @Override
        public void sleep(long nanos) {
            passed = passed.plusNanos(nanos);
        }
    };
    private CopyLimits limits = CopyLimits.NONE;
    private Runnable whileAsleep = () -> {};
    private final CopyThrottle throttle = new CopyThrottle(() -> limits, clock, time -> {
        passed = passed.plus(time);
        whileAsleep.run();
    });

    @ParameterizedTest
    @CsvSource({"0, 0, 0", "1000, 0, 10", "0, 50000, 20", "1000, 50000, 20", "250, 50000, 40"})
    void theTighterCapDecidesAndIdleTimeEarnsNothing(double rows, long bytes, double seconds) {
        limits = new CopyLimits(rows, bytes, 0);
        throttle.awaitRow(100);
        passed = passed.plusSeconds(100);

        for (int row = 0; row < 10_000; row++) {
            throttle.awaitRow(100);
        }

        assertThat(secondsPassed() - 100).isCloseTo(seconds, within(0.05));
    }

    @Test
    void aNewCapEndsTheWaitUnderTheOldOne() {
        limits = new CopyLimits(0.001, 0, 0);
        assertThat(throttle.chunkRows(50_000, 100)).isEqualTo(1);
        whileAsleep = () -> limits = new CopyLimits(1000, 0, 0);

        throttle.awaitRow(100);
        throttle.awaitRow(100);

        assertThat(secondsPassed()).isLessThan(0.2);
        assertThat(throttle.chunkRows(50_000, 100)).isEqualTo(1000);
    }

    @Test
    void waitsOnlyWhileTheLoadIsAboveTheLimit() {
        limits = new CopyLimits(0, 0, 25);
        whileAsleep = () -> assertThat(throttle.whyWaiting()).endsWith("Threads_running, 26, is above 25");

        throttle.awaitLowLoad(() -> secondsPassed() < 7 ? 26 : 25, () -> false);

        assertThat(secondsPassed()).isBetween(7.0, 7.4);
        assertThat(throttle.whyWaiting()).isEmpty();
    }

    private double secondsPassed() {
        return clock.nanos() / 1e9;
    }
}
