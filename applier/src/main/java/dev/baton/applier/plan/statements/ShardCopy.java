package dev.baton.applier.plan.statements;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.Target;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the copy that an online schema change makes of one shard. It is kept in {@code baton.shard_copy}.
 *
 * @param isToolsOwn whether it is certain that a tool fills it with the original's rows
 * @param alter its ALTER, adapted to the rules and naming the original; null before that, and empty if nothing is left
 * @param database with {@code status}, the session of that ALTER
 */
@SuppressWarnings("ArrayRecordComponent")
public record ShardCopy(boolean isToolsOwn, String database, byte[] status, byte @Nullable [] alter) {
    private static final String READ =
            "SELECT source_database, source_name, is_tools_own, default_database, status, statement"
                    + " FROM baton.shard_copy WHERE channel = ?";

    /** All that a channel has at its checkpoint, by the copy's name. */
    public static Map<TableName, ShardCopy> read(Target target, String channel) throws SQLException {
        Map<TableName, ShardCopy> copies = new HashMap<>();
        target.forEachOwnRow(
                READ,
                row -> {
                    TableName name = new TableName(row.getString(1), row.getString(2));
                    copies.put(
                            name, new ShardCopy(row.getBoolean(3), row.getString(4), row.getBytes(5), row.getBytes(6)));
                },
                channel);
        return copies;
    }

    /** The statement that stores one, or deletes it if it is null. */
    public static String sql(String channel, TableName name, @Nullable ShardCopy copy) {
        List<String> key =
                Stream.of(channel, name.database(), name.table()).map(Sql::text).toList();
        if (copy == null) {
            return "DELETE FROM baton.shard_copy WHERE channel = %s AND source_database = %s AND source_name = %s"
                    .formatted(key.toArray());
        }
        return "REPLACE INTO baton.shard_copy VALUES (" + String.join(", ", key) + ", " + copy.isToolsOwn + ", "
                + Sql.text(copy.database) + ", " + Sql.bytes(copy.status) + ", "
                + (copy.alter == null ? "NULL" : Sql.bytes(copy.alter)) + ")";
    }
}
