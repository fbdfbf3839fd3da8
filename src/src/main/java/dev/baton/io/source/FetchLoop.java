package dev.baton.io.source;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.Boundary;
import dev.baton.applier.binlog.Position;
import dev.baton.io.relay.RelayLog;
import dev.baton.io.relay.RelayWriter;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gets the source's log into a relay log, over one connection at a time. It knows where each has to start. */
final class FetchLoop {
    private static final Logger LOG = LoggerFactory.getLogger(FetchLoop.class);
    private static final Duration PURGE_POLL = Duration.ofMillis(100);
    private static final Duration FOLDER_CHECK = Duration.ofMillis(200);

    private final SourceConnector sourceConnector;
    private final RelayLog relay;
    private final RelayWriter writer;
    private final FetchOptions options;
    private final BooleanSupplier stopped;

    /** Set until the relay log has been started afresh there. */
    private @Nullable Start pending;

    private boolean refetching;
    private @Nullable Position goal;
    private @Nullable LoggingWatch watch;
    private volatile Instant heard = Instant.EPOCH;
    private volatile Duration clockDifference = Duration.ZERO;
    private boolean warnedOfSpace;
    private long checkedNanos;

    FetchLoop(
            SourceConnector sourceConnector,
            RelayLog relay,
            RelayWriter writer,
            FetchOptions options,
            BooleanSupplier stopped) {
        this.sourceConnector = sourceConnector;
        this.relay = relay;
        this.writer = writer;
        this.options = options;
        this.stopped = stopped;
    }

    /** @param start counts only if the relay log is new, or it is a checkpoint that the relay log does not hold */
    void startAt(@Nullable Start start) {
        boolean afresh = start instanceof Start.After after ? !serves(after.checkpoint()) : !relay.isStarted();
        pending = afresh ? start : null;
    }

    /** An IO stage that ends when it has caught up will not be there when the SQL stage meets damage. */
    private boolean serves(Position checkpoint) {
        return relay.holds(checkpoint) && (!options.untilCaughtUp() || relay.isSoundFrom(checkpoint));
    }

    /** Whether the SQL stage can work with the relay log as it is. */
    boolean isUsable() {
        return pending == null || (pending instanceof Start.After after && relay.canCatchUpWith(after.checkpoint()));
    }

    /** What fetching is to repair, if anything. */
    @Nullable
    String damage() {
        return refetching ? "the SQL stage cannot read what follows its checkpoint" : writer.damage();
    }

    DumpSession connect() throws IOException {
        writer.repair();
        if (!(pending instanceof Start.After)) {
            writer.requireReadable();
        }
        if (pending == null && !writer.isStarted()) {
            throw Fetcher.startMissing(relay);
        }
        if (writer.wanted() == null) {
            writer.disk().requireRoom();
        }
        long replicaId = options.serverId() != 0 ? options.serverId() : writer.replicaId();
        Source source = sourceConnector.connect(replicaId);
        clockDifference = Duration.ofMillis(
                relay.clock().now().toEpochMilli() - source.time().toEpochMilli());
        LoggingWatch fresh = new LoggingWatch(sourceConnector.address, source, replicaId, options.guard(), relay);
        if (pending instanceof Start.Earliest) {
            fresh.latest().requireWholeLog(source.connection());
        }
        DumpSession session = pending == null ? resume(source, replicaId) : begin(source, replicaId, pending);
        fresh.requireComplete(writer.received().position());
        stopWatching();
        watch = fresh;
        fresh.start();
        heard = relay.clock().now();
        goal = goal == null ? session.sourceEnd : goal;
        LOG.info(
                "Fetching from {} at {}",
                sourceConnector.address,
                writer.received().position());
        return session;
    }

    /** When the source last sent anything. For any thread. */
    Instant heard() {
        return heard;
    }

    /** This machine's clock minus the source's. For any thread. */
    Duration clockDifference() {
        return clockDifference;
    }

    /** Ends the second connection that goes with each of the stream's. */
    void stopWatching() {
        if (watch != null) {
            watch.close();
        }
    }

    private DumpSession resume(Source source, long replicaId) throws IOException {
        boolean failedOver = !writer.source().isSameServer(source.identity());
        DumpSession session = DumpSession.resume(source, writer, replicaId, options.untilCaughtUp());
        goal = failedOver ? null : goal;
        return session;
    }

    private DumpSession begin(Source source, long replicaId, Start start) throws IOException {
        StartFinder finder = new StartFinder(source, replicaId);
        Boundary place = finder.find(start);
        boolean reached = false;
        if (start instanceof Start.After after) {
            Continuity.checkServer(after.source(), place, source);
            writer.appender().markPurged();
            // A reader's checkpoint may lie in the log of an earlier source.
            reached = !refetching && after.source().isSameServer(source.identity());
        }
        Source streaming = finder.usedConnection() ? sourceConnector.connect(replicaId) : source;
        Continuity.checkServer(source.identity(), place, streaming);
        DumpSession session = DumpSession.begin(streaming, writer, replicaId, place, reached, options.untilCaughtUp());
        pending = null;
        refetching = false;
        return session;
    }

    /** Returns true when there is no more to do, and false if the relay log needs a new connection. */
    boolean copy(DumpSession session) throws IOException, InterruptedException {
        boolean mayLackSpace = true;
        checkedNanos = relay.clock().nanos() - FOLDER_CHECK.toNanos();
        while (!stopped.getAsBoolean() && !hasReachedGoal()) {
            if (needsNewConnection()) {
                return false;
            }
            if (mayLackSpace && isAtSpaceLimit()) {
                relay.awaitChange(PURGE_POLL);
            } else {
                mayLackSpace = session.copySome();
                heard = relay.clock().now();
            }
        }
        if (!stopped.getAsBoolean()) {
            requireNonNull(watch).requireComplete(writer.received().position());
        }
        return true;
    }

    private boolean needsNewConnection() {
        long now = relay.clock().nanos();
        if (now - checkedNanos < FOLDER_CHECK.toNanos()) {
            return false;
        }
        checkedNanos = now;
        LoggingWatch logging = requireNonNull(watch);
        logging.requireComplete(writer.received().position());
        Position wanted = writer.wanted();
        if (wanted != null) {
            pending = new Start.After(writer.source(), wanted);
            refetching = true;
        }
        return wanted != null
                || !writer.isIntact()
                || (logging.isOutdated() && !writer.appender().inTransaction());
    }

    private boolean hasReachedGoal() {
        if (goal == null || relay.demand().isBeyondGoal()) {
            return false;
        }
        Position received = writer.received().position();
        return goal.file().isEmpty()
                ? received.gtids().containsAll(goal.gtids())
                : received.reaches(goal.file(), goal.offset());
    }

    /** Asked only between transactions, and true only of older files, which the SQL stage can finish without more. */
    private boolean isAtSpaceLimit() {
        boolean reached = options.relayLogSpaceLimit() > 0
                && !relay.demand().isBeyondLimit()
                && relay.sizeBytes() > options.relayLogSpaceLimit() - options.fileSize()
                && writer.appender().hasOlderFile();
        if (reached && !warnedOfSpace) {
            LOG.warn(
                    "The relay log in {} is at --relay-log-space-limit, so fetching waits for the SQL stage.",
                    relay.folder());
            warnedOfSpace = true;
        }
        return reached;
    }
}
