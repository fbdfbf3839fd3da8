package dev.baton.it.faults;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventHeader;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.binlog.RowsEvent;

/** A binary log without GTIDs, built event by event, for what no server at hand writes. Tables are in {@code app}. */
final class BuiltLog {
    private static final int INT = 3;
    private static final int VERSION_TEXT_OFFSET = 2;
    private static final long WRITTEN = 1_700_000_000;
    private static final long SERVER_ID = 77;

    private final ByteSink log = new ByteSink().bytes(EventReader.magic());

    /** @param version as long as {@code 8.0.30} */
    BuiltLog(String version) {
        byte[] format = FormatDescription.ownBody(true);
        System.arraycopy(version.getBytes(US_ASCII), 0, format, VERSION_TEXT_OFFSET, version.length());
        event(EventType.FORMAT_DESCRIPTION, 0, new ByteSink().bytes(format));
    }

    byte[] bytes() {
        return log.toArray();
    }

    BuiltLog event(int type, int flags, ByteSink body) {
        long end = log.size() + Event.HEADER_LENGTH + body.size() + Event.CHECKSUM_LENGTH;
        log.bytes(new EventHeader(WRITTEN, type, SERVER_ID, end, flags).build(body.toArray(), true));
        return this;
    }

    BuiltLog query(String sql) {
        return event(
                EventType.QUERY, 0, new ByteSink().littleEndian(1, 4).zeros(10).text(sql));
    }

    BuiltLog begin() {
        return query("BEGIN");
    }

    BuiltLog commit() {
        return event(EventType.XID, 0, new ByteSink().zeros(8));
    }

    /** Maps a table of one INT. */
    BuiltLog map(long id, String table) {
        return map(id, table, INT);
    }

    /** Maps up to eight columns, of types that have no metadata. */
    BuiltLog map(long id, String table, int... types) {
        ByteSink body = new ByteSink().littleEndian(id, 6).zeros(2);
        body.u8(3).text("app").u8(0).u8(table.length()).text(table).u8(0).packed(types.length);
        for (int type : types) {
            body.u8(type);
        }
        return event(EventType.TABLE_MAP, 0, body.packed(0).u8(0xFF));
    }

    /** Inserts into a table of one INT, and leaves the statement open. */
    BuiltLog insert(long id, int value) {
        return insert(id, value, 0);
    }

    BuiltLog insertLast(long id, int value) {
        return insert(id, value, RowsEvent.FLAG_STATEMENT_END);
    }

    private BuiltLog insert(long id, int value, int flags) {
        ByteSink body = new ByteSink().littleEndian(id, 6).littleEndian(flags, 2);
        body.littleEndian(2, 2).packed(1).u8(1).u8(0).littleEndian(value, 4);
        return event(EventType.WRITE_ROWS, 0, body);
    }

    /** A whole transaction that inserts into table {@code a}. */
    BuiltLog transaction(int value) {
        return begin().map(1, "a").insertLast(1, value).commit();
    }

    /** A statement of one v1 event, whose images have every column and no NULL. */
    BuiltLog rowsV1(int type, long id, int columns, byte[]... images) {
        ByteSink body = new ByteSink().littleEndian(id, 6).littleEndian(RowsEvent.FLAG_STATEMENT_END, 2);
        body.packed(columns).u8(0xFF);
        if (type == EventType.UPDATE_ROWS_V1) {
            body.u8(0xFF);
        }
        for (byte[] image : images) {
            body.u8(0).bytes(image);
        }
        return event(type, 0, body);
    }
}
