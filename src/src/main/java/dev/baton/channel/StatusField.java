package dev.baton.channel;

/** The lines of a channel's status, under the names of {@code SHOW REPLICA STATUS} where it has them. */
public enum StatusField {
    CHANNEL("Channel_Name", false),
    SOURCE_HOST("Source_Host", false),
    SOURCE_PORT("Source_Port", true),
    SOURCE_USER("Source_User", false),
    SOURCE_UUID("Source_UUID", false),
    SOURCE_SERVER_ID("Source_Server_Id", true),
    TARGET_HOST("Target_Host", false),
    TARGET_PORT("Target_Port", true),
    IO_RUNNING("Replica_IO_Running", false),
    SQL_RUNNING("Replica_SQL_Running", false),
    READ_FILE("Source_Log_File", false),
    READ_OFFSET("Read_Source_Log_Pos", true),
    EXECUTED_FILE("Relay_Source_Log_File", false),
    EXECUTED_OFFSET("Exec_Source_Log_Pos", true),
    RETRIEVED_GTIDS("Retrieved_Gtid_Set", false),
    EXECUTED_GTIDS("Executed_Gtid_Set", false),
    RELAY_LOG_SPACE("Relay_Log_Space", true),
    IO_ERRNO("Last_IO_Errno", true),
    IO_ERROR("Last_IO_Error", false),
    IO_ERROR_TIME("Last_IO_Error_Timestamp", false),
    SQL_ERRNO("Last_SQL_Errno", true),
    SQL_ERROR("Last_SQL_Error", false),
    SQL_ERROR_TIME("Last_SQL_Error_Timestamp", false);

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
