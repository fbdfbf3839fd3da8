package dev.baton.channel;

import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.ShardStore;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.write.checkpoint.BatonSchema;
import dev.baton.applier.write.checkpoint.ChannelLock;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One channel's rows in the {@code baton} schema: those of every table there that has a column {@code channel}. */
public record ChannelRows(Connection connection, String channel) {
    /** Only a log that may be long gone shows these, and without them a new copy would take what the rules leave out. */
    public static final String INHERITED_RULES = "inherited_rule";

    private static final String TABLES = """
            SELECT c.TABLE_NAME FROM information_schema.COLUMNS c JOIN information_schema.TABLES t USING (TABLE_SCHEMA, TABLE_NAME)
            WHERE c.TABLE_SCHEMA = ? AND c.COLUMN_NAME = 'channel' AND t.TABLE_TYPE = 'BASE TABLE' ORDER BY 1""";

    /** A process that has just ended frees its lock a moment later. */
    private static final int LOCK_WAIT_SECONDS = 3;

    /** By table, where there are any. */
    public Map<String, Long> count() throws SQLException {
        Map<String, Long> counts = new LinkedHashMap<>();
        List<String> tables = Queries.strings(connection, TABLES, Target.SCHEMA);
        BatonSchema.refuseNewer(connection, tables);
        for (String table : tables) {
            long count = Long.parseLong(Queries.string(connection, "SELECT COUNT(*)" + from(table)));
            if (count > 0) {
                counts.put(table, count);
            }
        }
        return counts;
    }

    /** Keeps processes off the channel until the connection ends, and refuses if one has it. */
    public void lock() throws SQLException {
        String query = "SELECT GET_LOCK(" + ChannelLock.lockName(channel) + ", " + LOCK_WAIT_SECONDS + ")";
        if (!Queries.strings(connection, query).contains("1")) {
            throw new StopException(
                    "A baton process with another relay folder runs channel " + channel + " on this target.",
                    "End it first.");
        }
    }

    /** Deletes all or none, but for those in the tables named and in {@link #INHERITED_RULES}. */
    public void deleteAllBut(Set<String> kept) throws SQLException {
        connection.setAutoCommit(false);
        for (String table : count().keySet()) {
            if (kept.contains(table) || table.equals(INHERITED_RULES)) {
                continue;
            }
            if (table.equals("feed")) {
                ShardStore.forget(connection, channel);
            } else if (table.equals("channel_heartbeat")) {
                HeartbeatTable.forget(connection, channel);
            } else {
                Queries.execute(connection, "DELETE" + from(table));
            }
        }
        connection.commit();
    }

    /** Whether the schema is in use at all. */
    public boolean anyChannelHasSome() throws SQLException {
        for (String table : Queries.strings(connection, TABLES, Target.SCHEMA)) {
            if (Queries.exists(
                    connection, "SELECT 1 FROM " + Sql.name(new TableName(Target.SCHEMA, table)) + " LIMIT 1")) {
                return true;
            }
        }
        return false;
    }

    private String from(String table) {
        return " FROM " + Sql.name(new TableName(Target.SCHEMA, table)) + " WHERE channel = " + Sql.text(channel);
    }
}
