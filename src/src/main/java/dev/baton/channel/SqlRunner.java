package dev.baton.channel;

import dev.baton.applier.Applier;
import dev.baton.applier.Progress;
import dev.baton.applier.binlog.EventLog;
import dev.baton.relay.RelayLog;
import java.io.IOException;
import java.util.Optional;

/** Runs a channel's SQL stage, and purges the relay log behind it. */
final class SqlRunner extends StageRunner {
    private final ApplyPlan plan;
    private final TargetLink target;
    private volatile boolean applying;

    SqlRunner(ApplyPlan plan, RelayLog relay) throws IOException {
        super(Stage.SQL, relay);
        this.plan = plan;
        target = new TargetLink(plan);
        status.set(StatusField.TARGET_HOST, plan.target().host());
        status.set(StatusField.TARGET_PORT, plan.target().port());
    }

    /** Returns the channel's checkpoint, if the target has one. */
    Optional<Applier.Resume> connect() {
        return target.connect();
    }

    void apply(EventLog log, Outcomes outcomes) {
        applying = true;
        target.apply(log, outcomes);
    }

    @Override
    void observe() {
        status.setRunning(applying ? StatusFile.YES : StatusFile.CONNECTING);
        Progress progress = target.progress();
        if (progress != null) {
            status.setPosition(progress.committed());
            // A checkpoint that this run has not built on could be another source's, which says nothing of this log.
            if (plan.purgesRelayLog() && applying && target.isOf(relay.source())) {
                relay.purgeBefore(progress.committed());
            }
        }
    }

    @Override
    void stop() {
        target.stop();
    }

    @Override
    void release() {
        target.close();
    }
}
