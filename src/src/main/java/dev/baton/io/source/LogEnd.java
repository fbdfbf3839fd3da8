package dev.baton.io.source;

/** Asks a server where its binary log ends. */
public final class LogEnd {
    private static final int FIRST_WITH_BINARY_LOG_STATUS = 80200;

    private LogEnd() {}

    /** @param version such as 80400 for 8.4.0 */
    public static String query(int version) {
        return version >= FIRST_WITH_BINARY_LOG_STATUS ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS";
    }
}
