package dev.baton.copy.source;

import dev.baton.applier.binlog.ReopenException;
import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.CopiedShards;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.copy.target.CopyScope;
import dev.baton.copy.target.RowOwnership;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A channel's first copy, or that of the tables which a wider filter adds. Any thread may watch or stop it. */
public final class Copier {
    private static final Logger LOG = LoggerFactory.getLogger(Copier.class);
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private final String channel;
    private final ServerAddress address;
    private final CopyOptions options;
    private final CopyMeter meter;
    private final Cancellation cancellation = new Cancellation();
    private final Set<String> omissions = new LinkedHashSet<>();

    public Copier(String channel, ServerAddress source, CopyOptions options) {
        this.channel = channel;
        this.address = source;
        this.options = options;
        meter = new CopyMeter(channel);
    }

    /** Stops a new channel before it has a position, if it cannot see all tables, or the target has rows where the copy would go. */
    public void check(ChannelTarget channelTarget) {
        try (LiveSource source = new LiveSource(address)) {
            CopyScope scope = CopyScope.ofNewChannel(channelTarget);
            HiddenObjects.refuseHiddenTables(
                    source, scope, channelTarget.options().filters());
            new RowOwnership(channelTarget).refuseForeignRows(new SourceObjects(source, scope).newTables());
        } catch (SQLException e) {
            throw TargetErrors.stop("Looking for rows in the tables to copy", e);
        }
    }

    /**
     * Returns whether the copy is whole, which it is not only if it was told to stop.
     *
     * @param noProgressLimit how long passing errors of either server may keep it from any progress
     */
    public boolean run(CopyHost host, Duration noProgressLimit) throws IOException, InterruptedException {
        long deadline = 0;
        long rowsAtFailure = -1;
        String told = "";
        try {
            while (true) {
                StopException failure = attempt(host);
                if (failure == null) {
                    return true;
                }
                long rows = meter.status().rows();
                deadline = rows > rowsAtFailure ? System.nanoTime() + noProgressLimit.toNanos() : deadline;
                rowsAtFailure = Math.max(rows, rowsAtFailure);
                boolean passing = CopiedShards.isWait(failure)
                        || failure.getCause() instanceof ReopenException
                        || (failure.getCause() instanceof SQLException e && TargetErrors.isTransient(e));
                if (!passing || System.nanoTime() > deadline) {
                    throw failure;
                }
                if (!failure.summary().equals(told)) {
                    told = failure.summary();
                    LOG.warn("Channel {} will go on with its copy: {}", channel, told);
                }
                cancellation.pause(PAUSE);
            }
        } catch (CancellationException e) {
            return false;
        }
    }

    private @Nullable StopException attempt(CopyHost host) throws IOException, InterruptedException {
        try (LiveSource source = new LiveSource(address);
                SnapshotLoop rounds = new SnapshotLoop(
                        host, source, new SnapshotLoop.Shared(options, meter, cancellation, this::omit))) {
            rounds.run();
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
            host.channelTarget().writerConnections().rollback();
        }
    }

    private void omit(String what) {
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

    public void stop() {
        cancellation.request();
    }
}
