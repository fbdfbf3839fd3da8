package dev.baton.applier.engine;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.TransactionTracker;
import dev.baton.applier.engine.pace.TransactionContents;
import dev.baton.applier.plan.rules.TableFilter;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Counts a transaction's rows before it starts, on a cursor of its own. A cap on rows can then make even the largest
 * wait beforehand, with no locks on the target.
 */
final class RowCountLookahead implements Closeable {
    private final EventLog log;
    private final TableFilter filter;
    private EventLog.@Nullable Cursor cursor;
    private @Nullable Event last;

    RowCountLookahead(EventLog log, TableFilter filter) {
        this.log = log;
        this.filter = filter;
    }

    /** The rows that pass the filters, in the transaction that starts with this event. */
    long countRows(Event first) throws IOException {
        EventLog.Cursor events = after(first);
        TransactionTracker tracker = new TransactionTracker(new Position(GtidSet.EMPTY, "", 0));
        TransactionContents contents =
                new TransactionContents(table -> filter.decide(table).applies());
        for (Event event = first; event != null; event = events.poll()) {
            last = event;
            contents.add(event);
            if (tracker.accept(event).ends()) {
                break;
            }
        }
        return contents.rowCount();
    }

    /** From one transaction to the next, the cursor stays open. */
    private EventLog.Cursor after(Event first) throws IOException {
        boolean adjoins = last != null
                && last.file().equals(first.file())
                && last.offset() + last.bytes().length == first.offset();
        if (cursor != null && adjoins && cursor.poll() != null) {
            return cursor;
        }
        close();
        cursor = log.openAfter(first);
        return cursor;
    }

    @Override
    public void close() throws IOException {
        if (cursor != null) {
            cursor.close();
            cursor = null;
        }
    }
}
