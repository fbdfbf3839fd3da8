package dev.baton.applier.merge;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventHeader;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.write.batch.Write;
import dev.baton.filters.TableName;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.UUID;

/**
 * Reads and writes one channel's {@code baton.held_rows}. Each entry is a label, a table map and a rows event, in as many
 * parts as they need. The label is an ignorable event that names the transaction. Format 1 wrote none.
 */
final class DeferredStore {
    private static final int PART_SIZE = 256 << 10;
    private static final int PARTS_PER_QUERY = 32;
    private static final int LABELS_PER_QUERY = 4096;
    private static final int LABEL_LENGTH = Event.HEADER_LENGTH + 25;

    /** @param commitMillis by the source's clock */
    record Transaction(UUID id, long commitMillis) {}

    /** What an entry is about, and the numbers of its first and last part. */
    record Label(Transaction transaction, AffectedTables.Write write, long first, long last) {}

    /** @param columns with {@code passed}, the shard's place in its table's history at the time */
    record Entry(
            TableName source,
            TableName target,
            List<String> columns,
            BitSet passed,
            Event tableMap,
            Event rows,
            String zone) {}

    @FunctionalInterface
    interface Reader<T> {
        void accept(T next) throws SQLException, IOException;
    }

    private final StatementCall pool;
    private final String channel;

    DeferredStore(StatementCall pool, String channel) {
        this.pool = pool;
        this.channel = Sql.text(channel);
    }

    List<Write> inserting(Transaction transaction, Entry entry) {
        ByteSink label = new ByteSink()
                .littleEndian(transaction.id.getMostSignificantBits(), 8)
                .littleEndian(transaction.id.getLeastSignificantBits(), 8)
                .littleEndian(transaction.commitMillis, 8)
                .u8(RowsEvent.parse(entry.rows).kind() == RowKind.INSERT ? 1 : 0);
        ByteSink all =
                new ByteSink().bytes(new EventHeader(0, EventType.IGNORABLE, 0, 0, 0).build(label.toArray(), false));
        for (Event event : List.of(entry.tableMap, entry.rows)) {
            int start = all.size();
            EventHeader.finish(all.bytes(event.bytes(), 0, event.bodyEnd()), start);
        }
        List<Write> steps = new ArrayList<>();
        for (int start = 0; start < all.size(); start += PART_SIZE) {
            int end = Math.min(all.size(), start + PART_SIZE);
            steps.add(new Write.Own("INSERT INTO baton.held_rows VALUES "
                    + StoredNames.values(
                            "NULL",
                            StoredNames.sql(entry.target),
                            channel,
                            StoredNames.sql(entry.source),
                            StoredNames.sql(entry.columns),
                            Sql.bytes(entry.passed.toByteArray()),
                            Integer.toString(entry.rows.format().version()),
                            "FALSE",
                            Sql.text(entry.zone),
                            Boolean.toString(end == all.size()),
                            Sql.bytes(Arrays.copyOfRange(all.array(), start, end)))));
        }
        return steps;
    }

    Write deleting(long first, long last) {
        return new Write.Own("DELETE FROM baton.held_rows WHERE " + between(first, last));
    }

    /** In the source's order. */
    void readLabels(Reader<Label> reader) throws SQLException, IOException {
        String columns =
                "number, source_database, source_table, is_last_part, LEFT(events, " + LABEL_LENGTH + ") AS events";
        ByteSink head = new ByteSink();
        long[] first = {0};
        scan(columns, 0, Long.MAX_VALUE, LABELS_PER_QUERY, row -> {
            if (head.size() == 0) {
                head.bytes(row.getBytes("events"));
                first[0] = row.getLong("number");
            }
            if (row.getBoolean("is_last_part")) {
                reader.accept(label(head.toArray(), StoredNames.name(row, "source"), first[0], row.getLong("number")));
                head.truncate(0);
            }
        });
    }

    private static Label label(byte[] head, TableName source, long first, long last) {
        if (head[Event.TYPE_OFFSET] != EventType.IGNORABLE) {
            Transaction own = new Transaction(new UUID(0, first), 1000 * ByteReader.littleEndian(head, 0, 4));
            return new Label(own, new AffectedTables.Write(source, false), first, last);
        }
        ByteReader in = new ByteReader(head, Event.HEADER_LENGTH, head.length);
        Transaction transaction = new Transaction(new UUID(in.unsigned(8), in.unsigned(8)), in.unsigned(8));
        return new Label(transaction, new AffectedTables.Write(source, in.u8() != 0), first, last);
    }

    /** Those with parts of these numbers, in the source's order. */
    void readEntries(long first, long last, Reader<Entry> reader) throws SQLException, IOException {
        ByteSink events = new ByteSink();
        scan("*", first, last, PARTS_PER_QUERY, row -> {
            events.bytes(row.getBytes("events"));
            if (row.getBoolean("is_last_part")) {
                reader.accept(entry(row, events.toArray()));
                events.truncate(0);
            }
        });
    }

    private static Entry entry(ResultSet row, byte[] bytes) throws SQLException, IOException {
        FormatDescription format =
                FormatDescription.ofStoredEvents(row.getInt("source_version"), row.getBoolean("has_checksums"));
        EventReader events = new EventReader(new ByteArrayInputStream(bytes), "the rows that were deferred", 0, format);
        Event first = requireNonNull(events.next());
        return new Entry(
                StoredNames.name(row, "source"),
                StoredNames.name(row, "target"),
                StoredNames.names(row, "own_columns"),
                BitSet.valueOf(row.getBytes("passed")),
                first.type() == EventType.IGNORABLE ? requireNonNull(events.next()) : first,
                requireNonNull(events.next()),
                StoredNames.text(row, "zone"));
    }

    private void scan(String columns, long first, long last, int limit, Reader<ResultSet> reader)
            throws SQLException, IOException {
        long next = first;
        for (int count = limit; count == limit; ) {
            ResultSet row = pool.run("SELECT " + columns + " FROM baton.held_rows WHERE " + between(next, last)
                    + " ORDER BY number LIMIT " + limit);
            for (count = 0; row.next(); count++) {
                next = row.getLong("number") + 1;
                reader.accept(row);
            }
        }
    }

    private String between(long first, long last) {
        return "channel = " + channel + " AND number BETWEEN " + first + " AND " + last;
    }
}
