package dev.baton.tools.cutover;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.Position;
import dev.baton.applier.error.StopException;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Deadline;
import dev.baton.applier.support.Printable;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.channel.ApplyPlan;
import dev.baton.channel.Channel;
import dev.baton.channel.ChannelPlan;
import dev.baton.channel.StageOutcomes;
import dev.baton.channel.StartGroup;
import dev.baton.channel.control.Stage;
import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.channel.status.StageStatus;
import dev.baton.copy.scan.SourcePosition;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Waits until the target has all of each source's log. It runs the channels that no other baton runs, until it is closed. */
final class LastTransactions implements AutoCloseable {
    private final Map<CutoverChannel, Channel> started = new HashMap<>();
    private final StageOutcomes outcomes;
    private final Duration noProgressLimit;
    private final Clock clock;

    LastTransactions(StageOutcomes outcomes, Duration noProgressLimit, Clock clock) {
        this.outcomes = outcomes;
        this.noProgressLimit = noProgressLimit;
        this.clock = clock;
    }

    void await(Map<CutoverChannel, SourcePosition> ends) throws SQLException, IOException {
        Map<CutoverChannel, Position> seen = new HashMap<>();
        Deadline deadline = new Deadline(clock, noProgressLimit);
        while (true) {
            Map<CutoverChannel, String> behind = new LinkedHashMap<>();
            for (Map.Entry<CutoverChannel, SourcePosition> end : ends.entrySet()) {
                CutoverChannel channel = end.getKey();
                // Looked at first, so that a channel which ends with its last commit does not count as failed.
                boolean stopped = isStopped(channel);
                Checkpoint checkpoint = requireNonNull(channel.checkpoint());
                if (!checkpoint.position().equals(seen.put(channel, checkpoint.position()))) {
                    deadline = new Deadline(clock, noProgressLimit);
                }
                String lack = lack(channel, checkpoint, end.getValue());
                if (lack != null && stopped) {
                    throw failure(Map.of(channel, lack));
                } else if (lack != null) {
                    behind.put(channel, lack);
                }
            }
            if (behind.isEmpty()) {
                return;
            }
            startWhereNoneRuns(behind.keySet());
            if (!deadline.pause()) {
                throw failure(behind);
            }
        }
    }

    /** Null if the target is complete. */
    private @Nullable String lack(CutoverChannel channel, Checkpoint checkpoint, SourcePosition end)
            throws SQLException, IOException {
        if (checkpoint.intent() != null || !(channel.reaches(checkpoint.position(), end) || hasRead(channel, end))) {
            return "is at " + checkpoint.position() + ", and its source at " + end;
        }
        return channel.hasDeferred() ? "has deferred transactions, which wait for other shards" : null;
    }

    /** The checkpoint stays behind another baton's bookkeeping in the source's log. The status does not. */
    private boolean hasRead(CutoverChannel channel, SourcePosition end) throws IOException {
        ChannelStatus status = channel.liveStatus(clock);
        return status != null
                && status.sql().state() == ChannelState.RUNNING
                && channel.reaches(status.sql().position(), end);
    }

    private boolean isStopped(CutoverChannel channel) throws IOException {
        Channel own = started.get(channel);
        if (own != null) {
            return own.ended().isDone() || own.state() == ChannelState.STOPPED;
        }
        ChannelStatus status = channel.liveStatus(clock);
        return status != null && status.sql().state() == ChannelState.STOPPED;
    }

    private StopException failure(Map<CutoverChannel, String> behind) throws IOException {
        StringJoiner text = new StringJoiner("\n  ").add("The target is not complete.");
        for (Map.Entry<CutoverChannel, String> each : behind.entrySet()) {
            text.add("Channel " + each.getKey() + " " + each.getValue() + ".");
            ChannelStatus status = each.getKey().liveStatus(clock);
            if (status != null) {
                for (StageStatus stage : List.of(status.sql(), status.io())) {
                    String state = stage.state() == ChannelState.RUNNING ? stage.detail() : stage.describe();
                    text.add("  " + Printable.lines(state));
                }
            }
        }
        return new StopException(text.toString(), "Remove the cause, or raise --wait. Then run the same command.");
    }

    private void startWhereNoneRuns(Set<CutoverChannel> behind) throws SQLException, IOException {
        List<CutoverChannel> idle = new ArrayList<>();
        for (CutoverChannel channel : behind) {
            // Half a channel may run here: a baton apply that lacks its fetch, or the reverse.
            boolean lacksStage =
                    channel.runsInFolder(Stage.SQL) ? !channel.runsInFolder(Stage.IO) : !channel.isApplied();
            if (lacksStage && !started.containsKey(channel)) {
                idle.add(channel);
            }
        }
        StartGroup group =
                new StartGroup(idle.stream().map(each -> each.plan.name()).collect(Collectors.toSet()), clock);
        for (CutoverChannel channel : idle) {
            started.put(channel, Channel.start(missingStages(channel, group), outcomes, clock));
        }
    }

    private static ChannelPlan missingStages(CutoverChannel channel, StartGroup group) throws IOException {
        ChannelPlan plan = channel.plan;
        ApplyPlan given = channel.apply;
        ApplyPlan apply = new ApplyPlan(
                given.target(),
                given.options(),
                given.purgesRelayLog(),
                given.dynamicOptions(),
                false,
                given.heartbeatTable());
        boolean applies = !channel.runsInFolder(Stage.SQL);
        return new ChannelPlan(
                plan.name(),
                plan.relayDir(),
                plan.files(),
                applies && channel.runsInFolder(Stage.IO) ? null : plan.fetch(),
                applies ? apply : null,
                plan.untilCaughtUp(),
                group,
                plan.check());
    }

    /** A channel's failure has been reported by then. */
    @Override
    public void close() {
        started.values().forEach(Channel::end);
        started.values()
                .forEach(channel ->
                        channel.ended().handle((nothing, failure) -> true).join());
    }
}
