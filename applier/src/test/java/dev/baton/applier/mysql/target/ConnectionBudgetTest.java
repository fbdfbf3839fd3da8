package dev.baton.applier.mysql.target;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.mysql.target.ConnectionBudget.Usage;
import dev.baton.applier.support.ManualClock;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConnectionBudgetTest {
    private final ManualClock clock = new ManualClock();
    private int used = 3;

    @Test
    void allUsersOfAChannelShareItsCap() {
        ConnectionBudget budget = new ConnectionBudget(() -> List.of(new Usage(1000, used)), 16, clock);
        assertThat(budget.adjust(0, 7)).isEqualTo(7);
        assertThat(budget.adjust(0, 7)).isEqualTo(3);
        assertThat(budget.adjust(7, 0)).isZero();
        assertThat(budget.adjust(3, 20)).isEqualTo(10);
    }

    @Test
    void connectionsAreGivenBackWhenTheTargetOrTheAccountFillsUp() {
        ConnectionBudget budget =
                new ConnectionBudget(() -> List.of(new Usage(1000, used), new Usage(20, used)), 64, clock);
        assertThat(budget.adjust(0, 20)).isEqualTo(7);
        used = 15;
        clock.advance(Duration.ofSeconds(1));
        assertThat(budget.adjust(7, 20)).isEqualTo(2);
        assertThat(budget.adjust(2, 20)).isEqualTo(2);
    }

    @Test
    void fiftyChannelsThatAskAtOnceLeaveRoomOnTheTarget() {
        for (int limit = 200; limit < 3000; limit += 37) {
            int max = limit;
            used = 150;
            List<ConnectionBudget> budgets = Stream.generate(
                            () -> new ConnectionBudget(() -> List.of(new Usage(max, used)), 64, clock))
                    .limit(50)
                    .toList();
            int[] held = new int[50];
            for (int second = 0; second < 20; second++) {
                Arrays.setAll(held, channel -> budgets.get(channel).adjust(held[channel], 58));
                used = 150 + IntStream.of(held).sum();
                assertThat(used).isLessThanOrEqualTo(Math.max(150, max / 2 + 50));
                clock.advance(Duration.ofSeconds(1));
            }
        }
    }
}
