package dev.baton.io.source;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Threads;
import dev.baton.io.relay.RelayLog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks one server what it leaves out of its log while that is fetched, since the stream cannot show it. */
final class LoggingWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LoggingWatch.class);
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private final SourceConnector sourceConnector;
    private final SourceGuard guard;
    private final Path folder;
    private final Clock clock;
    private final String uuid;
    private final long replicaId;
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile SourceLogging latest;
    private volatile @Nullable StopException refusal;
    private volatile long askedNanos;
    private @Nullable SourceLogging noted;

    /** Judged once the relay log has reached it. Until then, purged transactions may still be on their way. */
    private Position awaited;

    /** Makes the first check, on the connection that is to fetch. */
    LoggingWatch(ServerAddress address, Source source, long replicaId, SourceGuard guard, RelayLog relay)
            throws IOException {
        sourceConnector = new SourceConnector(address);
        this.guard = guard;
        folder = relay.folder();
        clock = relay.clock();
        askedNanos = clock.nanos();
        this.replicaId = replicaId;
        uuid = source.identity().uuid();
        latest = ask(source, true);
        awaited = latest.end();
    }

    SourceLogging latest() {
        return latest;
    }

    void start() {
        Threads.startDaemon(folder.getFileName() + "-logging", this::poll);
    }

    private SourceLogging ask(Source source, boolean connecting) throws IOException {
        SourceLogging logging = SourceLogging.read(source.connection(), source.version());
        guard.check(logging, source.connection(), connecting);
        return logging;
    }

    private void poll() {
        Source source = null;
        try {
            while (refusal == null && !closed.await(INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
                source = pollOnce(source);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            sourceConnector.close();
        }
    }

    /** Returns the connection, if it is of further use. */
    private @Nullable Source pollOnce(@Nullable Source open) {
        Source source = open;
        try {
            source = open == null ? sourceConnector.connect(replicaId) : open;
            if (source.identity().uuid().equals(uuid)) {
                latest = ask(source, false);
                askedNanos = clock.nanos();
                return source;
            }
        } catch (IOException | StopException e) {
            if (source != null && e instanceof StopException stop) {
                refusal = stop;
            }
            LOG.debug("Asking {} what it logs failed", sourceConnector.address, e);
        }
        sourceConnector.close();
        return null;
    }

    /** Whether it has had no answer for so long that only a new connection of the stream can bring one. */
    boolean isOutdated() {
        return clock.nanos() - askedNanos
                > sourceConnector.address.netTimeout().plus(INTERVAL).toNanos();
    }

    /** For the fetching thread. */
    void requireComplete(Position received) {
        StopException stop = refusal;
        if (stop != null) {
            throw stop;
        }
        SourceLogging now = latest;
        if (noted == null || LoggingFile.differ(noted, now)) {
            noted = LoggingFile.write(folder, now) ? now : null;
        }
        if (received.reaches(awaited.file(), awaited.offset())) {
            GtidSet missing = awaited.gtids().minus(received.gtids());
            if (!missing.isEmpty()) {
                throw notInLog(missing);
            }
            awaited = now.end();
        }
    }

    static StopException notInLog(GtidSet missing) {
        return new StopException(
                ErrorNumber.SOURCE_CANNOT_SEND_LOG,
                "The source has executed " + missing + ", which its binlog lacks. They were purged, or it got"
                        + " them as a replica with log_replica_updates=OFF, or with a dump that sets gtid_purged.",
                "Use a source that has logged them, or load the target afresh as a new channel with --start=copy."
                        + " If the target has their changes, name them in --start=gtids:SET.");
    }

    @Override
    public void close() {
        closed.countDown();
        sourceConnector.disable();
    }
}
