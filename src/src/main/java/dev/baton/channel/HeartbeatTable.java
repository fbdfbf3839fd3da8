package dev.baton.channel;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.Sql;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table in pt-heartbeat's layout, whose {@code ts} is the time up to which the target is complete. It has a row for each
 * {@code server_id}, which several channels may share. So each channel keeps its own time in {@code
 * baton.channel_heartbeat}, and the row shows the oldest.
 */
record HeartbeatTable(Connection connection, TableName name) {
    private static final String LAYOUT = """
             (ts VARCHAR(26) NOT NULL, server_id INT UNSIGNED NOT NULL PRIMARY KEY,
              file VARCHAR(255), position BIGINT UNSIGNED,
              relay_master_log_file VARCHAR(255), exec_master_log_pos BIGINT UNSIGNED) ENGINE = InnoDB""";
    private static final String KEY = """
            SELECT LOWER(COLUMN_NAME) FROM information_schema.STATISTICS
            WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND INDEX_NAME = 'PRIMARY'""";

    /** In the target's time zone, in which the tools compare it with NOW(). */
    private static final String OLDEST = """
            SELECT DATE_FORMAT(CONVERT_TZ(complete_up_to, '+00:00', @@GLOBAL.time_zone), '%Y-%m-%dT%H:%i:%s.%f')
            FROM baton.channel_heartbeat WHERE table_schema = ? AND table_name = ? AND server_id = ?
            ORDER BY complete_up_to LIMIT 1""";

    private static final String OWN = " FROM baton.channel_heartbeat WHERE channel = ";

    /** For a target that is not complete up to any time. With no row, the tools would take it to have no lag. */
    private static final String NEVER = "'1970-01-02'";

    private record Row(TableName table, long serverId) {}

    /** Creates it if it is missing, and checks that it can be written. */
    void prepare() throws SQLException {
        if (key().isEmpty()) {
            String known = "SELECT 1 FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = ?";
            if (!Queries.exists(connection, known, name.database())) {
                Queries.execute(connection, "CREATE DATABASE IF NOT EXISTS " + Sql.name(name.database()));
            }
            Queries.execute(connection, "CREATE TABLE IF NOT EXISTS " + Sql.name(name) + LAYOUT);
        }
        if (!key().equals(List.of("server_id"))) {
            throw new StopException(
                    name + " on the target is no heartbeat table: its primary key is not server_id.",
                    "Give --heartbeat-table a table that does not exist yet, such as baton.heartbeat.");
        }
        Queries.execute(
                connection, "REPLACE INTO " + Sql.name(name) + " (ts, server_id) SELECT '', 0 FROM DUAL WHERE FALSE");
    }

    private List<String> key() throws SQLException {
        return Queries.strings(connection, KEY, name.database(), name.table());
    }

    /** @param utc by the target's clock; null for never */
    void write(String channel, long serverId, @Nullable LocalDateTime utc) throws SQLException {
        List<Row> earlier = rowsOf(connection, channel);
        String values = String.join(
                ", ",
                Sql.text(channel),
                Sql.text(name.database()),
                Sql.text(name.table()),
                Long.toString(serverId),
                utc == null
                        ? NEVER
                        : "'" + utc.truncatedTo(ChronoUnit.MICROS).format(DateTimeFormatter.ISO_LOCAL_DATE_TIME) + "'");
        Queries.execute(connection, "REPLACE INTO baton.channel_heartbeat VALUES (" + values + ")");
        Row row = new Row(name, serverId);
        renew(connection, row);
        // After a failover of the source, the row of the old one would pass for a growing lag.
        for (Row old : earlier) {
            if (!old.equals(row)) {
                renewIfPresent(connection, old);
            }
        }
    }

    static boolean knows(Connection connection, String channel) throws SQLException {
        return !rowsOf(connection, channel).isEmpty();
    }

    /** Takes a channel out of whichever table it has kept. */
    static void forget(Connection connection, String channel) throws SQLException {
        for (Row row : rowsOf(connection, channel)) {
            Queries.execute(connection, "DELETE" + OWN + Sql.text(channel));
            renewIfPresent(connection, row);
        }
    }

    private static List<Row> rowsOf(Connection connection, String channel) throws SQLException {
        return Queries.list(
                connection,
                "SELECT table_schema, table_name, server_id" + OWN + "?",
                row -> new Row(new TableName(row.getString(1), row.getString(2)), row.getLong(3)),
                channel);
    }

    private static void renewIfPresent(Connection connection, Row row) throws SQLException {
        if (!new HeartbeatTable(connection, row.table()).key().isEmpty()) {
            renew(connection, row);
        }
    }

    private static void renew(Connection connection, Row row) throws SQLException {
        TableName table = row.table();
        String id = Long.toString(row.serverId());
        List<String> oldest = Queries.strings(connection, OLDEST, table.database(), table.table(), id);
        Queries.execute(
                connection,
                oldest.isEmpty()
                        ? "DELETE FROM " + Sql.name(table) + " WHERE server_id = " + id
                        : "REPLACE INTO " + Sql.name(table) + " (ts, server_id) VALUES (" + Sql.text(oldest.get(0))
                                + ", " + id + ")");
    }
}
