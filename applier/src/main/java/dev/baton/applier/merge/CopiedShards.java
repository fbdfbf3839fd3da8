package dev.baton.applier.merge;

import dev.baton.applier.error.StopException;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Takes in shards whose rows come from a copy. The log does not show how these came by their columns. For one thread. */
public final class CopiedShards {
    private final ShardRegistry registry;

    CopiedShards(ShardRegistry registry) {
        this.registry = registry;
    }

    /** Whether the stop is for a change that other shards have yet to make. */
    public static boolean isWait(StopException stop) {
        return stop.getCause() instanceof WaitingForShards;
    }

    /** Stops, before anything is created, if routed shards differ in a way that no change on record explains. */
    public void requireAlike(Collection<TableDefinition> sources) throws SQLException {
        Map<TableName, ShardRecord> models = new HashMap<>();
        Map<TableName, SharedTable> tables = new HashMap<>();
        for (TableDefinition source : sources) {
            if (registry.routing.routeOf(source.name()) == null) {
                continue;
            }
            TableName target = registry.filter.destinationOf(source.name());
            SharedTable first = tables.containsKey(target) ? tables.get(target) : peek(source.name());
            tables.put(target, first);
            SharedTable table = first.seenBy(registry.shard(source.name()));
            List<String> columns = ColumnNames.of(source, null);
            ShardRecord model = table.others().stream()
                    .filter(other -> table.definition() != null
                            && other.isActive()
                            && !other.columns().isEmpty())
                    .findFirst()
                    .orElseGet(() -> models.computeIfAbsent(
                            table.name(), unused -> table.feed().withColumns(columns)));
            if (!Set.copyOf(columns).equals(Set.copyOf(model.columns()))
                    && ShardStages.stagesWith(table.history(), columns).isEmpty()) {
                throw ShardStages.other(table.feed(), ColumnNames.show(columns), model.columns());
            }
        }
    }

    /** For a table that is about to be created, and may have been there before. */
    public void forgetPast(TableName target) throws SQLException {
        registry.forgetPast(target);
    }

    /** Says where in its table's history a shard stands, none of whose rows have been copied yet. */
    public void place(TableDefinition source) throws SQLException {
        Shard own = registry.shard(source.name());
        TableName target = registry.filter.destinationOf(source.name());
        if (registry.routing.routeOf(source.name()) == null
                && ShardStore.sample(registry.pool, target, own).stream()
                        .allMatch(feed -> feed.shard().equals(own))) {
            return; // This spares most tables the reading of their definition.
        }
        TableDefinition definition = registry.presentDefinition(target);
        SharedTable table = registry.read(own, target, ShardStore.sample(registry.pool, target, own), definition);
        ShardRecord feed = table.feed();
        List<String> columns = ColumnNames.of(source, null);
        if (registry.coordinates(table) && !feed.columns().equals(columns)) {
            ShardRecord placed = ShardStages.placeNow(table.history(), feed, columns);
            if (!placed.equals(feed)) {
                registry.pool.run(ShardStore.saving(placed));
            }
        }
    }

    /** Whether one of the channel's tables has a change that has not run. */
    public boolean anyChangeIsPending() throws SQLException {
        return !registry.withPendingChanges().isEmpty();
    }

    /** The statements that drop the rows which were deferred, for a shard that is copied again. */
    public List<String> restarting(TableName source) {
        ShardRecord feed = new ShardRecord(
                registry.shard(source), registry.filter.destinationOf(source), ShardRecord.State.ACTIVE);
        return List.of(DeferredTransactions.deleting(feed), ShardStore.updating(feed, "holding = FALSE"));
    }

    /** Also works where baton has never run, as for {@code check}. */
    private SharedTable peek(TableName source) throws SQLException {
        TableName target = registry.filter.destinationOf(source);
        TableDefinition definition = registry.definitionOf(target);
        try (Connection connection = registry.channelTarget.target().pool().getConnection()) {
            return registry.read(registry.shard(source), target, ShardStore.of(connection, target), definition);
        }
    }
}
