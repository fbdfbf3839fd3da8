package dev.baton.io.relay;

import dev.baton.applier.binlog.Boundary;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.binlog.GtidEvent;
import dev.baton.applier.binlog.RotateEvent;
import dev.baton.applier.binlog.TransactionTracker;
import org.jspecify.annotations.Nullable;

/** What the events so far add up to: all that is needed to go on with a log, or to start its next file. */
final class LogState {
    private final TransactionTracker tracker;
    private Event format;

    private @Nullable Gtid lastGtid;

    LogState(Boundary start, Event format) {
        tracker = new TransactionTracker(start);
        this.format = format;
    }

    /** What it takes to return to the last whole transaction. */
    record Mark(PublishedEnd head, Event format, @Nullable Gtid lastGtid) {
        LogState state() {
            LogState state = new LogState(head.received(), format);
            state.lastGtid = lastGtid;
            return state;
        }
    }

    Mark mark(PublishedEnd head) {
        return new Mark(head, format, lastGtid);
    }

    TransactionTracker.Part accept(Event event) {
        TransactionTracker.Part part = tracker.accept(event);
        if (part.ends()) {
            lastGtid = tracker.gtid();

        } else if (event.type() == EventType.FORMAT_DESCRIPTION) {
            lastGtid = event.serverId() == format.serverId() ? lastGtid : null;
            format = event;
        }
        return part;
    }

    /** The source goes on in another file. */
    void enterFile(RotateEvent place, Event description) {
        tracker.moveTo(place.file(), place.offset());
        accept(description);
    }

    /** The source has nothing to send up to this offset. Returns whether that is news. */
    boolean skipTo(long offset) {
        boolean moves = !tracker.inTransaction() && offset > tracker.offset();
        if (moves) {
            tracker.moveTo(tracker.file(), offset);
        }
        return moves;
    }

    /** Forgets an open transaction. */
    void abandon() {
        tracker.abandon();
    }

    boolean inTransaction() {
        return tracker.inTransaction();
    }

    /** The event that started the open or the last transaction, if the source writes such events. */
    @Nullable
    GtidEvent gtidEvent() {
        return tracker.gtidEvent();
    }

    /** The format description event that is in force. */
    Event format() {
        return format;
    }

    /** The GTID of the last transaction, if it has one and came from the server that wrote {@link #format}. */
    @Nullable
    Gtid lastGtid() {
        return lastGtid;
    }

    Boundary boundary() {
        return tracker.boundary();
    }
}
