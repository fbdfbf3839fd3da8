package dev.baton.admin;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Deadline;
import dev.baton.applier.support.Printable;
import dev.baton.channel.setup.Channels;
import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.channel.status.SourceClock;
import dev.baton.channel.status.StageStatus;
import dev.baton.config.Option;
import dev.baton.config.Settings;
import dev.baton.config.UsageException;
import dev.baton.config.Values;
import dev.baton.text.ExitStatus;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The wait command. It reads only the relay folder. */
public record WaitCommand(Settings settings, PrintWriter out, PrintWriter err, Clock clock) {
    /** A script may have started baton just before. */
    private static final Duration START_TIME = Duration.ofSeconds(10);

    public int run() throws IOException {
        GtidSet gtids = settings.last(Option.GTIDS, WaitCommand::gtids).orElse(null);
        if ((gtids != null) == settings.isOn(Option.CAUGHT_UP)) {
            throw new UsageException("Say what to wait for: either --gtids=SET or --caught-up.");
        }
        // By a clock that is a little ahead, the source may date an earlier commit so late.
        Instant goal = clock.now().plus(SourceClock.LEAST_DIFFERENCE);
        Duration limit = settings.waitLimit();
        Deadline deadline = new Deadline(clock, limit);

        while (true) {
            List<ChannelStatus> behind = new ArrayList<>();
            GtidSet missing = gtids == null ? GtidSet.EMPTY : gtids;
            for (ChannelFolder channel : awaitChannels(deadline)) {
                ChannelStatus status = channel.status();
                missing = missing.minus(status.visibleGtids());
                Instant complete = status.lag().completeUpTo();
                if (gtids != null || complete == null || complete.isBefore(goal)) {
                    behind.add(status);
                }
            }
            if (gtids == null ? behind.isEmpty() : missing.isEmpty()) {
                out.println(gtids == null ? "The target has caught up." : "The target has " + gtids + ".");
                return ExitStatus.DONE;
            }
            // Any channel may bring a GTID, while all must catch up.
            boolean stuck = gtids == null
                    ? behind.stream().anyMatch(WaitCommand::isStuck)
                    : behind.stream().allMatch(WaitCommand::isStuck);
            if (stuck || !deadline.pause()) {
                err.println("The target " + (gtids == null ? "has not caught up" : "lacks " + missing)
                        + (stuck ? "." : " after " + limit.toSeconds() + " s."));
                behind.forEach(
                        status -> err.println("Channel " + status.channel() + ": " + Printable.lines(why(status))));
                return ExitStatus.STOPPED;
            }
        }
    }

    private List<ChannelFolder> awaitChannels(Deadline deadline) throws IOException {
        // A missing option is not waited for.
        Channels.relayDir(settings);
        Deadline start = new Deadline(clock, START_TIME);
        while (true) {
            try {
                return ChannelFolder.all(settings, clock);
            } catch (UsageException notThere) {
                if (start.nanosLeft() <= 0 || !deadline.pause()) {
                    throw notThere;
                }
            }
        }
    }

    private static GtidSet gtids(String text) {
        GtidSet gtids = GtidSet.parse(text);
        if (gtids.isEmpty()) {
            throw Values.refuse(text, "a set with at least one GTID");
        }
        return gtids;
    }

    /** Whether only a repair can help. */
    private static boolean isStuck(ChannelStatus status) {
        return status.sql().state() == ChannelState.STOPPED
                || (status.io().state() == ChannelState.STOPPED
                        && status.backlog().next() == null);
    }

    private static String why(ChannelStatus status) {
        for (StageStatus stage : List.of(status.sql(), status.io())) {
            if (stage.state() != ChannelState.RUNNING) {
                return stage.describe();
            }
        }
        return "it is at " + status.sql().position() + ". " + status.sql().detail();
    }
}
