package dev.baton.applier.binlog;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads a log transaction by transaction. Events are handed over one at a time, since a transaction may not fit in
 * memory.
 *
 * <pre>{@code
 * while (reader.nextTransaction()) {
 *     for (Event event = reader.nextEvent(); event != null; event = reader.nextEvent()) { ... }
 *     if (reader.isWhole()) { ... }
 * }
 * }</pre>
 *
 * When {@link #nextEvent} returns null, the transaction is whole, or {@link #isOpen} and waiting for the log to grow, or
 * neither: the source never finished it, or sends it again.
 */
public final class TransactionReader implements Closeable {
    private final EventSource events;
    private final EventConsumer others;
    private final TransactionTracker tracker;
    private @Nullable Event first;
    private long startOffset;
    private long offsetBefore;
    private boolean firstIsUnread;
    private boolean atFirst;
    private boolean ended;

    /** A GTID event that came inside a transaction, kept back so that the reader still describes the unfinished one. */
    private @Nullable Event nextFirst;

    /**
     * @param start where the events begin; {@link #position} adds to it
     * @param others takes the events that belong to no transaction, such as rotate and format description events
     */
    public TransactionReader(EventSource events, Position start, EventConsumer others) {
        this(events, new Boundary(start, true), others);
    }

    public TransactionReader(EventSource events, Boundary start, EventConsumer others) {
        this.events = events;
        this.others = others;
        tracker = new TransactionTracker(start);
    }

    public TransactionReader(EventSource events, Position start) {
        this(events, start, event -> {});
    }

    /** Reads all that the log holds. */
    public static TransactionReader of(EventLog log) throws IOException {
        Position start = log.start();
        return new TransactionReader(log.open(start), start);
    }

    /** Whether the event shows that the source was restarted, which ends its sessions and any open transaction. */
    public static boolean showsRestart(Event event) {
        return event.type() == EventType.FORMAT_DESCRIPTION
                && event.format().serverStarted()
                && !event.hasFlag(Event.FLAG_RELAY_LOG | Event.FLAG_ARTIFICIAL);
    }

    /** Skips the rest of the present transaction and moves to the next. Returns false if there is none just now. */
    public boolean nextTransaction() throws IOException {
        while (isOpen()) {
            if (nextEvent() == null && isOpen()) {
                return false;
            }
        }
        Event event = nextFirst != null ? nextFirst : events.poll();
        nextFirst = null;
        for (; event != null; event = events.poll()) {
            offsetBefore = tracker.wholeOffset();
            if (accept(event)) {
                first = event;
                startOffset = tracker.offset() - event.bytes().length;
                firstIsUnread = true;
                return true;
            }
        }
        return false;
    }

    /** The present transaction's next event, beginning with its first. Null if it has no more, or none just now. */
    public @Nullable Event nextEvent() throws IOException {
        if (firstIsUnread) {
            firstIsUnread = false;
            return first;
        }
        while (isOpen()) {
            Event event = events.poll();
            if (event == null) {
                return null;
            } else if (EventType.isGtid(event.type())) {
                nextFirst = event;
                tracker.abandon();
            } else if (accept(event)) {
                return event;
            }
        }
        return null;
    }

    /** The next event of this transaction or a later one, or null if there is none just now. */
    public @Nullable Event poll() throws IOException {
        Event event = nextEvent();
        return event == null && !isOpen() && nextTransaction() ? nextEvent() : event;
    }

    /** Returns whether the event belongs to a transaction. */
    private boolean accept(Event event) throws IOException {
        TransactionTracker.Part part = tracker.accept(event);
        if (part != TransactionTracker.Part.OUTSIDE) {
            atFirst = part.starts();
            ended = part.ends();
            return true;
        }
        if (showsRestart(event)) {
            tracker.abandon();
        }
        others.accept(event);
        return false;
    }

    /** Whether the present transaction has events left to read, now or when the log has grown. */
    public boolean isOpen() {
        return firstIsUnread || tracker.inTransaction();
    }

    /** Whether the present transaction's last event has been read. */
    public boolean isWhole() {
        return ended && !firstIsUnread;
    }

    /** Whether the event that was last read is the first of its transaction. */
    public boolean isAtFirstEvent() {
        return atFirst;
    }

    public Event first() {
        return requireNonNull(first, "a transaction has started");
    }

    public @Nullable Gtid gtid() {
        return tracker.gtid();
    }

    public TransactionStart start() {
        GtidEvent gtid = tracker.gtidEvent();
        long commitMicros = gtid == null ? TimeUnit.SECONDS.toMicros(first().timestamp()) : gtid.commitMicros();
        return new TransactionStart(gtid(), file(), startOffset, commitMicros);
    }

    /** The version of the server that first ran the present transaction. */
    public int originalVersion() {
        GtidEvent gtid = tracker.gtidEvent();
        return gtid == null ? first().format().version() : gtid.originalVersion();
    }

    /** The source's file that is being read. */
    public String file() {
        return tracker.file();
    }

    /** Where the last event that was read ends in that file. */
    public long offset() {
        return tracker.offset();
    }

    /** The position after the last whole transaction. It copies the GTID set, so it is not for every event. */
    public Position position() {
        return tracker.position();
    }

    /** The same, with whether its GTIDs alone tell the place. */
    public Boundary boundary() {
        return tracker.boundary();
    }

    /** The position before a transaction of which no more than the first event has been read. */
    public Position positionBefore() {
        return new Position(position().gtids(), file(), offsetBefore);
    }

    @Override
    public void close() throws IOException {
        events.close();
    }
}
