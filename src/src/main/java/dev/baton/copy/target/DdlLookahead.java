package dev.baton.copy.target;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.Payload;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.binlog.TransactionReader;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.statements.StatementObjects;
import dev.baton.applier.plan.statements.TargetObjects;
import dev.baton.copy.scan.SourcePosition;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the log ahead of the applier, to find where a position lies in it and which DDL comes before that. */
public final class DdlLookahead implements Closeable {
    private static final Duration STOP_CHECK = Duration.ofMillis(100);

    /** A statement that defines something, and the place before it. */
    public record Ddl(StatementObjects subjects, Position before) {}

    private final EventLog log;
    private final Supplier<Position> received;
    private final TargetObjects target;
    private final Position checkpoint;
    private final EventLog.Cursor cursor;
    private final TransactionReader transactions;
    private Position before;
    private boolean applied;
    private @Nullable Event lastWhole;
    private Position end;

    /** @param received where the log ends just now */
    public DdlLookahead(EventLog log, Supplier<Position> received, Position checkpoint, TargetObjects target)
            throws IOException {
        this.log = log;
        this.received = received;
        this.target = target;
        this.checkpoint = checkpoint;
        end = checkpoint;
        cursor = log.open(checkpoint);
        before = checkpoint;
        transactions = new TransactionReader(cursor, checkpoint);
    }

    /** Reads on up to the position, waiting for the IO stage if need be. */
    public List<Ddl> readTo(SourcePosition position, Runnable beforeEvent) throws IOException, InterruptedException {
        List<Ddl> found = new ArrayList<>();
        boolean reached = hasReached(position);
        while (!reached) {
            beforeEvent.run();
            Event event = transactions.poll();
            if (event == null) {
                Position fetched = received.get();
                event = transactions.poll();
                if (event == null && awaitMore(position, fetched)) {
                    break;
                }
            }
            reached = event != null && accept(event, found) && hasReached(position);
        }
        return found;
    }

    /** Returns whether the position lies behind the last transaction, among events that the relay log does not keep. */
    private boolean awaitMore(SourcePosition position, Position fetched) throws IOException, InterruptedException {
        Position goal = position.position();
        if (position.isReachedBy(fetched)) {
            return true;
        }
        if (fetched.file().equals(goal.file()) && fetched.offset() >= goal.offset()) {
            throw new StopException(
                    "The source has executed transactions that are missing from its binary log: "
                            + goal.gtids().minus(fetched.gtids()) + ".",
                    "If it is a replica, turn log_replica_updates on there, and start the channel anew.");
        }
        if (cursor.ended()) {
            throw new StopException(
                    "The copy needs the log up to " + position + ", and the IO stage has stopped before that.",
                    "Remove the cause of that stop. The copy keeps what it has finished.");
        }
        cursor.await(STOP_CHECK);
        return false;
    }

    private boolean hasReached(SourcePosition position) {
        return position.isReachedBy(
                new Position(transactions.position().gtids(), transactions.file(), transactions.offset()));
    }

    /** Returns whether the event starts or ends a transaction. */
    private boolean accept(Event event, List<Ddl> found) throws IOException {
        boolean starts = transactions.isAtFirstEvent();
        if (starts) {
            before = transactions.positionBefore();
            applied = transactions.start().isWithin(checkpoint);
        }
        Event statement = applied ? null : statementIn(event);
        if (statement != null) {
            note(statement, found);
        }
        if (transactions.isWhole() && !applied) {
            lastWhole = event;
            end = transactions.position();
        }
        return starts || transactions.isWhole();
    }

    /** The only DDL that is compressed is a CREATE TABLE ... SELECT, which comes right behind its BEGIN. */
    private static @Nullable Event statementIn(Event event) throws IOException {
        if (event.type() != EventType.TRANSACTION_PAYLOAD) {
            return QueryEvent.isStatement(event) ? event : null;
        }
        try (EventReader events = Payload.open(event)) {
            Event second = events.next() == null ? null : events.next();
            return second != null && QueryEvent.isStatement(second) ? second : null;
        }
    }

    private void note(Event query, List<Ddl> found) {
        StatementObjects subjects = new StatementObjects(QueryEvent.parse(query), target);
        if (subjects.effect() != StatementObjects.Effect.WRITES) {
            found.add(new Ddl(subjects, before));
        }
    }

    /** The log up to what has been read, or null if that has no transaction which an earlier call lacked. */
    public @Nullable EventLog takeReadPart() {
        Event last = lastWhole;
        lastWhole = null;
        return last == null ? null : new BoundedLog(log, last);
    }

    /** The log with no event in it. */
    public EventLog emptyPart() {
        return new BoundedLog(log, null);
    }

    /** Whether a checkpoint stands where the last part that was taken ends. It may not if the relay log has been fetched anew. */
    public boolean endsAt(Position applied) {
        return applied.equals(end);
    }

    @Override
    public void close() throws IOException {
        cursor.close();
    }
}
