package dev.baton.channel;

import dev.baton.applier.error.StopException;
import dev.baton.applier.write.checkpoint.ChannelLock;
import dev.baton.applier.write.checkpoint.ChannelTakenOver;
import dev.baton.applier.write.checkpoint.ControlRow;
import dev.baton.channel.control.SharedControls;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a job that writes to the target under the channel's {@link ChannelLock}. As a standby it first waits for its turn, and
 * waits again whenever another baton has displaced it.
 */
public final class LockedJob implements Job {
    private static final Logger LOG = LoggerFactory.getLogger(LockedJob.class);

    private final ApplyPlan plan;
    private final boolean standby;
    private final ChannelLock.Chore chore;
    private final Supplier<Job> newJob;
    private volatile @Nullable ChannelLock lease;
    private volatile @Nullable Job job;
    private volatile boolean displaced;
    private volatile boolean stopped;

    /** @param relayDir null for a job that has none */
    public LockedJob(ApplyPlan plan, @Nullable Path relayDir, boolean standby, Supplier<Job> newJob) {
        chore = relayDir == null
                ? this::passOnControls
                : new ControlExchange(plan, relayDir.resolve(plan.options().channel()));
        this.plan = plan;
        this.standby = standby;
        this.newJob = newJob;
    }

    @Override
    public String channel() {
        return plan.options().channel();
    }

    @Override
    public void run(StageOutcomes outcomes) throws IOException, InterruptedException {
        do {
            displaced = false;
            try {
                ChannelLock current = ChannelLock.start(plan.target(), channel(), standby, chore);
                lease = current;
                if (standby) {
                    LOG.info("Channel {} stands by until no other baton runs it.", channel());
                }
                if (!stopped && current.awaitTurn()) {
                    runOnce(outcomes.except(this::givesWay));
                }
            } finally {
                giveUpLease();
            }
        } while (displaced && !stopped);
    }

    private void passOnControls(Connection connection) {
        Job current = job;
        try {
            if (current != null) {
                current.obey(new SharedControls(new ControlRow(connection, channel())).read());
            }
        } catch (SQLException | IOException | StopException e) {
            LOG.debug("The last controls stand", e);
        }
    }

    private void runOnce(StageOutcomes outcomes) throws IOException, InterruptedException {
        Job current = newJob.get();
        job = current;
        try {
            if (!stopped) {
                current.run(outcomes);
            }
        } catch (StopException e) {
            if (!givesWay(e)) {
                throw e;
            }
        } finally {
            job = null;
        }
    }

    /** Frees the lease for a successor. Returns whether the stop is thereby dealt with. */
    private boolean givesWay(StopException stop) {
        if (!ChannelTakenOver.explains(stop)) {
            return false;
        }
        giveUpLease();
        if (standby) {
            LOG.warn("Another baton has taken over channel {}.", channel());
            displaced = true;
            Optional.ofNullable(job).ifPresent(Job::stop);
        }
        return standby;
    }

    @Override
    public void tend() {
        Optional.ofNullable(job).ifPresent(Job::tend);
        renewLeaseIfResumed();
    }

    /** One that is no standby takes the channel back when it is told to resume. */
    private synchronized void renewLeaseIfResumed() {
        Job current = job;
        if (lease == null && !standby && current != null && current.isConnectedToTarget()) {
            lease = ChannelLock.start(plan.target(), channel(), false, chore);
        }
    }

    private synchronized void giveUpLease() {
        if (lease != null) {
            lease.close();
            lease = null;
        }
    }

    @Override
    public boolean standsBy() {
        return standby && job == null;
    }

    @Override
    public void stop() {
        stopped = true;
        Job current = job;
        if (current != null) {
            current.stop();
        } else {
            giveUpLease();
        }
    }
}
