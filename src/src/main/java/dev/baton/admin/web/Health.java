package dev.baton.admin.web;

import dev.baton.channel.control.Stage;
import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.channel.status.StageStatus;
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
     */
    static Health of(ChannelState known, Set<Stage> stages, ChannelStatus status) {
        StringJoiner troubles = new StringJoiner("; ");
        for (Stage stage : Stage.values()) {
            if (stages.contains(stage) && !status.of(stage).isWell()) {
                troubles.add(describe(status.of(stage)));
            }
        }
        if (troubles.length() > 0) {
            return new Health(known, troubles.toString());
        } else if (!known.isWell()) {
            return new Health(known, "it is " + known.word());
        }
        return new Health(known, stages.contains(Stage.SQL) ? status.lag().doubt() : null, true);
    }

    private static String describe(StageStatus stage) {
        String why = stage.error() == null ? "" : ": " + stage.error().firstLine();
        return "the " + stage.stage() + " stage is " + stage.state().word() + why;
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
