package dev.baton.applier.error;

/** The MySQL error numbers that baton raises or acts on. */
public final class ErrorNumber {
    /** The range of the errors that a statement can end with. */
    public static final int FIRST = 1000;

    public static final int LAST = 10_000;

    public static final int ROW_NOT_FOUND = 1032;
    public static final int DATABASE_ACCESS_DENIED = 1044;
    public static final int ACCESS_DENIED = 1045;
    public static final int NULL_NOT_ALLOWED = 1048;
    public static final int UNKNOWN_DATABASE = 1049;
    public static final int DUPLICATE_KEY = 1062;
    public static final int UNKNOWN_ERROR = 1105;
    public static final int TABLE_ACCESS_DENIED = 1142;
    public static final int NO_SUCH_TABLE = 1146;
    public static final int PACKET_TOO_LARGE = 1153;
    public static final int LOCK_WAIT_TIMEOUT = 1205;
    public static final int DEADLOCK = 1213;
    public static final int PRIVILEGE_NEEDED = 1227;
    public static final int SOURCE_CANNOT_SEND_LOG = 1236;
    public static final int XA_UNKNOWN_XID = 1397;
    public static final int DEFINITION_CHANGED = 1412;
    public static final int ROW_IS_REFERENCED = 1451;
    public static final int NO_PARENT_ROW = 1452;
    public static final int INCIDENT_FOR_CLIENTS = 1590;
    public static final int CORRUPT_EVENT = 1610;
    public static final int JSON_DIFF_FAILED = 3648;
    public static final int XA_FILTERED = 3898;
    public static final int REPLICA_FATAL = 13117;
    public static final int INCIDENT = 13119;
    public static final int RELAY_LOG_READ_FAILED = 13121;
    public static final int CONVERSION_REFUSED = 13146;

    private ErrorNumber() {}
}
