package dev.baton.io.source;

import dev.baton.applier.binlog.Boundary;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.io.relay.RelayLog;
import dev.baton.io.relay.RelayWriter;
import java.io.IOException;
import java.time.Duration;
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
    private static final Duration RETRY_TIME_UNTIL_CAUGHT_UP = Duration.ofSeconds(20);
    private static final String UNREACHABLE_REMEDY = "Check the source's host and port, and that it is running.";

    private final SourceConnector sourceConnector;
    private final RelayLog relay;
    private final FetchOptions options;
    private final CountDownLatch stopRequest = new CountDownLatch(1);
    private final BackOff backOff;

    /** Held by start and run, so that stop knows whether to leave the cleaning up to them. */
    private final ReentrantLock working = new ReentrantLock();

    private @Nullable RelayWriter writer;
    private @Nullable FetchLoop fetchLoop;
    private @Nullable Long behindSinceNanos;
    private volatile @Nullable DumpSession session;
    private volatile FetchStatus lastStatus = new FetchStatus(false, null, null, Duration.ZERO);

    public Fetcher(ServerAddress source, RelayLog relay, FetchOptions options) {
        sourceConnector = new SourceConnector(source);
        backOff = new BackOff(relay.clock());
        this.relay = relay;
        this.options = options;
    }

    /**
     * Takes over the relay log and connects. If the source is unreachable, it returns if the relay log is of use without
     * it, waits if the channel has a checkpoint, and otherwise fails.
     *
     * @param start counts only if the relay log is new, or it is a checkpoint that the relay log does not hold
     */
    public void start(@Nullable Start start) {
        if (start == null && !relay.isStarted()) {
            throw startMissing(relay);
        }
        working.lock();
        try {
            writer = RelayWriter.open(relay, options.fileSize());
            fetchLoop = new FetchLoop(sourceConnector, relay, writer, options, this::isStopped);
            fetchLoop.startAt(start);
            connectFirst(start instanceof Start.After);
        } catch (InterruptedException e) {
            stop();
            Thread.currentThread().interrupt();
        } catch (RuntimeException e) {
            release(e.getMessage());
            throw e;
        } finally {
            working.unlock();
            releaseIfStopped();
        }
    }

    static StopException startMissing(RelayLog relay) {
        return new StopException(
                "The relay log in " + relay.folder() + " is new, and nothing says where it should start.",
                "Add --start=earliest, latest, gtids:SET or FILE:POS.");
    }

    private void connectFirst(boolean hasCheckpoint) throws InterruptedException {
        while (!isStopped()) {
            try {
                session = fetchLoop().connect();
                return;
            } catch (IOException | StopException e) {
                boolean waits = hasCheckpoint || SourceConnector.isBusy(e);
                String error = disconnect(e, waits || relay.isStarted());
                if (fetchLoop().isUsable() || isStopped()) {
                    return;
                }
                if (!waits && !writer().disk().isFull()) {
                    throw asStop(e, error);
                }
                pause(e, error, false);
            }
        }
    }

    /** Fetches until it has caught up, if that is asked for, or is stopped. Reconnects as often as it takes. */
    public void run() {
        working.lock();
        String error = null;
        try {
            if (writer != null) {
                fetch();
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

    private void fetch() throws InterruptedException {
        while (!isStopped()) {
            Boundary before = received();
            try {
                DumpSession current = session == null ? fetchLoop().connect() : session;
                session = current;
                behindSinceNanos = null;
                if (fetchLoop().copy(current)) {
                    return;
                }
                endSession();
                markDisconnected(null);
            } catch (IOException | StopException e) {
                String error = disconnect(e, true);
                pause(e, error, !Objects.equals(received(), before));
            }
        }
    }

    private @Nullable Boundary received() {
        return writer().isStarted() ? writer().received() : null;
    }

    /** Returns the failure's description, unless it is one that another try cannot cure. */
    private String disconnect(Exception failure, boolean warns) {
        endSession();
        String error;
        try {
            error = describeTransient(failure);
        } catch (StopException e) {
            String damage = fetchLoop().damage();
            throw damage == null ? e : e.at("the attempt to repair the relay log: " + damage);
        }
        if (warns && !isStopped() && !error.equals(status().lastError())) {
            LOG.warn("{} Trying again.", error);
        }
        markDisconnected(isStopped() ? null : error);
        return error;
    }

    private void endSession() {
        fetchLoop().stopWatching();
        sourceConnector.close();
        try {
            writer().appender().abandon();
        } catch (StopException e) {
            LOG.debug("The next connection repairs the relay log", e);
        }
    }

    private String describeTransient(Exception failure) {
        if (failure instanceof StopException stop) {
            if (!writer().disk().caused(stop)) {
                throw stop;
            }
            return writer().disk().isFull() ? "The disk of " + relay.folder() + " is full." : stop.summary();
        }
        if (failure instanceof Continuity.Behind behind) {
            behindSinceNanos = behindSinceNanos == null ? relay.clock().nanos() : behindSinceNanos;
            if (relay.clock().nanos() - behindSinceNanos
                    > sourceConnector.address.netTimeout().toNanos()) {
                throw behind.asStop();
            }
        }
        return sourceConnector.describeTransient((IOException) failure);
    }

    private void pause(Exception failure, String error, boolean progressed) throws InterruptedException {
        if (!stopRequest.await(backOff.afterFailure(progressed).toMillis(), TimeUnit.MILLISECONDS)
                && options.untilCaughtUp()
                && !writer().disk().isFull()
                && backOff.hasFailedFor(RETRY_TIME_UNTIL_CAUGHT_UP)) {
            throw asStop(failure, error);
        }
    }

    private static StopException asStop(Exception failure, String error) {
        if (failure instanceof Continuity.Behind behind) {
            return behind.asStop();
        }
        return failure instanceof StopException stop
                ? stop
                : new StopException(error, UNREACHABLE_REMEDY).causedBy(failure);
    }

    private void markDisconnected(@Nullable String error) {
        FetchStatus status = status();
        lastStatus = new FetchStatus(false, error, status.lastHeartbeat(), status.clockDifference());
        session = null;
    }

    /** Makes {@link #start} and {@link #run} return soon. Between the two, it gives up the relay log itself. */
    public void stop() {
        stopRequest.countDown();
        sourceConnector.disable();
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
        if (fetchLoop != null) {
            fetchLoop.stopWatching();
        }
        sourceConnector.close();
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

    private RelayWriter writer() {
        return Objects.requireNonNull(writer);
    }

    private FetchLoop fetchLoop() {
        return Objects.requireNonNull(fetchLoop);
    }

    public FetchStatus status() {
        return session == null
                ? lastStatus
                : new FetchStatus(true, null, fetchLoop().heard(), fetchLoop().clockDifference());
    }
}
