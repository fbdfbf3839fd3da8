package dev.baton.applier.merge;

import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.target.Deadlocks;
import dev.baton.applier.support.Printable;
import dev.baton.filters.Route;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the source's present tables on record, since a shard that has written nothing yet is still a shard. */
final class ShardRegistration {
    private static final Logger LOG = LoggerFactory.getLogger(ShardRegistration.class);
    private static final String TABLES = "SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.TABLES"
            + " WHERE TABLE_TYPE = 'BASE TABLE' AND TABLE_SCHEMA NOT IN ('mysql', 'sys') ORDER BY 1, 2";
    private static final String COLUMNS = "SELECT TABLE_NAME, COLUMN_NAME FROM information_schema.COLUMNS"
            + " WHERE TABLE_SCHEMA = ? ORDER BY ORDINAL_POSITION";

    private final ShardRegistry registry;
    private final Connection source;
    private final Map<String, Map<String, List<String>>> columns = new HashMap<>();

    ShardRegistration(ShardRegistry registry, Connection source) {
        this.registry = registry;
        this.source = source;
    }

    /** @param current whether the channel starts now, so that its log begins with the tables as they are */
    void take(boolean current) throws SQLException {
        List<TableName> tables = new ArrayList<>();
        Queries.forEachRow(
                source, TABLES, List.of(), row -> tables.add(new TableName(row.getString(1), row.getString(2))));
        tables.removeIf(table -> !registry.filter.decide(table).applies());
        report(tables);

        Map<Shard, ShardRecord> known = new HashMap<>();
        Set<TableName> fed = new HashSet<>();
        Set<TableName> shared = ShardStore.targetsOfOthers(registry.pool, registry.channel);
        registry.own("TRUE").forEach(feed -> {
            if (feed.target().equals(registry.filter.destinationOf(feed.shard().table()))) {
                known.put(feed.shard(), feed);
            } else {
                shared.add(feed.target());
            }
        });
        tables.stream()
                .map(registry.filter::destinationOf)
                .filter(target -> !fed.add(target))
                .forEach(shared::add);

        List<ShardRecord> changed = new ArrayList<>();
        Map<TableName, ShardRecord> models = new HashMap<>();
        for (TableName table : tables) {
            TableName target = registry.filter.destinationOf(table);
            ShardRecord old = known.remove(registry.shard(table));
            boolean routed = registry.routing.routeOf(table) != null;
            ShardRecord feed = new ShardRecord(registry.shard(table), target, ShardRecord.State.SEEN)
                    .seenWith(routed || shared.contains(target) ? columnsOf(table) : List.of());
            if (routed && (old == null || old.state() == ShardRecord.State.SEEN)) {
                compare(feed, models.computeIfAbsent(target, unused -> feed), current);
            }
            if (old == null || !old.seen().equals(feed.seen())) {
                changed.add(
                        current && old == null && shared.contains(target)
                                ? ShardStages.placeNow(registry.read(feed).history(), feed, feed.seen())
                                : feed);
            }
        }
        Deadlocks.retry(() -> ShardStore.insert(registry.pool, changed, "seen_columns = VALUES(seen_columns)"));
        MergeLocks.awaitFree(
                registry.pool,
                changed.stream()
                        .map(ShardRecord::target)
                        .filter(shared::contains)
                        .toList());
        for (ShardRecord missing : known.values()) {
            if (missing.state() == ShardRecord.State.SEEN && !tables.isEmpty()) {
                registry.pool.run(ShardStore.deleting(missing));
            }
        }
    }

    /** Further back in the log, two shards that differ now may have been alike, and the log will say how they parted. */
    private void compare(ShardRecord feed, ShardRecord model, boolean current) throws SQLException {
        if (current ? feed.seen().equals(model.seen()) : !ShardStages.areUnrelated(feed.seen(), model.seen())) {
            return;
        }
        SharedTable table = registry.read(feed);
        List<String> available = registry.columnsOf(table);
        if (Stream.of(feed, model)
                .anyMatch(one ->
                        ShardStages.stagesWith(table.history(), one.seen()).isEmpty())) {
            throw feed.seen().equals(available)
                    ? ShardStages.other(model, ColumnNames.show(model.seen()), available)
                    : ShardStages.other(feed, ColumnNames.show(feed.seen()), model.seen());
        }
    }

    private void report(List<TableName> tables) {
        for (Route route : registry.routing.routes()) {
            String matches = tables.stream()
                    .filter(table -> route.equals(registry.routing.routeOf(table)))
                    .map(TableName::toString)
                    .collect(Collectors.joining(", "));
            if (matches.isEmpty()) {
                LOG.warn(
                        "Channel {}: {} matches no table that passes the filters and that the source's account can see",
                        registry.channel,
                        route);
            } else {
                LOG.info("Channel {}: {} matches {}", registry.channel, route, Printable.of(matches));
            }
        }
    }

    private List<String> columnsOf(TableName table) throws SQLException {
        Map<String, List<String>> byTable = columns.get(table.database());
        if (byTable == null) {
            Map<String, List<String>> read = new HashMap<>();
            Queries.forEachRow(
                    source,
                    COLUMNS,
                    List.of(table.database()),
                    row -> read.computeIfAbsent(row.getString(1), unused -> new ArrayList<>())
                            .add(row.getString(2)));
            columns.put(table.database(), read);
            byTable = read;
        }
        return ColumnNames.lower(byTable.getOrDefault(table.table(), List.of()));
    }
}
