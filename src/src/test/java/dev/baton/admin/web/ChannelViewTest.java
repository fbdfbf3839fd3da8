package dev.baton.admin.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.binlog.Position;
import dev.baton.applier.write.TableCounts;
import dev.baton.channel.control.Stage;
import dev.baton.channel.status.Backlog;
import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.channel.status.StageStatus;
import dev.baton.filters.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChannelViewTest {
    private static final Set<Stage> BOTH = EnumSet.allOf(Stage.class);
    private static final ChannelStatus.Lag NO_LAG = new ChannelStatus.Lag(0, 0, 0, null, null);

    @Test
    void tablesAreRankedByTheirPresentRate() {
        ChannelView view = ChannelView.unseen("eu", BOTH);
        for (int second = 0; second < 10; second++) {
            List<TableCounts.Count> tables = List.of(
                    new TableCounts.Count(new TableName("app", "loaded_once"), 1_000_000, 0),
                    new TableCounts.Count(new TableName("app", "busy"), 7L * second, 0),
                    new TableCounts.Count(new TableName("app", "was_busy"), 100L * Math.min(second, 5), 0));
            view = view.next(
                    new Health(ChannelState.RUNNING, null), status(second, ChannelState.RUNNING, null, NO_LAG, tables));
        }
        assertThat(Objects.requireNonNull(new ChannelCard(view).details()).tables())
                .extracting(row -> row.name() + " " + row.rate())
                .containsExactly("app.busy 7", "app.loaded_once 0", "app.was_busy 0");
    }

    @Test
    void aStatusThatCouldNotBeWrittenDoesNotHideAStop() {
        ChannelStatus old = status(0, ChannelState.RUNNING, null, NO_LAG, List.of());
        assertThat(Health.of(ChannelState.RUNNING, BOTH, old, Duration.ZERO).verdict())
                .isEqualTo("healthy");
        assertThat(Health.of(ChannelState.STOPPED, BOTH, old, Duration.ZERO).trouble())
                .isEqualTo("it is stopped");
    }

    @Test
    void anEarlierErrorIsNotShownAsTheReasonForALaterTrouble() {
        StageStatus.LastError duplicate = new StageStatus.LastError(1062, "Duplicate entry", Instant.EPOCH, "");
        ChannelView view =
                after(ChannelView.unseen("eu", BOTH), status(0, ChannelState.STOPPED, duplicate, NO_LAG, List.of()));
        view = after(view, status(1, ChannelState.RUNNING, null, NO_LAG, List.of()));
        assertThat(LivePage.html(List.of(view), "")).contains("now cleared", "Duplicate entry");
        view = after(view, status(2, ChannelState.RETRYING, null, NO_LAG, List.of()));
        assertThat(LivePage.html(List.of(view), "")).contains("retrying").doesNotContain("Duplicate entry");
    }

    @Test
    void aLagThatIsNotKnownIsNowhereZero() {
        ChannelStatus.Lag unknown = new ChannelStatus.Lag(0, 0, 0, null, "its source has not answered");
        ChannelView view =
                after(ChannelView.unseen("eu", BOTH), status(0, ChannelState.RUNNING, null, unknown, List.of()));
        assertThat(LivePage.html(List.of(view), ""))
                .contains("Its source has not answered")
                .doesNotContain("<dd>0 ms", "healthy")
                .doesNotContainPattern("d=\"M[^>]*vector-effect");
        assertThat(Metrics.of(List.of(view), Duration.ZERO)).doesNotContain("lag_seconds");
    }

    @ParameterizedTest
    @CsvSource({"30000, 0, healthy", "30001, 0, unhealthy", "3630000, 3600000, healthy", "3630001, 3600000, unhealthy"})
    void maxLagCountsWhatIsBeyondTheDelay(long lagMillis, long delayMillis, String verdict) {
        ChannelStatus.Lag lag = new ChannelStatus.Lag(1, lagMillis - 1, delayMillis, null, null);
        ChannelStatus status = status(0, ChannelState.RUNNING, null, lag, List.of());
        Duration limit = Duration.ofSeconds(30);
        assertThat(Health.of(ChannelState.RUNNING, BOTH, status, limit).verdict())
                .isEqualTo(verdict);
        assertThat(Health.of(ChannelState.RUNNING, BOTH, status, Duration.ZERO).verdict())
                .isEqualTo("healthy");
        assertThat(Health.of(ChannelState.RUNNING, Set.of(Stage.IO), status, limit)
                        .verdict())
                .isEqualTo("healthy");
    }

    private static ChannelView after(ChannelView view, ChannelStatus status) {
        return view.next(Health.of(status.sql().state(), BOTH, status, Duration.ZERO), status);
    }

    private static ChannelStatus status(
            int second,
            ChannelState sql,
            StageStatus.@Nullable LastError error,
            ChannelStatus.Lag lag,
            List<TableCounts.Count> tables) {
        return new ChannelStatus(
                "eu",
                Instant.ofEpochSecond(second),
                new StageStatus(Stage.IO, ChannelState.RUNNING, "", Position.UNKNOWN, 0, 0, null, 0),
                new StageStatus(Stage.SQL, sql, "", Position.UNKNOWN, 0, 0, error, 0),
                Backlog.NONE,
                lag,
                null,
                false,
                tables,
                Map.of());
    }
}
