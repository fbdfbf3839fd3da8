package dev.baton.copy.source;

import dev.baton.applier.binlog.ReopenException;
import dev.baton.applier.engine.pace.ApplierControl;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Deadline;
import dev.baton.copy.scan.LiveSource;
import dev.baton.copy.scan.ProgressLog;
import dev.baton.copy.target.Refusals;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A channel's first copy, or that of the tables which a wider filter adds. Any thread may watch or stop it. */
public final class Copier {
    private static final Logger LOG = LoggerFactory.getLogger(Copier.class);
    private static final Duration BETWEEN_TRIES = Duration.ofSeconds(1);

    final CopyOptions options;
    final CopyMeter meter;
    final CopyControl control;
    final CopyThrottle throttle;
    private final String channel;
    private final ServerAddress address;
    private final Set<String> omissions = new LinkedHashSet<>();
    private volatile boolean finished;

    public Copier(
            String channel,
            ServerAddress source,
            CopyOptions options,
            Supplier<CopyLimits> limits,
            ApplierControl applier,
            Clock clock) {
        this.channel = channel;
        this.address = source;
        this.options = options;
        control = new CopyControl(applier, clock);
        throttle = new CopyThrottle(limits, clock, control::sleep);
        meter = new CopyMeter(clock, throttle::whyWaiting);
    }

    /**
     * Returns whether the copy is finished, which it is not only if it was told to stop.
     *
     * @param retryTime how long transient errors of either server may keep it from any progress
     */
    public boolean run(CopyContext context, Duration retryTime) throws IOException, InterruptedException {
        Deadline deadline = new Deadline(control.clock, retryTime);
        long rowsAtFailure = -1;
        String logged = "";
        finished = false;
        try {
            for (StopException failure = tryOnce(context); failure != null; failure = tryOnce(context)) {
                long rows = meter.status().rows();
                deadline = rows > rowsAtFailure ? new Deadline(control.clock, retryTime) : deadline;
                rowsAtFailure = Math.max(rows, rowsAtFailure);
                if (!Refusals.isTransient(failure) || deadline.nanosLeft() < 0) {
                    throw failure;
                }
                if (!failure.summary().equals(logged)) {
                    logged = failure.summary();
                    LOG.warn("Channel {} will go on with its copy: {}", channel, logged);
                }
                control.sleep(BETWEEN_TRIES);
            }
        } catch (CancellationException e) {
            return false;
        }
        LOG.info("Channel {} has finished its copy: {}", channel, status().total());
        finished = true;
        return true;
    }

    private @Nullable StopException tryOnce(CopyContext context) throws IOException, InterruptedException {
        try (ProgressLog progress = new ProgressLog("Channel " + channel);
                LiveSource source = new LiveSource(address);
                SnapshotLoop loop = new SnapshotLoop(this, context, source, progress)) {
            loop.run();
            return null;
        } catch (SQLException e) {
            return TargetErrors.stop("The copy", e);
        } catch (StopException e) {
            return e;
        } catch (ReopenException e) {
            return new StopException(
                            "The relay log keeps being fetched anew during the copy.",
                            "Check the disk of the relay folder.")
                    .causedBy(e);
        } finally {
            context.target().writerConnections().rollback();
        }
    }

    void omit(String what) {
        if (omissions.add(what)) {
            LOG.warn("Channel {} does not copy {}.", channel, what);
        }
    }

    public CopyStatus status() {
        return meter.status();
    }

    /** What it has left out though no filter names it, each with the reason. For after {@link #run}. */
    public List<String> omissions() {
        return List.copyOf(omissions);
    }

    public boolean isFinished() {
        return finished;
    }

    public boolean isPaused() {
        return control.isWaiting();
    }

    public void stop() {
        control.stop();
    }

    public boolean isStopped() {
        return control.isStopped();
    }
}
