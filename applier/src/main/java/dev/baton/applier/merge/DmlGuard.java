package dev.baton.applier.merge;

import dev.baton.applier.error.RetryException;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.statements.TableEffects;
import dev.baton.applier.schema.Catalog;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.support.Printable;
import dev.baton.applier.write.Committer;
import dev.baton.applier.write.batch.Write;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps statement-format DML away from tables that hold the rows of other shards, which it would match too. */
final class DmlGuard {
    private static final int SEVERAL_ROWS = 1242;

    private final ShardRegistry registry;
    private final Catalog catalog;
    /** For each table that a statement has written, whether other shards are on record for it. */
    private final Map<TableName, Boolean> entered = new HashMap<>();

    /** By the source's name, this channel's feeds of tables that others feed too. */
    private @Nullable Map<TableName, ShardRecord> shared;

    DmlGuard(ShardRegistry registry, Catalog catalog) {
        this.registry = registry;
        this.catalog = catalog;
    }

    void forget() {
        entered.clear();
        shared = null;
    }

    /** The reason why the statement cannot run, or null. */
    @Nullable
    StopException refusal(TableEffects effects, Set<TableName> temporary) throws SQLException {
        boolean indirect = effects.sources().isEmpty();
        for (int i = 0; i < effects.sources().size(); i++) {
            TableName source = effects.sources().get(i);
            TableName target = effects.targets().get(i);
            TableDefinition table = temporary.contains(target) ? null : catalog.find(target);
            indirect |= table == null
                    ? !temporary.contains(target) && effects.effect() == TableEffects.Effect.DML
                    : table.hasTriggers();
            if (table != null && !entered.containsKey(source)) {
                entered.put(
                        source, registry.enter(registry.shard(source), target).size() > 1);
            }
            String column = registry.routing.sourceColumnOf(source);
            if (registry.safe
                    && (table == null
                            ? registry.routing.addsSourceColumn(source)
                                    && effects.effect() == TableEffects.Effect.CREATE
                            : column != null && table.indexOf(column) >= 0)) {
                return refuse("changes " + target + ", and would neither fill nor heed its source column " + column);
            }
            if (isShared(source) && !temporary.contains(target)) {
                return refuse("changes " + target + ", and would reach the rows of its other shards too");
            }
        }
        if (!registry.safe || (shared().isEmpty() && registry.routing.routes().isEmpty())) {
            return null;
        }
        for (TableName source : effects.mentions()) {
            TableName target = registry.filter.destinationOf(source);
            if (isShared(source) && !temporary.contains(target) && catalog.find(target) != null) {
                return refuse("reads " + target + ", and would see the rows of its other shards too");
            }
        }
        return indirect && !shared().isEmpty()
                ? refuse("goes through a view, trigger or function, and may reach "
                        + shared().values().iterator().next().target() + ", which has other shards")
                : null;
    }

    /** Makes the transaction fail if a shard has joined since the last look. Its record commits before its rows. */
    void watch(TableEffects effects, Committer committer) throws SQLException {
        for (int i = 0; i < effects.sources().size() && registry.safe; i++) {
            if (entered.containsKey(effects.sources().get(i))) {
                try {
                    committer.add(new Write.Check("DO (SELECT 1 FROM baton.feed WHERE "
                            + StoredNames.of(effects.targets().get(i)) + ")"));
                } catch (SQLException e) {
                    throw e.getErrorCode() == SEVERAL_ROWS ? new RetryException("Another shard has joined") : e;
                }
            }
        }
    }

    private boolean isShared(TableName source) throws SQLException {

        return registry.safe
                && (registry.routing.merges(source)
                        || entered.getOrDefault(source, false)
                        || shared().containsKey(registry.shard(source).table()));
    }

    private Map<TableName, ShardRecord> shared() throws SQLException {
        if (shared == null) {
            Map<TableName, ShardRecord> feeds = new LinkedHashMap<>();
            registry.own("state <> 'GONE' AND (SELECT COUNT(*) FROM baton.feed AS other WHERE other.target_database"
                            + " = feed.target_database AND other.target_table = feed.target_table) > 1")
                    .forEach(feed -> feeds.put(feed.source(), feed));
            shared = feeds;
        }
        return shared;
    }

    private static StopException refuse(String what) {
        return new StopException(
                "A statement-format change " + Printable.of(what) + ".",
                "Set binlog_format=ROW on the source. Make this change by hand to that shard's rows, then go on with --in-doubt=applied.");
    }
}
