package dev.baton.applier.copy;

import dev.baton.applier.commit.Destination;
import dev.baton.applier.connection.RawQuery;
import dev.baton.applier.connection.Sql;
import dev.baton.applier.error.StopException;
import dev.baton.applier.lane.Lane;
import dev.baton.applier.merge.Feed;
import dev.baton.applier.merge.Feeds;
import dev.baton.applier.merge.Shard;
import dev.baton.applier.plan.SourceValue;
import dev.baton.applier.plan.TablePlanning;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Whose rows a target table holds: one source table's, those of other shards too, or somebody else's. */
public final class Tenancy {
    private final Destination destination;
    private final TablePlanning planning;

    public Tenancy(Destination destination) {
        this.destination = destination;
        planning = new TablePlanning(destination.options(), destination.target(), destination.charsets());
    }

    /** Stops if a table that is to be copied has rows on the target, other than those of other shards. */
    public void refuseForeignRows(Collection<TableName> sources) throws SQLException {
        for (TableName source : sources) {
            TableName target = planning.filter().destinationOf(source);
            // In this order, since a shard is on record before it writes.
            if (hasRows(target, "TRUE") && !holdsOnlyOtherShards(source, target)) {
                throw new StopException(
                        "The target's " + target + " holds rows that this copy did not put there, and baton never"
                                + " overwrites those.",
                        "Remove them there, or filter " + source + " out. If the target is a copy of the source"
                                + " already, start a new channel with --start=gtids:SET or --start=FILE:POS.");
            }
        }
    }

    private boolean holdsOnlyOtherShards(TableName source, TableName target) throws SQLException {
        List<Shard> shards;
        try (Connection connection = destination.target().pool().getConnection()) {
            shards = writersOf(connection, target);
        }
        boolean fedBefore = shards.remove(shardOf(source));
        String own = ownRows(source, target);
        return !shards.isEmpty() && (own == null ? !fedBefore : !hasRows(target, own));
    }

    /** Puts the tables on record as shards, in the lane's open transaction. */
    void register(Lane lane, Collection<TableName> sources) throws SQLException {
        Map<TableName, TableName> targets = new HashMap<>();
        sources.forEach(
                source -> targets.put(shardOf(source).table(), planning.filter().destinationOf(source)));
        lane.flush();
        Feeds.register(lane.session().connection(), destination.options().channel(), targets);
    }

    void removeRowsOf(Lane lane, TableName source) throws SQLException {
        TableName target = planning.filter().destinationOf(source);
        if (!hasRows(target, "TRUE")) {
            return;
        }
        try (Connection connection = destination.target().pool().getConnection()) {
            // While this lock is held, no other shard can come on record, and so none starts to write.
            RawQuery guard = new RawQuery(connection);
            guard.run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; BEGIN; SELECT 1 FROM baton.feed WHERE"
                    + " target_database = " + Sql.text(target.database()) + " AND target_table = "
                    + Sql.text(target.table()) + " FOR SHARE");
            try {
                boolean alone = List.of(shardOf(source)).containsAll(writersOf(connection, target));
                lane.session().set("foreign_key_checks", "0");
                lane.session().execute(alone ? "TRUNCATE TABLE " + Sql.name(target) : deletion(source, target));
            } finally {
                guard.run("ROLLBACK");
            }
        }
    }

    private String deletion(TableName source, TableName target) throws SQLException {
        String own = ownRows(source, target);
        if (own == null || planning.catalog().require(target).hasTriggers()) {
            throw new StopException(
                    source + " must be copied again, but " + target + " also holds the rows of other shards, and "
                            + (own == null
                                    ? "no --source-column tells them apart."
                                    : "a DELETE would fire its triggers."),
                    "Delete this channel's rows on the target, and start it anew after baton reset.");
        }
        return "DELETE FROM " + Sql.name(target) + " WHERE " + own;
    }

    private Shard shardOf(TableName source) {
        return new Shard(
                destination.options().channel(), planning.filter().rules().fold(source));
    }

    private static List<Shard> writersOf(Connection connection, TableName target) throws SQLException {
        return Feeds.of(connection, target).stream()
                .filter(feed -> feed.state() != Feed.State.SEEN)
                .map(Feed::shard)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** The condition that the source table's rows meet and no others, or null if there is none. */
    private @Nullable String ownRows(TableName source, TableName target) throws SQLException {
        TableDefinition table = planning.catalog().require(target);
        SourceValue origin = planning.sourceValueOf(source, table);
        return origin == null
                ? null
                : "CONVERT(" + Sql.name(table.columns().get(origin.column()).name())
                        + " USING utf8mb4) COLLATE utf8mb4_bin = " + Sql.text(origin.origin());
    }

    private boolean hasRows(TableName target, String condition) throws SQLException {
        return destination.objects().exists(target)
                && destination
                        .lanes()
                        .main()
                        .session()
                        .query("SELECT 1 FROM " + Sql.name(target) + " WHERE " + condition + " LIMIT 1")
                        .next();
    }
}
