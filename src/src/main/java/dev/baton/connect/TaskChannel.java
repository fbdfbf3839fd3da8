package dev.baton.connect;

import dev.baton.admin.remote.CommandReceiver;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.support.Clock;
import dev.baton.channel.ApplyPlan;
import dev.baton.channel.Channel;
import dev.baton.channel.ChannelPlan;
import dev.baton.channel.StageOutcomes;
import dev.baton.channel.StartGroup;
import dev.baton.channel.control.Stage;
import dev.baton.channel.setup.ChannelPlans;
import dev.baton.channel.status.ChannelState;
import dev.baton.config.UsageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One of a task's channels, which ends when the connector is paused and starts anew when it is resumed. */
final class TaskChannel {
    private static final Logger LOG = LoggerFactory.getLogger(TaskChannel.class);

    private final WorkerFolder folder;
    private final ChannelPlan plan;
    private final Consumer<String> onStop;
    private final Clock clock;
    private volatile @Nullable Channel channel;

    /** @param onStop is given the message of each stop */
    TaskChannel(ChannelPlan planned, WorkerFolder folder, ChannelPlans planner, Consumer<String> onStop, Clock clock) {
        this.onStop = onStop;
        this.clock = clock;
        this.folder = folder;
        ApplyPlan apply = Objects.requireNonNull(planned.apply());
        // On the channel's own thread, so that a wrong rule or a slow source holds up no other.
        plan = planned.in(folder.relayDir(), () -> {
            planner.requireRulesMatch(Set.of(planned.name()));
            try {
                folder.prepare(apply);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    ChannelPlan plan() {
        return plan;
    }

    ServerAddress target() {
        return Objects.requireNonNull(plan.apply()).target();
    }

    ChannelState state() {
        Channel current = channel;
        return current == null
                ? ChannelState.ENDED
                : current.failure() != null ? ChannelState.STOPPED : current.state();
    }

    /** False until the channel has a status here, and while another baton runs it. */
    boolean hasTurn() {
        return channel != null
                && state() != ChannelState.STANDING_BY
                && (state() != ChannelState.STARTING
                        || Stage.SQL.hasRunIn(folder.relayDir().resolve(plan.name())));
    }

    void awaitEnd() {
        Channel current = channel;
        if (current != null) {
            current.ended().exceptionally(reported -> null).join();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The action cannot fail.
    void start(StartGroup group) {
        StageOutcomes outcomes = new StageOutcomes(
                line -> LOG.info("{}", line),
                stop -> onStop.accept(CommandReceiver.viaTarget(stop.message(), plan)),
                "Then restart the task.",
                "Or restart the task, which also clears its failure.",
                clock);
        Channel started = Channel.start(plan.inGroup(group), outcomes, clock);
        channel = started;
        started.ended().whenComplete((nothing, failure) -> {
            if (started.failure() instanceof UsageException e) {
                onStop.accept("Channel " + plan.name() + " cannot start: " + e.getMessage());
            }
        });
    }

    /** Never blocks. */
    void end() {
        Channel current = channel;
        if (current != null) {
            current.end();
        }
    }

    /** For when it has ended for good. */
    void releaseFolder() {
        try {
            folder.close();
        } catch (IOException e) {
            LOG.warn("Cannot release the relay folder of channel {}: {}", plan.name(), e.toString());
        }
    }
}
