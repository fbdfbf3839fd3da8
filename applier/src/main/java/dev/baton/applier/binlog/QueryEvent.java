package dev.baton.applier.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement as the source ran it.
 *
 * @param errorNumber what it failed with on the source, or 0
 * @param status the session's settings, undecoded
 * @param sql in the client character set that {@code status} names
 * @param load for LOAD DATA, where its file and its file clause are
 */
public record QueryEvent(
        Event event,
        long threadId,
        int errorNumber,
        byte[] status,
        String database,
        byte[] sql,
        @Nullable Load load) {
    private static final int POST_HEADER_LENGTH = 13;

    /** @param duplicates 0 for an error, 1 for IGNORE, 2 for REPLACE */
    public record Load(long fileId, int clauseStart, int clauseEnd, int duplicates) {}

    /** What a statement does to the transaction around it. The server writes these texts itself. */
    public enum Control {
        BEGIN("BEGIN"),
        COMMIT("COMMIT"),
        ROLLBACK("ROLLBACK"),
        SAVEPOINT("SAVEPOINT "),
        ROLLBACK_TO("ROLLBACK TO "),
        XA_START("XA START "),
        XA_END("XA END "),
        XA_COMMIT("XA COMMIT "),
        XA_ROLLBACK("XA ROLLBACK "),
        NONE("");

        private static final List<Control> ALL = List.of(values());

        private final String text;

        Control(String text) {
            this.text = text;
        }

        /** NONE for any event but a QUERY. Cheap enough for every transaction: it copies nothing. */
        public static Control of(Event query) {
            if (query.type() != EventType.QUERY) {
                return NONE;
            }
            ByteReader in = query.body();
            in.skip(8);
            int databaseLength = in.u8();
            in.skip(2);
            in.skip(in.u16() + databaseLength + 1L);
            for (Control control : ALL) {
                if (control.matches(query.bytes(), in.position(), in.remaining())) {
                    return control;
                }
            }
            return NONE;
        }

        /** What follows the keywords: a savepoint's name or an XA transaction's id. */
        public String argument(QueryEvent query) {
            return new String(query.sql, text.length(), query.sql.length - text.length(), UTF_8);
        }

        private boolean matches(byte[] bytes, int start, int length) {
            if (text.endsWith(" ") ? length < text.length() : length != text.length()) {
                return false;
            }
            for (int i = 0; i < text.length(); i++) {
                if (bytes[start + i] != text.charAt(i)) {
                    return false;
                }
            }
            return true;
        }
    }

    /** Another statement of the same session, which loads no file. */
    public QueryEvent withSql(byte[] other) {
        return new QueryEvent(event, threadId, errorNumber, status, database, other, null);
    }

    /** Reads a QUERY or an EXECUTE_LOAD_QUERY event. */
    public static QueryEvent parse(Event event) {
        ByteReader body = event.body();
        ByteReader header = body.slice(POST_HEADER_LENGTH);
        long threadId = header.unsigned(4);
        header.skip(4);
        int databaseLength = header.u8();
        int errorNumber = header.u16();
        Load load = event.type() == EventType.EXECUTE_LOAD_QUERY
                ? new Load(body.unsigned(4), (int) body.unsigned(4), (int) body.unsigned(4), body.u8())
                : null;
        byte[] status = body.bytes(header.u16());
        String database = body.text(databaseLength);
        body.skip(1);
        byte[] sql = body.bytes(body.remaining());
        if (load != null
                && (load.clauseStart < 0 || load.clauseStart > load.clauseEnd || load.clauseEnd > sql.length)) {
            throw ByteReader.damaged("its file clause lies outside its statement");
        }
        return new QueryEvent(event, threadId, errorNumber, status, database, sql, load);
    }

    /** Whether it is a Query event other than BEGIN, COMMIT and the like. */
    public static boolean isStatement(Event event) {
        return event.type() == EventType.QUERY && Control.of(event) == Control.NONE;
    }
}
