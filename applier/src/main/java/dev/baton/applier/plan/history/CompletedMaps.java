package dev.baton.applier.plan.history;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.TableMap;
import dev.baton.filters.TableName;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Remembers each table's latest map and what it became, since a source repeats it for every statement. */
final class CompletedMaps {
    private static final int RECENT_SLOTS = 4096;

    /**
     * @param result null if the map passes as it was logged
     * @param checkedUpTo the source's catalog has been compared with the table's rows up to there
     */
    record Entry(
            Event logged, @Nullable Event result, @Nullable Position checkedUpTo) {
        @Nullable
        TableMap completed() {
            return result == null ? null : TableMap.parse(result);
        }

        /** A restarted source gives out its table ids again, and starts another file. */
        private boolean isFor(Event other) {
            return logged.format().fileCreated() == other.format().fileCreated()
                    && logged.bytes().length == other.bytes().length
                    && equalsFrom(Event.HEADER_LENGTH, other);
        }

        private boolean equalsFrom(int offset, Event other) {
            return Arrays.equals(logged.bytes(), offset, logged.bodyEnd(), other.bytes(), offset, other.bodyEnd());
        }

        private Event inPlaceOf(Event other) {
            return result == null ? other : new Event(result.bytes(), result.format(), other.file(), other.offset());
        }
    }

    private final Map<TableName, Entry> byTable = new HashMap<>();

    /** By table id. It only spares reading the name. */
    private final @Nullable Entry[] recent = new Entry[RECENT_SLOTS];

    /** Null unless the table's latest map had the same table id and columns. */
    @Nullable
    Event find(Event tableMap) {
        Entry entry = recent[slotOf(tableMap)];
        if (entry == null || !entry.isFor(tableMap)) {
            entry = byTable.get(TableMap.parseName(tableMap));
        }
        return entry != null && entry.isFor(tableMap) ? entry.inPlaceOf(tableMap) : null;
    }

    @Nullable
    Entry withSameColumns(TableName table, Event tableMap) {
        Entry entry = byTable.get(table);
        return entry != null && entry.equalsFrom(TableMap.CONTENT_OFFSET, tableMap) ? entry : null;
    }

    /** Returns the event to go on with. */
    Event put(TableName table, Event logged, @Nullable TableMap completed, @Nullable Position checkedUpTo) {
        forget(table);
        Entry entry = new Entry(logged, completed == null ? null : completed.replace(logged), checkedUpTo);
        byTable.put(table, entry);
        recent[slotOf(logged)] = entry;
        return entry.inPlaceOf(logged);
    }

    void forget(TableName table) {
        Entry entry = byTable.remove(table);
        if (entry != null) {
            recent[slotOf(entry.logged)] = null;
        }
    }

    void clear() {
        byTable.clear();
        Arrays.fill(recent, null);
    }

    private static int slotOf(Event tableMap) {
        return (int) (TableMap.tableId(tableMap) % RECENT_SLOTS);
    }
}
