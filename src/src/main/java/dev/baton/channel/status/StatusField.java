package dev.baton.channel.status;

/**
 * The lines of a channel's status: those of {@code SHOW REPLICA STATUS} in MySQL's order, then baton's own. One for a
 * feature that baton lacks is empty or 0, so that a script written for MySQL still finds it.
 */
public enum StatusField {
    IO_STATE("Replica_IO_State", false),
    SOURCE_HOST("Source_Host", false),
    SOURCE_USER("Source_User", false),
    SOURCE_PORT("Source_Port", true),
    CONNECT_RETRY("Connect_Retry", true),
    READ_FILE("Source_Log_File", false),
    READ_OFFSET("Read_Source_Log_Pos", true),
    RELAY_FILE("Relay_Log_File", false),
    RELAY_OFFSET("Relay_Log_Pos", true),
    EXECUTED_FILE("Relay_Source_Log_File", false),
    IO_RUNNING("Replica_IO_Running", false),
    SQL_RUNNING("Replica_SQL_Running", false),
    DO_DB("Replicate_Do_DB", false),
    IGNORE_DB("Replicate_Ignore_DB", false),
    DO_TABLE("Replicate_Do_Table", false),
    IGNORE_TABLE("Replicate_Ignore_Table", false),
    WILD_DO_TABLE("Replicate_Wild_Do_Table", false),
    WILD_IGNORE_TABLE("Replicate_Wild_Ignore_Table", false),
    ERRNO("Last_Errno", true),
    ERROR("Last_Error", false),
    SKIP_COUNTER("Skip_Counter", true),
    EXECUTED_OFFSET("Exec_Source_Log_Pos", true),
    RELAY_LOG_SPACE("Relay_Log_Space", true),
    UNTIL_CONDITION("Until_Condition", false),
    UNTIL_FILE("Until_Log_File", false),
    UNTIL_OFFSET("Until_Log_Pos", true),
    SSL_ALLOWED("Source_SSL_Allowed", false),
    SSL_CA("Source_SSL_CA_File", false),
    SSL_CA_PATH("Source_SSL_CA_Path", false),
    SSL_CERT("Source_SSL_Cert", false),
    SSL_CIPHER("Source_SSL_Cipher", false),
    SSL_KEY("Source_SSL_Key", false),
    SECONDS_BEHIND("Seconds_Behind_Source", true),
    SSL_VERIFY("Source_SSL_Verify_Server_Cert", false),
    IO_ERRNO("Last_IO_Errno", true),
    IO_ERROR("Last_IO_Error", false),
    SQL_ERRNO("Last_SQL_Errno", true),
    SQL_ERROR("Last_SQL_Error", false),
    IGNORE_SERVER_IDS("Replicate_Ignore_Server_Ids", false),
    SOURCE_SERVER_ID("Source_Server_Id", true),
    SOURCE_UUID("Source_UUID", false),
    INFO_FILE("Source_Info_File", false),
    DELAY("SQL_Delay", true),
    REMAINING_DELAY("SQL_Remaining_Delay", true),
    SQL_STATE("Replica_SQL_Running_State", false),
    RETRY_COUNT("Source_Retry_Count", true),
    BIND("Source_Bind", false),
    IO_ERROR_TIME("Last_IO_Error_Timestamp", false),
    SQL_ERROR_TIME("Last_SQL_Error_Timestamp", false),
    SSL_CRL("Source_SSL_Crl", false),
    SSL_CRL_PATH("Source_SSL_Crlpath", false),
    RETRIEVED_GTIDS("Retrieved_Gtid_Set", false),
    EXECUTED_GTIDS("Executed_Gtid_Set", false),
    AUTO_POSITION("Auto_Position", true),
    REWRITE_DB("Replicate_Rewrite_DB", false),
    CHANNEL("Channel_Name", false),
    TLS_VERSION("Source_TLS_Version", false),
    PUBLIC_KEY_PATH("Source_public_key_path", false),
    GET_PUBLIC_KEY("Get_Source_public_key", true),
    NETWORK_NAMESPACE("Network_Namespace", false),

    TARGET_HOST("Target_Host", false),
    TARGET_PORT("Target_Port", true),
    LAG("Lag_Ms", true),
    FETCH_LAG("Fetch_Lag_Ms", true),
    APPLY_LAG("Apply_Lag_Ms", true),
    BACKLOG_TRANSACTIONS("Backlog_Transactions", true),
    BACKLOG_BYTES("Backlog_Bytes", true),
    NEXT_TRANSACTION("Next_Transaction", false),
    NEXT_COMMIT_TIME("Next_Commit_Time", false),
    RECEIVED_TRANSACTIONS("Received_Transactions", true),
    APPLIED_TRANSACTIONS("Applied_Transactions", true),
    APPLIED_ROWS("Applied_Rows", true),
    PAUSED("Paused_Stages", false),
    SET_BY_OPTIONS("Set_By_Options", false),
    SET_BY_COMMAND("Set_By_Command", false),
    SKIPS("Pending_Skips", false),
    COPY_STATE("Copy_State", false),
    COPY_PROGRESS("Copy_Progress", false),
    COPY_ROWS("Copy_Rows", true),
    COPY_RATE("Copy_Rows_Per_Second", true),
    COPY_SECONDS_LEFT("Copy_Seconds_Left", true);

    private final String label;
    private final boolean isNumber;

    StatusField(String label, boolean isNumber) {
        this.label = label;
        this.isNumber = isNumber;
    }

    public String label() {
        return label;
    }

    public boolean isNumber() {
        return isNumber;
    }
}
