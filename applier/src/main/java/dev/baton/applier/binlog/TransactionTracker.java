package dev.baton.applier.binlog;

import dev.baton.applier.error.StopException;
import org.jspecify.annotations.Nullable;

/**
 * Knows where transactions start and end in a stream of events, and which position has been reached. It is for the
 * writer of a relay log, which is handed events as they arrive. To read a log, use {@link TransactionReader}.
 */
public final class TransactionTracker {
    /** An event's part in its transaction. */
    public enum Part {
        /** It belongs to none, even if it comes while one is open. */
        OUTSIDE,
        /** It starts one. If another was still open, that one is void. */
        FIRST,
        INNER,
        LAST,
        ONLY;

        public boolean starts() {
            return this == FIRST || this == ONLY;
        }

        public boolean ends() {
            return this == LAST || this == ONLY;
        }
    }

    private enum State {
        BETWEEN,
        /** The next statement is the whole transaction, unless it is BEGIN. */
        STARTED,
        AFTER_BEGIN
    }

    private static final long WRAP = 1L << 32;

    private final GtidSet.Builder gtids;
    private State state = State.BETWEEN;
    private @Nullable GtidEvent current;
    private String file;
    private long offset;
    private long wholeOffset;
    private boolean byOffset;

    public TransactionTracker(Boundary start) {
        gtids = start.position().gtids().toBuilder();
        byOffset = start.byOffset();
        moveTo(start.position().file(), start.position().offset());
    }

    public Part accept(Event event) {
        try {
            return follow(event);
        } catch (StopException e) {
            throw e.at(event.location());
        }
    }

    private Part follow(Event event) {
        int type = event.type();
        switch (type) {
            case EventType.ROTATE -> {
                if (!event.hasFlag(Event.FLAG_RELAY_LOG) && state == State.BETWEEN) {
                    RotateEvent rotate = RotateEvent.parse(event);
                    moveTo(rotate.file(), rotate.offset());
                }
                return Part.OUTSIDE;
            }
            case EventType.FORMAT_DESCRIPTION,
                    EventType.PREVIOUS_GTIDS,
                    EventType.STOP,
                    EventType.HEARTBEAT,
                    EventType.HEARTBEAT_V2 -> {
                return Part.OUTSIDE;
            }
            default -> {
                boolean starts = state == State.BETWEEN || EventType.isGtid(type);
                if (starts && !EventType.isGtid(type) && event.hasFlag(Event.FLAG_IGNORABLE)) {
                    return Part.OUTSIDE;
                }
                if (starts) {
                    current = EventType.isGtid(type) ? GtidEvent.parse(event) : null;
                    state = State.STARTED;
                }
                advance(event);
                if (!ends(event)) {
                    return starts ? Part.FIRST : Part.INNER;
                }
                finish();
                return starts ? Part.ONLY : Part.LAST;
            }
        }
    }

    private void advance(Event event) {
        if (event.endPosition() != 0) {
            long end = (offset & -WRAP) | event.endPosition();
            // Headers count modulo 4 GiB; a short step back is a transaction that is sent again.
            offset = offset - end > WRAP / 2 ? end + WRAP : end;
        }
    }

    private boolean ends(Event event) {
        return switch (event.type()) {
            case EventType.XID, EventType.XA_PREPARE, EventType.TRANSACTION_PAYLOAD -> true;
            case EventType.INCIDENT, EventType.EXECUTE_LOAD_QUERY -> state == State.STARTED;
            case EventType.QUERY ->
                switch (QueryEvent.Control.of(event)) {
                    case BEGIN, XA_START -> {
                        state = State.AFTER_BEGIN;
                        yield false;
                    }
                    case COMMIT, ROLLBACK -> true;
                    default -> state == State.STARTED;
                };
            default -> false;
        };
    }

    private void finish() {
        Gtid gtid = gtid();
        if (gtid != null) {
            gtids.add(gtid);
        }
        byOffset = gtid == null;
        state = State.BETWEEN;
        wholeOffset = offset;
    }

    /** Sets the file and offset, as a rotate event or a heartbeat does, and forgets an open transaction. */
    public void moveTo(String newFile, long newOffset) {
        file = newFile;
        offset = newOffset;
        wholeOffset = newOffset;
        state = State.BETWEEN;
    }

    /** Forgets an open transaction. */
    public void abandon() {
        moveTo(file, wholeOffset);
    }

    public boolean inTransaction() {
        return state != State.BETWEEN;
    }

    /** The event that started the open or the last transaction, if the source writes such events. */
    public @Nullable GtidEvent gtidEvent() {
        return current;
    }

    public @Nullable Gtid gtid() {
        return current == null ? null : current.gtid();
    }

    /** The source's file that is being read. */
    public String file() {
        return file;
    }

    /** Where the last event ended in the source's file. */
    public long offset() {
        return offset;
    }

    public Boundary boundary() {
        return new Boundary(position(), byOffset);
    }

    long wholeOffset() {
        return wholeOffset;
    }

    /** The position after the last whole transaction. It copies the GTID set, so it is not for every event. */
    public Position position() {
        return new Position(gtids.build(), file, wholeOffset);
    }
}
