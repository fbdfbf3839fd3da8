package dev.baton.source;

import dev.baton.applier.binlog.Position;
import dev.baton.applier.error.StopException;
import dev.baton.applier.target.ServerAddress;
import dev.baton.relay.Boundary;
import dev.baton.relay.RelayLog;
import dev.baton.relay.RelayWriter;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The IO stage of one channel. Call {@link #start}, then {@link #run}; the other methods are for any thread. */
public final class Fetcher {
    private static final Logger LOG = LoggerFactory.getLogger(Fetcher.class);
    private static final Duration PATIENCE_UNTIL_CAUGHT_UP = Duration.ofSeconds(20);
    private static final Duration PURGE_POLL = Duration.ofMillis(100);
    private static final String UNREACHABLE_REMEDY = "Check the source's host and port, and that it is running.";

    private final Dialer dialer;
    private final RelayLog relay;
    private final FetchOptions options;
    private final CountDownLatch stopRequest = new CountDownLatch(1);

    /** Held by start and run, so that stop knows whether to leave the cleaning up to them. */
    private final ReentrantLock working = new ReentrantLock();

    private @Nullable RelayWriter writer;
    private @Nullable Position goal;
    private boolean warnedOfSpace;
    private volatile @Nullable Session session;
    private volatile FetchStatus lastStatus = new FetchStatus(false, null, null, Duration.ZERO);

    public Fetcher(ServerAddress source, RelayLog relay, FetchOptions options) {
        dialer = new Dialer(source);
        this.relay = relay;
        this.options = options;
    }

    /**
     * Takes over the relay log and connects. An unreachable source is a failure only if the relay log is of no use
     * without it.
     *
     * @param start counts only if the relay log is new, or it is a checkpoint that the relay log does not hold
     */
    public void start(@Nullable Start start) {
        if (start == null && !relay.isStarted()) {
            throw new StopException(
                    "The relay log in " + relay.folder() + " is new, and nothing says where it should start.",
                    "Add --start=earliest, latest, gtids:SET or FILE:POS.");
        }
        working.lock();
        try {
            RelayWriter opened = RelayWriter.open(relay, options.fileSize());
            writer = opened;
            boolean afresh = start instanceof Start.After after ? !relay.holds(after.checkpoint()) : !relay.isStarted();
            try {
                connect(opened, afresh ? start : null);
            } catch (IOException e) {
                String error = disconnect(opened, e);
                boolean usable =
                        !afresh || (start instanceof Start.After after && relay.canCatchUpWith(after.checkpoint()));
                if (!usable && !isStopped()) {
                    throw new StopException(error, UNREACHABLE_REMEDY).causedBy(e);
                }
            }
        } catch (RuntimeException e) {
            release(e.getMessage());
            throw e;
        } finally {
            working.unlock();
            releaseIfStopped();
        }
    }

    private void connect(RelayWriter relayWriter, @Nullable Start start) throws IOException {
        long replicaId = options.serverId() != 0 ? options.serverId() : relayWriter.replicaId();
        Source source = dialer.connect(replicaId);
        boolean findEnd = options.untilCaughtUp();
        Session next;
        if (start == null) {
            boolean failedOver = !relay.source().isSameServer(source.identity());
            next = Session.resume(source, relayWriter, replicaId, relay.source(), findEnd);
            goal = failedOver ? null : goal;
        } else {
            StartFinder finder = new StartFinder(source, replicaId);
            Boundary place = finder.find(start);
            if (start instanceof Start.After after) {
                Continuity.checkServer(after.source(), place, source);
            }
            Source streaming = finder.usedConnection() ? dialer.connect(replicaId) : source;
            Continuity.checkServer(source.identity(), place, streaming);
            next = Session.begin(streaming, relayWriter, replicaId, place, findEnd);
        }
        goal = goal == null ? next.sourceEnd() : goal;
        session = next;
        LOG.info(
                "Fetching from {} at {}",
                dialer.address(),
                relayWriter.received().position());
    }

    /** Fetches until it has caught up, if that is asked for, or is stopped. Reconnects as often as it takes. */
    public void run() {
        working.lock();
        String error = null;
        try {
            if (writer != null) {
                fetch(writer);
            } else if (!isStopped()) {
                throw new IllegalStateException("start() comes before run()");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException e) {
            error = e.getMessage();
            throw e;
        } finally {
            try {
                release(error);
            } finally {
                working.unlock();
            }
        }
    }

    private void fetch(RelayWriter relayWriter) throws InterruptedException {
        BackOff backOff = new BackOff();
        while (!isStopped()) {
            Boundary before = relayWriter.received();
            try {
                if (session == null) {
                    connect(relayWriter, null);
                }
                copy(relayWriter);
                return;
            } catch (IOException e) {
                String error = disconnect(relayWriter, e);
                Duration pause = backOff.afterFailure(!relayWriter.received().equals(before));
                if (stopRequest.await(pause.toMillis(), TimeUnit.MILLISECONDS)) {
                    return;
                }
                if (options.untilCaughtUp() && backOff.hasFailedFor(PATIENCE_UNTIL_CAUGHT_UP)) {
                    throw new StopException(error, UNREACHABLE_REMEDY).causedBy(e);
                }
            }
        }
    }

    private void copy(RelayWriter relayWriter) throws IOException, InterruptedException {
        Session current = Objects.requireNonNull(session);
        boolean newFile = true;
        while (!isStopped() && !hasReachedGoal(relayWriter)) {
            if (newFile && options.relayLogSpaceLimit() > 0) {
                awaitSpace(relayWriter);
            }
            newFile = current.copySome();
        }
    }

    private boolean hasReachedGoal(RelayWriter relayWriter) {
        if (goal == null) {
            return false;
        }
        Position received = relayWriter.received().position();
        return goal.file().isEmpty()
                ? received.gtids().containsAll(goal.gtids())
                : received.reaches(goal.file(), goal.offset());
    }

    /** Waits only between transactions, and only for older files, which the SQL stage can finish without more. */
    private void awaitSpace(RelayWriter relayWriter) throws InterruptedException {
        while (!isStopped() && relayWriter.exceeds(options.relayLogSpaceLimit() - options.fileSize())) {
            if (!warnedOfSpace) {
                LOG.warn(
                        "The relay log in {} is at --relay-log-space-limit, so fetching waits for the SQL stage.",
                        relay.folder());
                warnedOfSpace = true;
            }
            relayWriter.awaitPurge(PURGE_POLL);
        }
    }

    /** Returns the failure's description, unless it is one that another attempt cannot cure. */
    private String disconnect(RelayWriter relayWriter, IOException failure) {
        dialer.hangUp();
        relayWriter.abandon();
        String damage = relayWriter.damage();
        String error;
        try {
            error = dialer.describePassing(failure);
        } catch (StopException e) {
            throw damage == null ? e : e.at("the attempt to repair the relay log: " + damage);
        }
        if (!isStopped() && relay.isStarted() && !error.equals(status().lastError())) {
            LOG.warn("{} Trying again.", error);
        }
        markDisconnected(isStopped() ? null : error);
        return error;
    }

    private void markDisconnected(@Nullable String error) {
        FetchStatus status = status();
        lastStatus = new FetchStatus(false, error, status.lastHeartbeat(), status.clockDifference());
        session = null;
    }

    /** Makes {@link #start} and {@link #run} return soon. Between the two, it gives up the relay log itself. */
    public void stop() {
        stopRequest.countDown();
        dialer.disable();
        relay.wake();
        releaseIfStopped();
    }

    private void releaseIfStopped() {
        if (isStopped() && working.tryLock()) {
            try {
                release(lastStatus.lastError());
            } finally {
                working.unlock();
            }
        }
    }

    private void release(@Nullable String error) {
        dialer.hangUp();
        markDisconnected(error);
        RelayWriter open = writer;
        writer = null;
        if (open != null) {
            open.close();
        }
    }

    private boolean isStopped() {
        return stopRequest.getCount() == 0;
    }

    public FetchStatus status() {
        Session current = session;
        return current == null
                ? lastStatus
                : new FetchStatus(
                        true,
                        null,
                        Instant.ofEpochMilli(current.heardMillis()),
                        current.source().clockDifference());
    }
}
