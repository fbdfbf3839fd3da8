package dev.baton.channel;

import java.util.concurrent.atomic.AtomicBoolean;
import dev.baton.applier.options.ApplierOptions;
import dev.baton.relay.LogFiles;
import java.nio.file.Path;
import java.util.List;

/** Applies binlog files. It has no relay folder, and so no status. */
public final class FilesJob implements Job {
    private final String channel;
    private final List<Path> files;
    private final TargetLink target;
    private final ApplierOptions.InDoubt inDoubt;

    public FilesJob(ApplyPlan plan, List<Path> files) {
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
    public void run(Outcomes outcomes) throws InterruptedException {
        LogFiles log = new LogFiles(files);
        try (target) {
            AtomicBoolean isNew = new AtomicBoolean(target.connect().isEmpty());
            target.keepAt(
                    () -> {
                        Copying.withoutSource(target.applier(), log, isNew.get());
                        target.apply(log, inDoubt);
                    },
                    isNew::set);
            target.report(outcomes);
        }
    }

    @Override
    public void stop() {
        target.stop();
    }
}
