package dev.baton.channel;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.engine.SqlStage;
import dev.baton.applier.engine.pace.Activity;
import dev.baton.applier.engine.pace.ApplierControl;
import dev.baton.applier.merge.Shards;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.EventFilter;
import dev.baton.applier.plan.history.SourceCatalog;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.AppliedCounts;
import dev.baton.applier.write.Progress;
import dev.baton.applier.write.checkpoint.Reconnected;
import dev.baton.channel.control.Controls;
import dev.baton.channel.control.DynamicOptions;
import dev.baton.channel.control.SharedControls;
import dev.baton.channel.status.ChannelState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A channel's appliers, one after another. Its controls and counts outlast each of them. */
final class TargetLink implements AutoCloseable {
    final ApplierControl control;
    final AppliedCounts counts = new AppliedCounts();

    private final ApplyPlan plan;
    private final Consumer<Shards> onConnect;
    private volatile @Nullable SqlStage applier;
    private ApplierOptions.InDoubt inDoubt;
    private final SourceCatalog catalog;

    TargetLink(ApplyPlan plan, SourceCatalog catalog, Consumer<Shards> onConnect, Clock clock) {
        control = new ApplierControl(clock);
        this.catalog = catalog;
        this.onConnect = onConnect;
        this.plan = plan;
        inDoubt = plan.options().inDoubt();
        control.give(Controls.NONE.applyControls(plan.dynamicOptions()));
    }

    /** Returns the channel's checkpoint, if the target has one. */
    Optional<SqlStage.Resume> connect(DynamicOptions set) {
        SqlStage connected = SqlStage.connect(plan.target(), set.over(plan.options()), control, counts);
        connected.useCatalog(catalog);
        applier = connected;
        onConnect.accept(connected.shards());
        return connected.resumePoint();
    }

    /** Applies the log on the present connection. */
    void apply(EventLog log) {
        applier().runThrough(EventFilter.OPEN, control, log, inDoubt);
    }

    /** The operator's answer. It lapses once a new connection finds the channel elsewhere than where it was given. */
    ApplierOptions.InDoubt inDoubt() {
        return inDoubt;
    }

    void answer(Controls resumed) {
        inDoubt = resumed.answer();
    }

    static ChannelState stateOf(Activity activity) {
        return switch (activity.kind()) {
            case APPLYING, IDLE, DELAYED, THROTTLED, STALLED, ENDED -> ChannelState.RUNNING;
            case RETRYING -> ChannelState.RETRYING;
            case PAUSED -> ChannelState.PAUSED;
            case HELD -> ChannelState.HELD;
        };
    }

    /**
     * Does the work, and starts it anew whenever the connection to the target has been lost.
     *
     * @param readAgain is told whether the channel is new there, before each new start
     */
    void runReconnecting(StageRunner.Work work, Consumer<Boolean> readAgain) throws InterruptedException {
        SqlStage connected = applier();
        StageRunner.Work next = work;
        while (true) {
            try {
                next.run();
                return;
            } catch (Reconnected e) {
                next = () -> {
                    if (connected.reconnect(() -> {
                        onConnect.accept(connected.shards());
                        inDoubt = connected.hasAnswerLapsed() ? ApplierOptions.InDoubt.STOP : inDoubt;
                        readAgain.accept(connected.resumePoint().isEmpty());
                    })) {
                        work.run();
                    }
                };
            }
        }
    }

    /** What commands have left on the target. Stops if the channel has been cut over. */
    Controls sharedControls() {
        try (Connection connection = applier().channelTarget().target().pool().getConnection()) {
            Controls shared = new SharedControls(connection, plan.options().channel()).read();
            CutoverWatch.refuseAfterCutover(shared);
            return shared;
        } catch (SQLException e) {
            throw TargetErrors.stop("Reading the channel's pauses, skips and settings", e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void report(StageOutcomes outcomes) {
        Progress progress = counts.progress();
        if (progress != null) {
            Activity last = control.activity();
            outcomes.applied(
                    plan.options().channel(), progress, last.kind() == Activity.Kind.ENDED ? last.until() : null);
        }
    }

    /** For after {@link #connect}. */
    SqlStage applier() {
        return requireNonNull(applier);
    }

    /** Null unless it is connected. */
    @Nullable
    Shards shards() {
        SqlStage connected = applier;
        return connected == null ? null : connected.shards();
    }

    /** Ends the present applier's run. */
    void interrupt() {
        SqlStage connected = applier;
        if (connected != null) {
            connected.stop();
        }
    }

    @Override
    public void close() {
        SqlStage connected = applier;
        applier = null;
        if (connected != null) {
            connected.close();
        }
    }
}
