package dev.baton.applier.mysql;

import java.util.List;

/**
 * The session variables that baton depends on, on a source or a target. Each connection starts with these, whatever
 * the server's global values and its {@code init_connect} say. None of them takes a privilege, and a server skips
 * those in a comment for a later version.
 */
public final class SessionSettings {
    /** The driver's own first query, which comes before the statements, needs these already. */
    static final String NO_SELECT_LIMITS =
            "sql_select_limit = 18446744073709551615 /*!50708 , max_execution_time = 0 */";

    private static final String TRANSACTIONS = "autocommit = 1, completion_type = NO_CHAIN"
            + " /*!50720 , transaction_isolation = 'REPEATABLE-READ', transaction_read_only = OFF */";

    private static final String QUERIES = "sql_mode = '', time_zone = '+00:00', timestamp = DEFAULT,"
            + " sql_auto_is_null = OFF, sql_safe_updates = OFF, " + NO_SELECT_LIMITS + ","
            + " max_join_size = 18446744073709551615, sql_big_selects = ON"
            + " /*!50712 , range_optimizer_max_mem_size = 8388608 */";

    private static final String WRITES = "foreign_key_checks = ON, unique_checks = ON"
            + " /*!50701 , rbr_exec_mode = STRICT */ /*!90700 , enable_cascade_triggers = OFF */";

    /** The log does not say which engine was the source's default, and only InnoDB commits with the checkpoint. */
    private static final String DDL = "default_storage_engine = InnoDB, default_tmp_storage_engine = InnoDB"
            + " /*!80002 , explicit_defaults_for_timestamp = ON */"
            + " /*!80400 , restrict_fk_on_non_standard_key = OFF */";

    /** baton reads definitions and messages, and takes the rows' values out of the messages that it shows. */
    private static final String TEXTS = "lc_messages = 'en_US', sql_quote_show_create = ON"
            + " /*!80011 , show_create_table_verbosity = OFF */"
            + " /*!80030 , show_gipk_in_create_table_and_information_schema = ON */";

    /** MySQL's defaults. A connection may be idle while others work, and a reader may be held up by the target. */
    private static final String TIMEOUTS = "wait_timeout = 28800, net_read_timeout = 30, net_write_timeout = 60";

    /** The first ends a transaction that {@code init_connect} has left open. */
    public static final List<String> STATEMENTS = List.of(
            "COMMIT AND NO CHAIN NO RELEASE",
            "SET " + String.join(", ", TRANSACTIONS, QUERIES, WRITES, DDL, TEXTS, TIMEOUTS));

    private SessionSettings() {}
}
