package dev.baton.io.source;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Asks a server where its binary log ends. */
public final class LogEnd {
    private static final int FIRST_WITH_BINARY_LOG_STATUS = 80200;

    private LogEnd() {}

    /** @param version such as 80400 for 8.4.0 */
    public static String query(int version) {
        return version >= FIRST_WITH_BINARY_LOG_STATUS ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS";
    }

    /** Reads the answer to {@link #query}. Null if the binary log is off. */
    public static @Nullable Position read(ResultSet row, boolean withGtids) throws SQLException {
        if (!row.next()) {
            return null;
        }
        GtidSet gtids = withGtids ? GtidSet.parse(row.getString("Executed_Gtid_Set")) : GtidSet.EMPTY;
        return new Position(gtids, row.getString("File"), row.getLong("Position"));
    }
}
