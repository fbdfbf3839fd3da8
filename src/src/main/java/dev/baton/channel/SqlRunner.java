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
        target.apply(log, outcomes);
    }

    @Override
    void observe() {
        Progress progress = target.progress();
        if (progress != null) {
            status.setRunning(StatusFile.YES);
            status.setPosition(progress.committed());
            if (plan.purgesRelayLog()) {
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
