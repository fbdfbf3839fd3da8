package dev.baton.channel;

import dev.baton.applier.Applier;
import dev.baton.applier.Progress;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.SourceIdentity;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An applier that can be stopped before it has connected, and whose progress other threads can read. */
final class TargetLink implements AutoCloseable {
    private final ApplyPlan plan;
    private volatile @Nullable Applier applier;
    private volatile @Nullable Progress progress;

    /** Whose log the progress is in, until this run has committed. */
    private volatile @Nullable SourceIdentity resumedSource;

    private volatile boolean stopped;

    TargetLink(ApplyPlan plan) {
        this.plan = plan;
    }

    /** Returns the channel's checkpoint, if the target has one. */
    Optional<Applier.Resume> connect() {
        Applier connected = Applier.connect(plan.target(), plan.options());
        applier = connected;
        Optional<Applier.Resume> checkpoint = connected.resumePoint();
        if (checkpoint.isPresent()) {
            resumedSource = checkpoint.get().source();
            progress = new Progress(checkpoint.get().position(), 0, 0, 0);
        }
        return checkpoint;
    }

    void apply(EventLog log, Outcomes outcomes) {
        Applier connected = applier;
        if (connected != null && !stopped) {
            connected.run(log, committed -> {
                progress = committed;
                resumedSource = null;
            });
        }
        if (progress != null) {
            outcomes.applied(plan.options().channel(), progress);
        }
    }

    /** Null until the channel has a checkpoint. */
    @Nullable
    Progress progress() {
        return progress;
    }

    /** Whether the progress is known to be a place in this source's log. */
    boolean isOf(SourceIdentity source) {
        SourceIdentity resumed = resumedSource;
        return resumed == null || resumed.isSameServer(source);
    }

    void stop() {
        stopped = true;
        Applier connected = applier;
        if (connected != null) {
            connected.stop();
        }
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
