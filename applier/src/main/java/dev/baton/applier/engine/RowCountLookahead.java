package dev.baton.applier.engine;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.TransactionReader;
import dev.baton.applier.engine.pace.TransactionContents;
import dev.baton.applier.plan.rules.TableFilter;
import java.io.Closeable;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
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
        Iterator<Event> known = List.of(first).iterator();
        TransactionReader reader =
                new TransactionReader(() -> known.hasNext() ? known.next() : events.poll(), Position.UNKNOWN);
        TransactionContents contents =
                new TransactionContents(table -> filter.decide(table).applies());
        reader.nextTransaction();
        for (Event event = reader.nextEvent(); event != null; event = reader.nextEvent()) {
            contents.add(event);
            last = reader.isWhole() ? event : null;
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
