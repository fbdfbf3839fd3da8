package dev.baton.applier.merge;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** Reads and writes {@code baton.feed}: who feeds which table of the target. Every connection is to the target. */
public final class ShardStore {
    static final String ACTIVATE = "state = IF(state = 'FOUNDER', state, 'ACTIVE')";

    /** A {@link #sample} that is smaller than this holds all. */
    static final int SAMPLE = 3;

    private static final int ROWS_PER_STATEMENT = 200;
    private static final String INSERT = "INSERT INTO baton.feed (target_database, target_table, channel,"
            + " source_database, source_table, state, seen_columns, own_columns, passed, waived) VALUES ";

    private ShardStore() {}

    /** Every shard that has fed the table or is known to. It only reads, also where baton has never run. */
    public static List<ShardRecord> of(Connection connection, TableName target) throws SQLException {
        return onRecord(connection, StoredNames.of(target));
    }

    /** Likewise, all that one channel feeds or has fed. */
    public static List<ShardRecord> of(Connection connection, String channel) throws SQLException {
        return onRecord(connection, "channel = " + Sql.text(channel));
    }

    private static List<ShardRecord> onRecord(Connection connection, String condition) throws SQLException {
        try {
            return where(StatementCall.on(connection), condition);
        } catch (SQLException e) {
            if (TargetErrors.isMissingTable(e)) {
                return List.of();
            }
            throw e;
        }
    }

    /** Says, before any row is written, that the channel fills these target tables from these source tables. */
    public static void register(Connection connection, String channel, Map<TableName, TableName> targetBySource)
            throws SQLException {
        List<ShardRecord> feeds = new ArrayList<>();
        targetBySource.forEach((source, target) ->
                feeds.add(new ShardRecord(new Shard(channel, source), target, ShardRecord.State.ACTIVE)));
        // One that comes back has missed changes, so its place among them is no longer known.
        insert(
                StatementCall.on(connection),
                feeds,
                "own_columns = IF(state = 'GONE', '', own_columns), passed = IF(state = 'GONE', '', passed),"
                        + " waived = IF(state = 'GONE', '', waived), " + ACTIVATE);
    }

    /** Forgets a channel. Where other channels go on feeding a table, it stays on record that its rows are there. */
    public static void forget(Connection connection, String channel) throws SQLException {
        StatementCall runner = StatementCall.on(connection);
        String own = Sql.text(channel);
        runner.run(
                "DELETE baton.feed FROM baton.feed JOIN (SELECT target_database, target_table FROM baton.feed GROUP BY 1, 2"
                        + " HAVING SUM(channel = " + own + ") > 0 AND SUM(channel <> " + own
                        + " AND state <> 'GONE') = 0) unfed USING (target_database, target_table)");
        runner.run("DELETE FROM baton.feed WHERE state = 'SEEN' AND channel = " + own);
        runner.run("UPDATE baton.feed SET state = 'GONE', own_columns = '', passed = '', waived = '', waiting = FALSE,"
                + " holding = FALSE WHERE channel = " + own);
    }

    static List<ShardRecord> of(StatementCall runner, TableName target) throws SQLException {
        return where(runner, StoredNames.of(target));
    }

    /** The tables that other channels feed or have fed. */
    static Set<TableName> targetsOfOthers(StatementCall runner, String channel) throws SQLException {
        Set<TableName> targets = new HashSet<>();
        ResultSet row = runner.run(
                "SELECT DISTINCT target_database, target_table FROM baton.feed WHERE channel <> " + Sql.text(channel));
        while (row.next()) {
            targets.add(StoredNames.name(row, "target"));
        }
        return targets;
    }

    /** The shard, if it is on record, and enough others to show that the table is shared. Thousands may feed it. */
    static List<ShardRecord> sample(StatementCall runner, TableName target, Shard shard) throws SQLException {
        List<ShardRecord> some = select(runner, StoredNames.of(target), " LIMIT " + SAMPLE);
        if (some.size() == SAMPLE && ShardRegistry.find(shard, some).isEmpty()) {
            some.addAll(where(runner, rowOf(new ShardRecord(shard, target, ShardRecord.State.SEEN))));
        }
        return some;
    }

    static List<ShardRecord> where(StatementCall runner, String condition) throws SQLException {
        return select(runner, condition, "");
    }

    private static List<ShardRecord> select(StatementCall runner, String condition, String limit) throws SQLException {
        List<ShardRecord> feeds = new ArrayList<>();
        ResultSet row = runner.run("SELECT * FROM baton.feed WHERE " + condition
                + " ORDER BY target_database, target_table, channel, source_database, source_table" + limit);
        while (row.next()) {
            feeds.add(new ShardRecord(
                    new Shard(StoredNames.text(row, "channel"), StoredNames.name(row, "source")),
                    StoredNames.name(row, "target"),
                    ShardRecord.State.valueOf(StoredNames.text(row, "state")),
                    StoredNames.names(row, "seen_columns"),
                    StoredNames.names(row, "own_columns"),
                    BitSet.valueOf(row.getBytes("passed")),
                    BitSet.valueOf(row.getBytes("waived")),
                    row.getBoolean("holding")));
        }
        return feeds;
    }

    /** @param ifKnown the assignments for one that is there already, which may read the row {@code given} */
    static void insert(StatementCall runner, List<ShardRecord> feeds, String ifKnown) throws SQLException {
        for (int start = 0; start < feeds.size(); start += ROWS_PER_STATEMENT) {
            List<ShardRecord> some = feeds.subList(start, Math.min(feeds.size(), start + ROWS_PER_STATEMENT));
            runner.run(insertion(some, ifKnown));
        }
    }

    /** The statement that stores the feed's state and progress. */
    static String saving(ShardRecord feed) {
        return insertion(
                List.of(feed),
                "state = VALUES(state), own_columns = VALUES(own_columns), passed = VALUES(passed),"
                        + " waived = VALUES(waived)");
    }

    /** The statement for a table that holds no rows of the shards that have left it. */
    public static String deletingGone(TableName target) {
        return "DELETE FROM baton.feed WHERE state = 'GONE' AND " + StoredNames.of(target);
    }

    /** The statement for a table that holds no rows of the channel any more. */
    public static String deleting(TableName target, String channel) {
        return "DELETE FROM baton.feed WHERE channel = " + Sql.text(channel) + " AND " + StoredNames.of(target);
    }

    static String updating(ShardRecord feed, String assignments) {
        return "UPDATE baton.feed SET " + assignments + " WHERE " + rowOf(feed);
    }

    static String deleting(ShardRecord feed) {
        return "DELETE FROM baton.feed WHERE " + rowOf(feed);
    }

    static String rowOf(ShardRecord feed) {
        return StoredNames.of(feed.target()) + " AND channel = "
                + Sql.text(feed.shard().channel()) + " AND source_database = "
                + Sql.text(feed.source().database()) + " AND source_table = "
                + Sql.text(feed.source().table());
    }

    private static String insertion(List<ShardRecord> feeds, String ifKnown) {
        StringJoiner sql = new StringJoiner(", ", INSERT, " ON DUPLICATE KEY UPDATE " + ifKnown);
        for (ShardRecord feed : feeds) {
            sql.add(StoredNames.values(
                    StoredNames.sql(feed.target()),
                    Sql.text(feed.shard().channel()),
                    StoredNames.sql(feed.source()),
                    Sql.text(feed.state().name()),
                    StoredNames.sql(feed.seen()),
                    StoredNames.sql(feed.columns()),
                    Sql.bytes(feed.passed().toByteArray()),
                    Sql.bytes(feed.waived().toByteArray())));
        }
        return sql.toString();
    }
}
