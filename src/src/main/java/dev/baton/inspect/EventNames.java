package dev.baton.inspect;

import java.util.List;

/** The names of event types, as SHOW BINLOG EVENTS has them. */
final class EventNames {
    private static final List<String> BY_CODE = List.of("""
            - - Query Stop Rotate Intvar - - - Append_block - Delete_file - RAND User_var Format_desc Xid
            Begin_load_query Execute_load_query Table_map - - - Write_rows_v1 Update_rows_v1 Delete_rows_v1 Incident
            Heartbeat Ignorable Rows_query Write_rows Update_rows Delete_rows Gtid Anonymous_Gtid Previous_gtids
            Transaction_context View_change XA_prepare Update_rows_partial Transaction_payload Heartbeat_v2
            Gtid_tagged""".split("\\s", -1));

    private EventNames() {}

    static boolean isUnknown(int type) {
        return type >= BY_CODE.size() || BY_CODE.get(type).equals("-");
    }

    static String of(int type) {
        return isUnknown(type) ? "Unknown_" + type : BY_CODE.get(type);
    }
}
