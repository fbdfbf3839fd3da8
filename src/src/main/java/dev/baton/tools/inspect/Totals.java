package dev.baton.tools.inspect;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.filters.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds up a summary. It keeps a line for each table, and only the largest transactions. */
final class Totals {
    private static final int TABLES_NAMED = 3;

    private final int top;
    private final Map<TableName, Summary.Table> tables = new HashMap<>();
    private final PriorityQueue<Summary.Transaction> largest =
            new PriorityQueue<>(Comparator.comparingLong(Summary.Transaction::bytes));
    private long events;
    private long bytes;
    private long transactions;
    private long unfinished;
    private long rows;
    private long firstSecond = Long.MAX_VALUE;
    private long lastSecond;

    private @Nullable Event opening;
    private final Set<TableName> openTables = new LinkedHashSet<>();
    private long openBytes;
    private long openRows;

    Totals(int top) {
        this.top = top;
    }

    void begin(Event first) {
        unfinished += opening == null ? 0 : 1;
        opening = first;
        openTables.clear();
        openBytes = 0;
        openRows = 0;
    }

    void add(Event event, boolean compressed, boolean inTransaction) {
        events++;
        bytes += compressed ? 0 : event.bytes().length;
        if (inTransaction) {
            openBytes += event.type() == EventType.TRANSACTION_PAYLOAD ? 0 : event.bytes().length;
            firstSecond = Math.min(firstSecond, event.timestamp());
            lastSecond = Math.max(lastSecond, event.timestamp());
        }
    }

    void addRows(TableName table, RowsEvent event, int count) {
        Summary.Table before = tables.computeIfAbsent(table, unused -> new Summary.Table(table, 0, 0, 0, 0));
        tables.put(table, before.plus(event.kind(), count, event.event().bytes().length));
        rows += count;
        openRows += count;
        openTables.add(table);
    }

    void commit(@Nullable Gtid gtid) {
        Event first = requireNonNull(opening);
        opening = null;
        transactions++;
        if (largest.size() == top && largest.element().bytes() >= openBytes) {
            return;
        }
        List<String> names = new ArrayList<>();
        openTables.stream().limit(TABLES_NAMED).forEach(table -> names.add(table.toString()));
        if (openTables.size() > TABLES_NAMED) {
            names.add(openTables.size() - TABLES_NAMED + " more");
        }
        largest.add(new Summary.Transaction(
                first.file(),
                first.offset(),
                gtid == null ? null : gtid.toString(),
                Instant.ofEpochSecond(first.timestamp()),
                openBytes,
                openRows,
                names));
        if (largest.size() > top) {
            largest.remove();
        }
    }

    Summary summary() {
        List<Summary.Table> all = new ArrayList<>(tables.values());
        all.sort(Comparator.comparingLong((Summary.Table table) -> -table.rows())
                .thenComparing(table -> table.table().toString()));
        boolean timed = firstSecond <= lastSecond;
        return new Summary(
                events,
                bytes,
                transactions,
                unfinished + (opening == null ? 0 : 1),
                rows,
                all.size(),
                timed ? Instant.ofEpochSecond(firstSecond) : null,
                timed ? Instant.ofEpochSecond(lastSecond) : null,
                all.subList(0, Math.min(top, all.size())),
                largest.stream()
                        .sorted(Comparator.comparingLong((Summary.Transaction each) -> -each.bytes())
                                .thenComparingLong(Summary.Transaction::offset))
                        .toList());
    }
}
