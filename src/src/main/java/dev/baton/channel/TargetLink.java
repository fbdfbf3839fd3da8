package dev.baton.channel;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.Applier;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.engine.pace.Activity;
import dev.baton.applier.engine.pace.ApplierControl;
import dev.baton.applier.merge.Shards;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.EventFilter;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.write.AppliedCounts;
import dev.baton.applier.write.Progress;
import dev.baton.applier.write.checkpoint.ControlRow;
import dev.baton.applier.write.checkpoint.Reconnected;
import dev.baton.channel.control.Controls;
import dev.baton.channel.control.SharedControls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A channel's appliers, one after another. It can be steered and stopped before, between and during them. */
final class TargetLink implements AutoCloseable {
    private final ApplyPlan plan;
    private final ApplierControl applierControl = new ApplierControl();
    private final AppliedCounts appliedCounts = new AppliedCounts();
    private volatile @Nullable Applier applier;
    private volatile boolean stopped;
    private Consumer<Shards> onConnect = shards -> {};

    TargetLink(ApplyPlan plan) {
        this.plan = plan;
        applierControl.give(Controls.NONE.applyControls(plan.dynamicOptions()));
    }

    /** Returns the channel's checkpoint, if the target has one. */
    Optional<Applier.Resume> connect() {
        Applier connected = Applier.connect(plan.target(), plan.options(), applierControl, appliedCounts);
        applier = connected;
        onConnect.accept(connected.shards());
        return connected.resumePoint();
    }

    /** Applies the log on the present connection. */
    void apply(EventLog log, ApplierOptions.InDoubt inDoubt) {
        Applier connected = applier;
        if (connected != null && !stopped) {
            connected.runThrough(EventFilter.OPEN, applierControl, log, inDoubt);
        }
    }

    /**
     * Does the work, and starts it anew whenever the connection to the target has been lost.
     *
     * @param readAgain is told whether the channel is new there, before each new start
     */
    void keepAt(StageRunner.Work work, Consumer<Boolean> readAgain) throws InterruptedException {
        Applier connected = applier();
        StageRunner.Work next = work;
        while (true) {
            try {
                next.run();
                return;
            } catch (Reconnected e) {
                next = () -> {
                    if (connected.reconnect(() -> {
                        onConnect.accept(connected.shards());
                        readAgain.accept(connected.resumePoint().isEmpty());
                    })) {
                        work.run();
                    }
                };
            }
        }
    }

    /** What commands have left on the target. */
    Controls sharedControls() {
        try (Connection connection = applier().channelTarget().target().pool().getConnection()) {
            return new SharedControls(new ControlRow(connection, plan.options().channel())).read();
        } catch (SQLException e) {
            throw TargetErrors.stop("Reading the channel's pauses, skips and settings", e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void report(StageOutcomes outcomes) {
        Progress progress = appliedCounts.progress();
        if (progress != null) {
            Activity last = applierControl.activity();
            outcomes.applied(
                    plan.options().channel(), progress, last.kind() == Activity.Kind.ENDED ? last.until() : null);
        }
    }

    /** For after {@link #connect}. */
    Applier applier() {
        return requireNonNull(applier);
    }

    void onConnect(Consumer<Shards> action) {
        onConnect = action;
    }

    /** Null unless it is connected. */
    @Nullable
    Shards shards() {
        Applier connected = applier;
        return connected == null ? null : connected.shards();
    }

    ApplierControl applierControl() {
        return applierControl;
    }

    AppliedCounts appliedCounts() {
        return appliedCounts;
    }

    /** Ends the present applier's run. */
    void interrupt() {
        Applier connected = applier;
        if (connected != null) {
            connected.stop();
        }
    }

    void stop() {
        stopped = true;
        interrupt();
    }

    @Override
    public void close() {
        Applier connected = applier;
        applier = null;
        if (connected != null) {
            connected.close();
        }
    }
}
