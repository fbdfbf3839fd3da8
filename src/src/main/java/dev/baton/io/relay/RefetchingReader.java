package dev.baton.io.relay;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.ReopenException;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.error.StopException;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A relay log that is being fetched into. What cannot be read is first opened anew, since the writer may have replaced
 * it. If that does not help, the writer is asked to fetch all from the checkpoint on again.
 */
final class RefetchingReader implements EventLog {
    private static final Logger LOG = LoggerFactory.getLogger(RefetchingReader.class);
    private static final int MAX_REFETCHES = 3;
    private static final Duration WAIT = Duration.ofMillis(250);

    /** A fetching process that has died may be about to start again. */
    private static final Duration LONGEST_WAIT_WITHOUT_WRITER = Duration.ofSeconds(10);

    private final RelayLog log;
    private final RelayReader reader;
    private final RefetchRequest request;
    private @Nullable SourceIdentity source;

    /** Why the last cursor failed, until there is a new one. */
    private @Nullable String damage;

    private @Nullable Position reopenedAt;
    private int refetches;
    private boolean asked;
    private long writerSeenNanos;

    RefetchingReader(RelayLog log, RelayReader reader) {
        this.log = log;
        this.reader = reader;
        request = new RefetchRequest(log.files());
    }

    /** While the folder is gone, the last one known. */
    @Override
    public SourceIdentity source() {
        if (source == null || log.isStarted()) {
            source = reader.source();
        }
        return source;
    }

    @Override
    public Position start() throws IOException {
        return reader.start();
    }

    @Override
    public boolean isPurged() throws IOException {
        return reader.isPurged();
    }

    @Override
    public Cursor open(Position position) throws IOException {
        if (damage != null && !asked) {
            if (position.equals(reopenedAt)) {
                ask(position, damage);
            } else {
                refetches = 0;
            }
            reopenedAt = position;
        }
        if (asked) {
            awaitRefetch(Objects.requireNonNull(damage));
        }
        damage = null;
        return new Guarded(guarded(() -> reader.open(position)));
    }

    private void ask(Position position, String why) throws IOException {
        if (refetches == MAX_REFETCHES) {
            throw RelayFolder.damaged(why + " Fetching it again did not help; check the disk.");
        }
        giveUpIfAlone(why);
        try {
            request.make(position);
        } catch (IOException e) {
            LOG.debug("The relay folder is full or gone, which its writer has yet to repair", e);
            throw pause(why);
        }
        LOG.warn("{} It is fetched again from {}.", why, position);
        refetches++;
        asked = true;
        log.wake();
    }

    private void awaitRefetch(String why) throws IOException {
        if (request.isPending()) {
            giveUpIfAlone(why);
            throw pause(why);
        }
        asked = false;
    }

    private void giveUpIfAlone(String why) throws IOException {
        if (log.files().hasWriter()) {
            writerSeenNanos = log.clock().nanos();
        }
        if (reader.isFinished() || log.clock().nanos() - writerSeenNanos > LONGEST_WAIT_WITHOUT_WRITER.toNanos()) {
            throw RelayFolder.damaged(why + " No IO stage is running that could fetch it again.");
        }
    }

    /** The caller comes back, unless it has been told to stop meanwhile. */
    private ReopenException pause(String why) {
        try {
            log.awaitChange(WAIT);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
        return new ReopenException(why);
    }

    @Override
    public Cursor openAfter(Event event) throws IOException {
        return new Guarded(guarded(() -> reader.openAfter(event)));
    }

    private <T> T guarded(RelayFolder.Use<T> opening) throws ReopenException {
        try {
            return opening.run();
        } catch (IOException | StopException e) {
            throw failed(e);
        }
    }

    private ReopenException failed(Exception cause) {
        damage = cause instanceof StopException stop ? stop.summary() : cause.getMessage() + ".";
        writerSeenNanos = log.clock().nanos();
        return new ReopenException(damage);
    }

    private final class Guarded implements Cursor {
        private final Cursor cursor;

        Guarded(Cursor cursor) {
            this.cursor = cursor;
        }

        @Override
        public @Nullable Event poll() throws IOException {
            try {
                Event event = cursor.poll();
                if (event == null) {
                    reopenedAt = null;
                }
                return event;
            } catch (IOException | StopException e) {
                throw failed(e);
            }
        }

        @Override
        public void await(Duration timeout) throws IOException, InterruptedException {
            try {
                cursor.await(timeout);
            } catch (IOException | StopException e) {
                throw failed(e);
            }
        }

        @Override
        public boolean ended() {
            return cursor.ended();
        }

        @Override
        public void close() throws IOException {
            cursor.close();
        }
    }
}
