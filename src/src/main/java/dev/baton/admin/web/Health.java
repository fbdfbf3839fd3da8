package dev.baton.admin.web;

import dev.baton.channel.control.Stage;
import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.text.Figures;
import java.time.Duration;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * What {@code /health}, the page and the metrics say of a channel.
 *
 * @param state null if there is no recent word of it
 * @param trouble why it is not healthy, or null if it is
 * @param expected whether that is only a start or a copy
 */
record Health(@Nullable ChannelState state, @Nullable String trouble, boolean expected) {
    /** Values that are older, as from a dead disk, must not pass for good news. */
    static final Duration STALE = Duration.ofSeconds(5);

    Health(@Nullable ChannelState state, @Nullable String trouble) {
        this(state, trouble, state == ChannelState.STARTING);
    }

    /**
     * @param known the state that the process has in memory. The status may be behind it, as on a full disk
     * @param stages those that this process runs, and so answers for
     * @param maxLag zero for no limit
     */
    static Health of(ChannelState known, Set<Stage> stages, ChannelStatus status, Duration maxLag) {
        StringJoiner troubles = new StringJoiner("; ");
        for (Stage stage : Stage.values()) {
            if (stages.contains(stage) && !status.of(stage).isWell()) {
                troubles.add(status.of(stage).describe());
            }
        }
        if (troubles.length() > 0) {
            return new Health(known, troubles.toString());
        } else if (!known.isWell()) {
            return new Health(known, "it is " + known.word());
        }
        ChannelStatus.Lag lag = status.lag();
        boolean applies = stages.contains(Stage.SQL);
        if (lag.doubt() != null) {
            return new Health(known, applies ? lag.doubt() : null, true);
        }
        long millis = applies ? lag.beyondDelayMillis() : lag.fetchMillis();
        if (maxLag.isZero() || millis <= maxLag.toMillis()) {
            return new Health(known, null);
        }
        return new Health(
                known,
                "its lag is " + Figures.time(millis / 1e3)
                        + (applies && lag.delayMillis() > 0 ? " beyond the delay" : "") + ", and --max-lag is "
                        + Figures.time(maxLag.toMillis() / 1e3));
    }

    String verdict() {
        if (trouble != null || state == null) {
            return "unhealthy";
        }
        return state.isWaiting() || state == ChannelState.STANDING_BY ? state.word() : "healthy";
    }

    /** Whether it needs someone. */
    boolean isAlarming() {
        return trouble != null && !expected;
    }
}
