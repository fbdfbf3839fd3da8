package dev.baton.channel;

import dev.baton.applier.binlog.files.LogFiles;
import dev.baton.applier.engine.pace.ApplyControls;
import dev.baton.applier.engine.pace.Until;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.history.SourceCatalog;
import dev.baton.channel.control.Controls;
import dev.baton.channel.control.DynamicOptions;
import dev.baton.channel.control.SharedControls;
import dev.baton.channel.control.Stage;
import dev.baton.channel.status.ChannelState;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Applies binlog files. It has no relay folder, and so no status. */
final class FilesJob implements Job {
    private final Channel channel;
    private final ApplyPlan plan;
    private final TargetLink target;
    private Controls known = Controls.NONE;

    FilesJob(Channel channel) {
        this.channel = channel;
        plan = Objects.requireNonNull(channel.plan.apply());
        target = new TargetLink(plan, SourceCatalog.NONE, shards -> {}, channel.clock);
    }

    @Override
    public void run() throws InterruptedException {
        LogFiles log = new LogFiles(channel.plan.files());
        try (target) {
            AtomicBoolean isNew =
                    new AtomicBoolean(target.connect(DynamicOptions.NONE).isEmpty());
            if (target.sharedControls().paused().contains(Stage.SQL)) {
                throw new StopException(
                        "The SQL stage of channel " + channel.plan.name() + " is paused.",
                        "Lift that with baton resume, on a relay folder of the channel.");
            }
            target.runReconnecting(
                    () -> {
                        CopyRunner.withoutSource(target.applier(), log, isNew.get());
                        if (target.applier().ownAnd(log, () -> obey(target.sharedControls())) && !channel.isLeaving()) {
                            target.apply(log);
                        }
                    },
                    isNew::set);
            target.report(channel.outcomes);
        }
    }

    /** Follows the commands that reach the target while the files are applied. */
    @Override
    public void useTarget(Connection connection) {
        try {
            obey(new SharedControls(connection, channel.plan.name()).read());
        } catch (SQLException | IOException | StopException e) {
            LoggerFactory.getLogger(FilesJob.class).debug("The last controls still hold", e);
        }
    }

    /** The run has an end of its own, so it also ends at a stopping point that was set. */
    private synchronized void obey(Controls shared) {
        known = known.merge(shared);
        ApplyControls set = known.applyControls(plan.dynamicOptions());
        List<Until> ends =
                Stream.concat(set.ends().stream(), set.holds().stream()).toList();
        target.control.give(new ApplyControls(set.pace(), set.paused(), ends, List.of(), set.skips()));
    }

    @Override
    public void end() {
        target.interrupt();
    }

    @Override
    public ChannelState state() {
        return TargetLink.stateOf(target.control.activity());
    }
}
