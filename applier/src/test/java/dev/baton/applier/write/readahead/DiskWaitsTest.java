package dev.baton.applier.write.readahead;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.support.ManualClock;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class DiskWaitsTest {
    private final ManualClock clock = new ManualClock();
    private long pageReads = 1_000_000;
    private int asked;
    private final DiskWaits waits = new DiskWaits(
            () -> {
                asked++;
                return pageReads;
            },
            clock);

    @Test
    void aWarmTargetIsAskedOnce() throws SQLException {
        for (int i = 0; i < 100; i++) {
            assertThat(waitsAfter(20_000, 0)).isFalse();
        }
        assertThat(asked).isOne();
    }

    @Test
    void slowRowsThatReadNoPagesDoNotWait() throws SQLException {
        for (int i = 0; i < 10; i++) {
            assertThat(waitsAfter(500, 3)).isFalse();
        }
    }

    @Test
    void aDistantTargetIsClearedAtTheFirstLookAndAColdOneIsNot() throws SQLException {
        waits.count(100);
        assertThat(waits.mayBeWaiting()).isTrue();
        waitsAfter(500, 0);
        assertThat(waits.mayBeWaiting()).isFalse();
        waitsAfter(250, 240);
        assertThat(waits.mayBeWaiting()).isTrue();
    }

    @Test
    void itStaysOnWhileReadAheadMakesRowsFastAndEndsWithTheReads() throws SQLException {
        waits.count(100);
        assertThat(waitsAfter(250, 240)).isTrue();
        assertThat(waitsAfter(20_000, 5_000)).isTrue();
        assertThat(waitsAfter(20_000, 10)).isFalse();
    }

    @Test
    void itNoticesATargetThatTurnsColdAfterALongTime() throws SQLException {
        for (int i = 0; i < 1000; i++) {
            waitsAfter(20_000, 0);
        }
        waitsAfter(250, 240);
        assertThat(waitsAfter(250, 240)).isTrue();
    }

    /** After a quarter of a second in which so many rows were written, and so many pages read. */
    private boolean waitsAfter(int rows, int reads) throws SQLException {
        clock.advance(Duration.ofMillis(250));
        pageReads += reads;
        waits.count(rows);
        return waits.isWaiting();
    }
}
