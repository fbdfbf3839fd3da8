package dev.baton.applier.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

class WriterCountTest {
    private static final long SECOND = 1_000_000_000;
    private static final double MEGABYTE = 1 << 20;

    private final WriterCount count = new WriterCount();
    private long now;

    @Test
    void aTargetThatMakesWritersWaitGetsTheMostWithinSeconds() {
        run(4, writers -> writers * MEGABYTE / 4);
        assertThat(count.get()).isEqualTo(WriterCount.MOST);
    }

    @Test
    void aFastTargetIsLeftAloneAtFirstAndThenSeldomTried() {
        assertThat(run(5, writers -> 30 * MEGABYTE)).containsOnly(2);
        assertThat(run(600, writers -> 30 * MEGABYTE))
                .filteredOn(writers -> writers != 2)
                .hasSizeBetween(1, 12);
    }

    @Test
    void theCountSettlesWhereMoreWritersStopHelpingAndFollowsAChange() {
        for (int cores : List.of(8, 2, 16, 4)) {
            List<Integer> counts = run(900, writers -> Math.min(writers, cores) * 10 * MEGABYTE);
            assertThat(counts.subList(600, 900))
                    .filteredOn(writers -> writers == cores)
                    .hasSizeGreaterThan(290);
        }
    }

    @Test
    void itStaysWithinWhatCanBeHadAndGoesBackWhenTheBacklogIsGone() {
        for (int second = 0; second < 10; second++) {
            run(1, writers -> writers * MEGABYTE / 4);
            count.limit(5);
        }
        assertThat(count.get()).isEqualTo(5);
        count.expire(now + 11 * SECOND);
        assertThat(count.get()).isEqualTo(2);
    }

    /** Returns the count in each second. */
    private List<Integer> run(int seconds, IntToDoubleFunction bytesPerSecond) {
        List<Integer> counts = new ArrayList<>();
        for (int second = 0; second < seconds; second++) {
            now += SECOND;
            int writers = count.get();
            counts.add(writers);
            for (int writer = 0; writer < writers; writer++) {
                count.sample((long) (bytesPerSecond.applyAsDouble(writers) / writers), SECOND, now);
            }
        }
        return counts;
    }
}
