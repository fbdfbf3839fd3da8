package dev.baton.channel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.channel.status.SourceClock;
import dev.baton.io.relay.FetchedCounts;
import dev.baton.io.source.FetchStatus;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** This machine's clock is an hour ahead of the source's. */
class SourceWatchTest {
    private static final long HOUR = 3_600_000;
    private static final long COMMIT = 1_000_000;

    private final SourceWatch watch = new SourceWatch(new SourceClock(Duration.ZERO, 0, false, 0, 0));

    @Test
    void theLagIsThatOfArrivalsUntilTheyEndAndClimbsForOneInTransit() {
        assertThat(look(1, 300, 0, 400).lagMillis()).isEqualTo(300);
        assertThat(look(1, 300, 0, 650).lagMillis()).isZero();
        assertThat(look(1, -1, 0, 900).lagMillis()).isEqualTo(900);
    }

    @Test
    void theLogIsCompleteUpToTheLastCommitOrAnIdleHeartbeatByTheSourcesClock() {
        assertThat(look(1, 300, 0, 400).completeMicros()).isEqualTo(COMMIT * 1000);
        assertThat(look(1, 300, 4300, 4400).completeMicros()).isEqualTo((COMMIT + 4300) * 1000);
    }

    @Test
    void theClockDifferenceOutlastsTheConnection() {
        look(1, 300, 0, 400);
        SourceClock clock =
                watch.observe(null, new FetchedCounts.Snapshot(1, COMMIT * 1000, local(300), 0), local(9000));
        assertThat(clock.ageMillis(clock.completeMicros(), local(9000))).isEqualTo(9000);
        assertThat(clock.trustedUntilMillis()).isZero();
    }

    /** Times are milliseconds after the commit. An arrival of -1 is still in transit, and an idle of 0 is none. */
    private SourceClock look(long transactions, long arrived, long idle, long now) {
        return watch.observe(
                new FetchStatus(true, null, Instant.ofEpochMilli(local(now)), Duration.ofMillis(HOUR)),
                new FetchedCounts.Snapshot(
                        transactions, COMMIT * 1000, arrived < 0 ? 0 : local(arrived), idle == 0 ? 0 : local(idle)),
                local(now));
    }

    private static long local(long afterCommit) {
        return COMMIT + HOUR + afterCommit;
    }
}
