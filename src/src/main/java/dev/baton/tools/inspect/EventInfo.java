package dev.baton.tools.inspect;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.binlog.GtidEvent;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.binlog.RotateEvent;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.statements.NoTarget;
import dev.baton.applier.plan.statements.StatementContext;
import dev.baton.applier.plan.types.TypeNames;
import dev.baton.applier.schema.types.BuiltInCharsets;
import java.util.StringJoiner;

/** Says in a line what an event holds, for all but table maps and rows. */
final class EventInfo {
    /** On CREATE and DROP DATABASE, whose logged database is not the session's. */
    private static final int FLAG_NO_USE = 0x08;

    private EventInfo() {}

    static String of(Event event) {
        ByteReader body = event.body();
        return switch (event.type()) {
            case EventType.FORMAT_DESCRIPTION -> format(event.format());
            case EventType.PREVIOUS_GTIDS -> GtidSet.decode(body).toString();
            case EventType.GTID, EventType.GTID_TAGGED ->
                String.valueOf(GtidEvent.parse(event).gtid());
            case EventType.ROTATE -> {
                RotateEvent rotate = RotateEvent.parse(event);
                yield rotate.file() + ":" + rotate.offset();
            }
            case EventType.QUERY, EventType.EXECUTE_LOAD_QUERY -> query(QueryEvent.parse(event));
            case EventType.ROWS_QUERY -> {
                body.skip(1);
                yield body.text(body.remaining());
            }
            case EventType.XID -> "COMMIT, xid " + Long.toUnsignedString(body.unsigned(8));
            case EventType.XA_PREPARE -> body.u8() == 0 ? "XA PREPARE" : "XA COMMIT ONE PHASE";
            case EventType.INTVAR, EventType.RAND, EventType.USER_VAR -> StatementContext.sql(event, NoTarget.INSTANCE);
            case EventType.BEGIN_LOAD_QUERY, EventType.APPEND_BLOCK, EventType.DELETE_FILE ->
                "file " + body.unsigned(4) + ", " + body.remaining() + " bytes";
            case EventType.INCIDENT -> "incident " + body.u16() + ": " + body.text(body.u8());
            case EventType.TRANSACTION_PAYLOAD -> "compressed, " + event.bytes().length + " bytes";
            default -> "";
        };
    }

    static String tableMap(long id, TableMap map) {
        StringJoiner columns = new StringJoiner(", ", map.name() + ", id " + id + " (", ")");
        for (SourceColumn column : map.columns()) {
            Integer collation = column.collationId();
            String type = TypeNames.of(column, collation == null ? null : BuiltInCharsets.numbered(collation));
            columns.add(column.name() == null ? type : column.name() + " " + type);
        }
        return columns.toString();
    }

    private static String format(FormatDescription format) {
        int version = format.version();
        return "MySQL " + version / 10_000 + "." + version / 100 % 100 + "." + version % 100
                + (format.hasChecksums() ? ", CRC32" : ", no checksums");
    }

    private static String query(QueryEvent query) {
        boolean control = query.load() == null && QueryEvent.Control.of(query.event()) != QueryEvent.Control.NONE;
        return (control || query.database().isEmpty() || query.event().hasFlag(FLAG_NO_USE)
                        ? ""
                        : "USE " + Sql.name(query.database()) + "; ")
                + StatementContext.text(query)
                + (query.errorNumber() == 0 ? "" : " -- ended with error " + query.errorNumber());
    }
}
