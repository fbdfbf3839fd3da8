package dev.baton.channel;

import dev.baton.applier.engine.pace.ApplyControls;
import dev.baton.applier.engine.pace.Until;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.channel.control.Controls;
import dev.baton.channel.control.Stage;
import dev.baton.io.relay.LogFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Applies binlog files. It has no relay folder, and so no status. */
public final class FilesJob implements Job {
    private final ApplyPlan plan;
    private final String channel;
    private final List<Path> files;
    private final TargetLink target;
    private final ApplierOptions.InDoubt inDoubt;
    private Controls known = Controls.NONE;

    public FilesJob(ApplyPlan plan, List<Path> files) {
        this.plan = plan;
        channel = plan.options().channel();
        this.files = List.copyOf(files);
        target = new TargetLink(plan);
        inDoubt = plan.options().inDoubt();
    }

    @Override
    public String channel() {
        return channel;
    }

    @Override
    public void run(StageOutcomes outcomes) throws InterruptedException {
        LogFiles log = new LogFiles(files);
        try (target) {
            AtomicBoolean isNew = new AtomicBoolean(target.connect().isEmpty());
            if (target.sharedControls().paused().contains(Stage.SQL)) {
                throw new StopException(
                        "The SQL stage of channel " + channel + " is paused.",
                        "Lift that with baton resume, on a relay folder of the channel.");
            }
            target.keepAt(
                    () -> {
                        CopyRunner.withoutSource(target.applier(), log, isNew.get());
                        if (target.applier().ownAnd(log, () -> obey(target.sharedControls()))) {
                            target.apply(log, inDoubt);
                        }
                    },
                    isNew::set);
            target.report(outcomes);
        }
    }

    /** The run has an end of its own, so it also ends at a stopping point that was set. */
    @Override
    public synchronized void obey(Controls shared) {
        known = known.merge(shared);
        ApplyControls set = known.applyControls(plan.dynamicOptions());
        List<Until> ends =
                Stream.concat(set.ends().stream(), set.holds().stream()).toList();
        target.applierControl().give(new ApplyControls(set.pace(), set.paused(), ends, List.of(), set.skips()));
    }

    @Override
    public void stop() {
        target.stop();
    }
}
