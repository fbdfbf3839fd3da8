package dev.baton.channel;

import dev.baton.applier.Applier;
import dev.baton.applier.Progress;
import dev.baton.applier.binlog.EventLog;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An applier that can be stopped before it has connected, and whose progress other threads can read. */
final class TargetLink implements AutoCloseable {
    private final ApplyPlan plan;
    private volatile @Nullable Applier applier;
    private volatile @Nullable Progress progress;
    private volatile boolean stopped;

    TargetLink(ApplyPlan plan) {
        this.plan = plan;
    }

    /** Returns the channel's checkpoint, if the target has one. */
    Optional<Applier.Resume> connect() {
        Applier connected = Applier.connect(plan.target(), plan.options());
        applier = connected;
        return connected.resumePoint();
    }

    void apply(EventLog log, Outcomes outcomes) {
        Applier connected = applier;
        if (connected != null && !stopped) {
            connected.run(log, committed -> progress = committed);
        }
        if (progress != null) {
            outcomes.applied(plan.options().channel(), progress);
        }
    }

    /** Null until the applier has taken the channel over. */
    @Nullable
    Progress progress() {
        return progress;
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
