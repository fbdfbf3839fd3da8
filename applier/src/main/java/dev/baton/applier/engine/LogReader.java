package dev.baton.applier.engine;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.Bookmark;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventSource;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.TransactionReader;
import dev.baton.applier.binlog.TransactionStart;
import dev.baton.applier.engine.pace.TransactionGate;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.Planner;
import dev.baton.applier.plan.Sink;
import dev.baton.applier.plan.SpecialEvents;
import dev.baton.applier.plan.Step;
import dev.baton.applier.write.AcceptedPosition;
import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Finds the transactions of a log that the target lacks, and hands them to a planner. Applier and dry run share it. */
public final class LogReader {
    /** Decides when a transaction starts, and hears of its end. */
    public interface Listener {
        TransactionGate.Admission admit(TransactionStart next, Event first) throws IOException, InterruptedException;

        /** @param covered whether the checkpoint covered it, so that it was not planned */
        void passed(@Nullable Gtid gtid, Bookmark end, boolean covered);
    }

    private final AcceptedPosition position;
    private final TargetGtids targetGtids;
    private final Planner planner;
    private final Sink sink;
    private final Listener listener;
    private final TransactionReader reader;
    private boolean open;
    private boolean planning;
    private boolean sourceRestarted;
    private boolean left;

    /** @param sink that of the planner */
    public LogReader(
            EventSource events,
            Position start,
            AcceptedPosition position,
            TargetGtids targetGtids,
            Planner planner,
            Sink sink,
            Listener listener) {
        this.position = position;
        this.targetGtids = targetGtids;
        this.planner = planner;
        this.sink = sink;
        this.listener = listener;
        reader = new TransactionReader(events, start, this::other);
    }

    /** Reads and plans one event. Returns false if the log has none just now. */
    public boolean advance() throws IOException, InterruptedException {
        Event event = reader.poll();
        try {
            if (event != null) {
                follow(event);
            }
        } catch (StopException | SQLException e) {
            throw placed(e, requireNonNull(event));
        }
        return event != null;
    }

    /** Whether the listener has turned a transaction away, so that no further event is wanted. */
    public boolean hasLeft() {
        return left;
    }

    public boolean inTransaction() {
        return open;
    }

    /** The GTIDs of all whole transactions so far, and where the latest event ends. */
    public Position position() {
        return new Position(reader.position().gtids(), reader.file(), reader.offset());
    }

    /** For the end of the log. */
    public void requireWholeTransaction() {
        if (open && planning) {
            throw new StopException(
                            "The log ends inside a transaction, of which nothing was applied.",
                            "Apply the whole file once it is complete, with any that continue it. All before this"
                                    + " transaction is on the target and will be skipped.")
                    .at(place());
        }
    }

    private String place() {
        Gtid gtid = reader.gtid();
        return reader.file() + ":" + reader.offset() + (gtid == null ? "" : ", transaction " + gtid);
    }

    private StopException placed(Exception failure, Event event) {
        StopException stop = failure instanceof SQLException e
                ? TargetErrors.stop("Applying a transaction", e)
                : (StopException) failure;
        return stop.at("the event that ends at " + place() + " (" + event.location() + ")");
    }

    private void follow(Event event) throws SQLException, IOException, InterruptedException {
        if (reader.isAtFirstEvent()) {
            if (open) {
                sink.accept(new Step.Abandon());
            }
            planning = begin(event);
        }
        open = reader.isOpen();
        if (planning) {
            planner.accept(event);
        }
        if (reader.isWhole() && !left) {
            if (planning) {
                planner.end(reader.gtid(), reader.file(), reader.offset(), event);
            }
            listener.passed(reader.gtid(), Bookmark.after(event, reader.file(), reader.offset()), !planning);
        }
    }

    /** Takes an event that belongs to no transaction. */
    private void other(Event event) throws IOException {
        try {
            if (event.type() == EventType.FORMAT_DESCRIPTION) {
                position.enterFile(event);
            } else if (event.type() == EventType.ROTATE && !open) {
                sink.accept(new Step.Rotate(event, reader.file(), reader.offset()));
            } else if (event.hasFlag(Event.FLAG_IGNORABLE) && event.type() != EventType.PREVIOUS_GTIDS) {
                SpecialEvents.requireIgnorable(event);
            }
            if (TransactionReader.showsRestart(event)) {
                sourceRestarted = true;
                open = false;
                sink.accept(new Step.Abandon());
            }
        } catch (StopException | SQLException e) {
            throw placed(e, event);
        }
    }

    /** Returns whether the transaction goes to the planner. */
    private boolean begin(Event first) throws SQLException, IOException, InterruptedException {
        Gtid gtid = reader.gtid();
        boolean restarted = sourceRestarted && position.isOtherFile(first.format());
        sourceRestarted = false;
        if (position.covers(gtid, reader.file(), reader.offset(), first.format())) {
            return false;
        }
        TransactionStart next = reader.start();
        TransactionGate.Admission admission = listener.admit(next, first);
        left = admission == TransactionGate.Admission.LEAVE;
        if (left) {
            return false;
        }
        if (restarted) {
            planner.afterSourceRestart();
        }
        boolean there = targetGtids.hasAlready(gtid);
        Step.Treatment treatment = admission == TransactionGate.Admission.DISCARD
                ? Step.Treatment.DISCARD
                : there ? Step.Treatment.RECORD : Step.Treatment.APPLY;
        Gtid preserved = targetGtids.preserves() && !there ? gtid : null;
        planner.begin(new Step.Begin(next, first, treatment, preserved), reader.originalVersion());
        return true;
    }
}
