package dev.baton.admin.web;

import dev.baton.channel.Channel;
import dev.baton.channel.control.Stage;
import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.channel.status.StageStatus;
import dev.baton.channel.status.StageStatus.LastError;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A channel now, and what it has done lately. Immutable, so that requests share it with no lock.
 *
 * @param status null if it cannot be read
 * @param trouble why it is not healthy, or null if it is
 * @param lastErrors also those that it has since recovered from
 * @param history oldest first
 */
record ChannelView(
        String name,
        @Nullable ChannelStatus status,
        @Nullable String trouble,
        boolean standsBy,
        Map<Stage, LastError> lastErrors,
        List<Moment> history) {
    static final Duration MEMORY = Duration.ofMinutes(10);
    /** Counts are renewed four times a second, so a rate over a single second would jitter by a quarter. */
    private static final int RATE_MOMENTS = 3;

    record Moment(long millis, ChannelStatus.Lag lag, long received, long applied, long rows) {}

    static ChannelView unseen(String name) {
        return new ChannelView(name, null, null, false, Map.of(), List.of());
    }

    /** The view that follows this one. */
    ChannelView renewed(Channel channel) {
        boolean waits = channel.state() == ChannelState.STANDING_BY;
        ChannelStatus now;
        try {
            now = channel.status();
        } catch (IOException | RuntimeException e) {
            String why = e instanceof NoSuchFileException ? "it has not started" : "its status cannot be read: " + e;
            return new ChannelView(name, null, waits ? null : why, waits, lastErrors, history);
        }
        Map<Stage, LastError> errors = new HashMap<>(lastErrors);
        StringJoiner troubles = new StringJoiner("; ");
        for (Stage stage : Stage.values()) {
            StageStatus part = now.of(stage);
            if (part.error() != null) {
                errors.put(stage, part.error());
            }
            if (!waits && channel.plan().stages().contains(stage) && !part.isWell()) {
                troubles.add(describe(stage, part));
            }
        }
        if (!waits
                && troubles.length() == 0
                && channel.plan().stages().contains(Stage.SQL)
                && now.lag().doubt() != null) {
            troubles.add(now.lag().doubt());
        }
        return new ChannelView(
                name, now, troubles.length() == 0 ? null : troubles.toString(), waits, errors, with(now));
    }

    /** For when no newer view can be had. */
    ChannelView outdated(String why) {
        return new ChannelView(name, null, why, false, lastErrors, history);
    }

    static String stateOf(StageStatus stage) {
        return stage.state() == ChannelState.RETRYING ? "retrying" : stage.threadState();
    }

    private static String describe(Stage stage, StageStatus part) {
        LastError error = part.error();
        return "the " + stage + " stage is " + stateOf(part)
                + (error == null
                        ? ""
                        : ": " + error.message().lines().findFirst().orElse(""));
    }

    /** In a few words. */
    String verdict() {
        if (trouble != null) {
            return "unhealthy";
        } else if (standsBy || status == null) {
            return "standing by";
        }
        return Stream.of(status.sql(), status.io())
                .filter(stage -> stage.state().isWaiting())
                .map(ChannelView::stateOf)
                .findFirst()
                .orElse("healthy");
    }

    private List<Moment> with(ChannelStatus now) {
        long millis = now.asOf().toEpochMilli();
        List<Moment> moments = new ArrayList<>(history);
        moments.removeIf(moment -> moment.millis() < millis - MEMORY.toMillis() || moment.millis() >= millis);
        moments.add(new Moment(
                millis,
                now.lag(),
                now.io().transactions(),
                now.sql().transactions(),
                now.sql().rows()));
        return moments;
    }

    /** How fast a count was rising at a moment of the history, each second. A new process starts its counts again. */
    double rate(int moment, ToLongFunction<Moment> count) {
        if (moment < 1) {
            return Double.NaN;
        }
        Moment now = history.get(moment);
        Moment then = history.get(Math.max(0, moment - RATE_MOMENTS));
        return Math.max(0, count.applyAsLong(now) - count.applyAsLong(then)) * 1e3 / (now.millis() - then.millis());
    }
}
