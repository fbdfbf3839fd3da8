package dev.baton.applier.binlog;

import java.util.List;

/** Event type codes. They are numbers, not an enum, because a log may hold codes that are unknown here. */
public final class EventType {
    public static final int QUERY = 2;
    public static final int STOP = 3;
    public static final int ROTATE = 4;
    public static final int INTVAR = 5;
    public static final int APPEND_BLOCK = 9;
    public static final int DELETE_FILE = 11;
    public static final int RAND = 13;
    public static final int USER_VAR = 14;
    public static final int FORMAT_DESCRIPTION = 15;
    public static final int XID = 16;
    public static final int BEGIN_LOAD_QUERY = 17;
    public static final int EXECUTE_LOAD_QUERY = 18;
    public static final int TABLE_MAP = 19;
    public static final int WRITE_ROWS_V1 = 23;
    public static final int UPDATE_ROWS_V1 = 24;
    public static final int DELETE_ROWS_V1 = 25;
    public static final int INCIDENT = 26;
    public static final int HEARTBEAT = 27;
    public static final int IGNORABLE = 28;
    public static final int ROWS_QUERY = 29;
    public static final int WRITE_ROWS = 30;
    public static final int UPDATE_ROWS = 31;
    public static final int DELETE_ROWS = 32;
    public static final int GTID = 33;
    public static final int ANONYMOUS_GTID = 34;
    public static final int PREVIOUS_GTIDS = 35;
    public static final int TRANSACTION_CONTEXT = 36;
    public static final int VIEW_CHANGE = 37;
    public static final int XA_PREPARE = 38;
    public static final int PARTIAL_UPDATE_ROWS = 39;
    public static final int TRANSACTION_PAYLOAD = 40;
    public static final int HEARTBEAT_V2 = 41;
    public static final int GTID_TAGGED = 42;

    /** By code, as SHOW BINLOG EVENTS has them. */
    private static final List<String> NAMES = List.of("""
            - - Query Stop Rotate Intvar - - - Append_block - Delete_file - RAND User_var Format_desc Xid
            Begin_load_query Execute_load_query Table_map - - - Write_rows_v1 Update_rows_v1 Delete_rows_v1 Incident
            Heartbeat Ignorable Rows_query Write_rows Update_rows Delete_rows Gtid Anonymous_Gtid Previous_gtids
            Transaction_context View_change XA_prepare Update_rows_partial Transaction_payload Heartbeat_v2
            Gtid_tagged""".split("[ \n]", -1));

    private EventType() {}

    public static boolean isKnown(int type) {
        return type < NAMES.size() && !NAMES.get(type).equals("-");
    }

    public static String name(int type) {
        return isKnown(type) ? NAMES.get(type) : "Unknown_" + type;
    }

    public static boolean isGtid(int type) {
        return type == GTID || type == ANONYMOUS_GTID || type == GTID_TAGGED;
    }

    public static boolean isStatement(int type) {
        return type == QUERY || type == EXECUTE_LOAD_QUERY;
    }

    public static boolean isRows(int type) {
        return (type >= WRITE_ROWS && type <= DELETE_ROWS)
                || (type >= WRITE_ROWS_V1 && type <= DELETE_ROWS_V1)
                || type == PARTIAL_UPDATE_ROWS;
    }
}
