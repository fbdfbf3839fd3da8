package dev.baton.copy.target;

import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.Shard;
import dev.baton.applier.merge.ShardRecord;
import dev.baton.applier.merge.ShardStore;
import dev.baton.applier.merge.Shards;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.applier.plan.rows.SourceValue;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.connection.WriterConnection;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Whose rows a target table holds: one source table's, those of other shards too, or somebody else's. */
public final class RowOwnership {
    private final ChannelTarget channelTarget;
    private final TablePlanning planning;

    public RowOwnership(ChannelTarget channelTarget) {
        this.channelTarget = channelTarget;
        planning = channelTarget.newPlanning();
    }

    /** Stops if a table that is to be copied has rows on the target, other than those of other shards. */
    public void refuseForeignRows(Collection<TableName> sources) throws SQLException {
        List<TableName> occupied = occupied(sources);
        if (!occupied.isEmpty()) {
            TableName source = occupied.get(0);
            throw new StopException(
                    "The target's " + planning.filter().destinationOf(source)
                            + " holds rows that this copy did not put there, and baton never overwrites those."
                            + (occupied.size() == 1
                                    ? ""
                                    : " The same goes for the copy of " + occupied.subList(1, occupied.size()) + "."),
                    "Filter " + source + " out, or make room for it: " + howToEmpty(source)
                            + " If the target is a copy of the source"
                            + " already, start a new channel with --start=gtids:SET or --start=FILE:POS.");
        }
    }

    /** Those whose place on the target has rows, other than those of other shards. */
    List<TableName> occupied(Collection<TableName> sources) throws SQLException {
        List<TableName> occupied = new ArrayList<>();
        Set<TableName> existing = channelTarget
                .objects()
                .existing(sources.stream().map(planning.filter()::destinationOf).toList());
        for (TableName source : sources) {
            TableName target = planning.filter().destinationOf(source);
            // In this order, since a shard is on record before it writes.
            if (existing.contains(target) && hasRows(target, "TRUE") && !holdsOnlyOtherShards(source, target)) {
                occupied.add(source);
            }
        }
        return occupied;
    }

    /** What the operator can do so that the table can be copied, as the end of a sentence. */
    String howToEmpty(TableName source) throws SQLException {
        TableName target = planning.filter().destinationOf(source);
        if (!isShared(source)) {
            return "drop or empty " + target + " on the target, under foreign_key_checks=0.";
        }
        SourceValue origin = planning.sourceValueOf(source, planning.catalog().require(target));
        return "delete the rows of " + shardOf(source) + " from the target's " + target
                + (origin == null
                        ? ", and that shard's row from baton.feed."
                        : ", those whose source column is '" + origin.origin() + "'.");
    }

    boolean isShared(TableName source) throws SQLException {
        return !List.of(shardOf(source)).containsAll(writersOf(planning.filter().destinationOf(source)));
    }

    /** Stops unless the source table's rows can be told from all others in its place on the target. */
    void requireOwnRowsKnown(TableName source) throws SQLException {
        TableName target = planning.filter().destinationOf(source);
        if (isShared(source) && ownRows(source, target) == null) {
            throw new StopException(
                    target + " also holds the rows of other shards, and no --source-column tells them apart.",
                    "Run baton verify --repair-sql with all of its sources.");
        }
    }

    private List<Shard> writersOf(TableName target) throws SQLException {
        try (Connection connection = channelTarget.target().pool().getConnection()) {
            return writersOf(connection, target);
        }
    }

    private boolean holdsOnlyOtherShards(TableName source, TableName target) throws SQLException {
        List<Shard> shards = writersOf(target);
        boolean fedBefore = shards.remove(shardOf(source));
        String own = ownRows(source, target);
        return !shards.isEmpty() && (own == null ? !fedBefore : !hasRows(target, own));
    }

    /** Puts the tables on record as shards, in the connection's open transaction. */
    void register(WriterConnection writer, Collection<TableName> sources) throws SQLException {
        Map<TableName, TableName> targets = new HashMap<>();
        sources.forEach(
                source -> targets.put(shardOf(source).table(), planning.filter().destinationOf(source)));
        for (TableName target : channelTarget.objects().existing(targets.values())) {
            if (!hasRows(target, "TRUE")) {
                writer.session().queue(ShardStore.deletingGone(target));
            }
        }
        writer.flush();
        ShardStore.register(
                writer.session().connection(), channelTarget.options().channel(), targets);
    }

