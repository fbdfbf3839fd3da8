package dev.baton.io.source;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.mysql.Queries;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Asks a server where its binary log ends. */
public final class LogEnd {
    private static final int FIRST_WITH_BINARY_LOG_STATUS = 80200;
    private static final Set<String> FILE_HEADER = Set.of("Format_desc", "Previous_gtids");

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

    /** Whether a reader that has come so far has every transaction before this end of the source's log. */
    public static boolean isReached(Connection source, Position applied, Position end) throws SQLException {
        if (!end.gtids().isEmpty() && applied.gtids().containsAll(end.gtids())) {
            return true;
        }
        return applied.reaches(end.file(), end.offset()) || (applied.file().equals(end.file()) && isEmpty(source, end));
    }

    /** Whether the file holds no transaction before this place. A checkpoint then stands before its header. */
    private static boolean isEmpty(Connection source, Position end) throws SQLException {
        return Queries.list(
                        source,
                        "SHOW BINLOG EVENTS IN ? LIMIT 2",
                        row -> FILE_HEADER.contains(row.getString("Event_type"))
                                && row.getLong("End_log_pos") == end.offset(),
                        end.file())
                .contains(true);
    }
}