    void removeRowsOf(WriterConnection writer, TableName source) throws SQLException {
        TableName target = planning.filter().destinationOf(source);
        for (String sql : new Shards(channelTarget, planning).copiedShards().restarting(source)) {
            writer.session().execute(sql);
        }
        if (!hasRows(target, "TRUE")) {
            return;
        }
        try (Connection connection = channelTarget.target().pool().getConnection()) {
            // While this lock is held, no other shard can come on record, and so none starts to write.
            RawQuery guard = new RawQuery(connection);
            guard.run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; BEGIN; SELECT 1 FROM baton.feed WHERE"
                    + " target_database = " + Sql.text(target.database()) + " AND target_table = "
                    + Sql.text(target.table()) + " FOR SHARE");
            try {
                boolean alone = List.of(shardOf(source)).containsAll(writersOf(connection, target));
                writer.session().set("foreign_key_checks", "0");
                writer.session().execute(alone ? truncation(target) : deletion(source, target));
            } finally {
                guard.run("ROLLBACK");
            }
        }
    }

    /** ARCHIVE has neither TRUNCATE nor DELETE, so an empty table takes the place of one that has no triggers. */
    private String truncation(TableName target) throws SQLException {
        TableDefinition table = planning.catalog().require(target);
        if (!table.fingerprint().contains("\n) ENGINE=ARCHIVE ") || table.hasTriggers()) {
            return "TRUNCATE TABLE " + Sql.name(target);
        }
        String spare = "_baton_" + TableCopy.digestOf(table);
        return "DROP TABLE IF EXISTS %2$s, %3$s; CREATE TABLE %2$s LIKE %1$s; RENAME TABLE %1$s TO %3$s, %2$s TO %1$s; DROP TABLE %3$s"
                .formatted(
                        Sql.name(target),
                        Sql.name(new TableName(target.database(), spare + "_new")),
                        Sql.name(new TableName(target.database(), spare + "_old")));
    }

    private String deletion(TableName source, TableName target) throws SQLException {
        String own = ownRows(source, target);
        if (own == null || planning.catalog().require(target).hasTriggers()) {
            throw new StopException(
                    source + " must be copied again, but " + target + " also holds the rows of other shards, and "
                            + (own == null
                                    ? "no --source-column tells them apart."
                                    : "a DELETE would fire its triggers."),
                    "Run baton reset for the channel, and start it anew once its tables have room: "
                            + howToEmpty(source));
        }
        return "DELETE FROM " + Sql.name(target) + " WHERE " + own;
    }

    private Shard shardOf(TableName source) {
        return new Shard(
                channelTarget.options().channel(), planning.filter().rules().fold(source));
    }

    private static List<Shard> writersOf(Connection connection, TableName target) throws SQLException {
        return ShardStore.of(connection, target).stream()
                .filter(feed -> feed.state() != ShardRecord.State.SEEN)
                .map(ShardRecord::shard)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** The condition that the source table's rows meet and no others, or null if there is none. */
    private @Nullable String ownRows(TableName source, TableName target) throws SQLException {
        TableDefinition table = planning.catalog().require(target);
        SourceValue origin = planning.sourceValueOf(source, table);
        return origin == null
                ? null
                : condition(table.columns().get(origin.column()).name(), origin.origin());
    }

    /** As SQL, that the source column holds exactly this origin, whatever its type and collation. */
    public static String condition(String column, String origin) {
        return "CONVERT(" + Sql.name(column) + " USING utf8mb4) COLLATE utf8mb4_bin = " + Sql.text(origin);
    }

    private boolean hasRows(TableName target, String condition) throws SQLException {
        return channelTarget.objects().exists(target)
                && channelTarget
                        .writerConnections()
                        .main()
                        .session()
                        .query("SELECT 1 FROM " + Sql.name(target) + " WHERE " + condition + " LIMIT 1")
                        .next();
    }
}
