package dev.baton.applier.merge;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.plan.statements.Clause;
import dev.baton.applier.plan.statements.ColumnSpec;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.schema.Catalog;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.support.Printable;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.filters.Route;
import dev.baton.filters.Routing;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One channel's way to what the target has on record about shards. For one thread. */
final class ShardRegistry {
    private static final Logger LOG = LoggerFactory.getLogger(ShardRegistry.class);

    final ChannelTarget channelTarget;
    final String channel;
    final TableFilter filter;
    final Routing routing;
    final boolean safe;
    final StatementCall pool;
    private final Catalog planned;
    private final Catalog fresh;

    /** Feeds of tables that nobody else has. They are stored together, before the first of their rows is written. */
    private final Set<ShardRecord> unsaved = new LinkedHashSet<>();

    ShardRegistry(ChannelTarget channelTarget, TablePlanning planning) {
        this.channelTarget = channelTarget;
        filter = planning.filter();
        planned = planning.catalog();
        channel = channelTarget.options().channel();
        routing = filter.rules().routing();
        safe = channelTarget.options().semantics() == Semantics.SAFE;
        pool = StatementCall.on(channelTarget.target());
        fresh = new Catalog(
                channelTarget.target().pool(),
                channelTarget.charsets()::collation,
                channelTarget.target().facts().ignoresCase());
    }

    Shard shard(TableName source) {
        return new Shard(channel, filter.rules().fold(source));
    }

    boolean isRouted(ShardRecord feed) {
        return routing.isRouted(feed.source());
    }

    /** Whether rows of other shards can be in the table, known or not. */
    boolean isShared(SharedTable table) {
        return table.feeds().size() > 1 || routing.merges(table.feed().source());
    }

    /** Whether its shards' DDL is matched up. A native replica does no such thing, but it has no routes either. */
    boolean coordinates(SharedTable table) {
        return isShared(table) && (safe || isRouted(table.feed()));
    }

    void save(ShardRecord feed) throws SQLException {
        pool.run(ShardStore.saving(feed));
    }

    List<ShardRecord> where(String condition) throws SQLException {
        return ShardStore.where(pool, condition);
    }

    List<ShardRecord> own(String condition) throws SQLException {
        return where("channel = " + Sql.text(channel) + " AND " + condition);
    }

    List<ShardRecord> withPendingChanges() throws SQLException {
        return own(
                "(target_database, target_table) IN (SELECT target_database, target_table FROM baton.table_change WHERE state <> 'DONE')");
    }

    /** Drops what is on record about an earlier table of that name. */
    void forgetPast(TableName target) throws SQLException {
        pool.run(TableHistoryStore.deleting(target) + "; " + ShardStore.deletingGone(target)
                + "; UPDATE baton.feed SET own_columns = '', passed = '', waived = '' WHERE " + StoredNames.of(target));
    }

    @Nullable
    TableDefinition definitionOf(TableName target) throws SQLException {
        return fresh.readAnew(target);
    }

    /** As it is now. A shard that is not on record counts as {@link ShardRecord.State#SEEN}. */
    SharedTable read(TableName source, TableName target) throws SQLException {
        TableDefinition definition = presentDefinition(target);
        return read(shard(source), target, ShardStore.of(pool, target), definition);
    }

    /** Reads it anew only if it has changed. */
    @Nullable
    TableDefinition presentDefinition(TableName target) throws SQLException {
        TableDefinition known = planned.unchanged(target);
        known = known != null ? known : fresh.unchanged(target);
        return known != null ? known : definitionOf(target);
    }

    SharedTable read(ShardRecord feed) throws SQLException {
        return read(feed.source(), feed.target());
    }

    /** @param definition must have been read first: a commit then shows if the history has moved on from it */
    SharedTable read(Shard shard, TableName target, List<ShardRecord> feeds, @Nullable TableDefinition definition)
            throws SQLException {
        TableHistory history = definition == null || feeds.isEmpty()
                ? new TableHistory(List.of())
                : TableHistoryStore.read(
                        pool,
                        target,
                        TableHistoryStore.digest(definition),
                        channelTarget.target().facts().version());
        return new SharedTable(new ShardRecord(shard, target, ShardRecord.State.SEEN), feeds, history, definition)
                .seenBy(shard);
    }

    static Optional<ShardRecord> find(Shard shard, List<ShardRecord> feeds) {
        return feeds.stream().filter(feed -> feed.shard().equals(shard)).findFirst();
    }

    /**
     * Puts the shard on record, and returns the table's feeds: only a sample, if it has been compared with the others
     * already. A table that is the shard's alone can wait.
     */
    List<ShardRecord> enter(Shard shard, TableName target) throws SQLException {
        List<ShardRecord> feeds = ShardStore.sample(pool, target, shard);
        ShardRecord known = find(shard, feeds).orElse(null);
        if (feeds.size() >= ShardStore.SAMPLE
                && (known == null || !known.isActive() || known.columns().isEmpty())) {
            feeds = ShardStore.of(pool, target);
        }
        Route route = routing.routeOf(shard.table());
        if (route == null && feeds.size() == (known == null ? 0 : 1)) {
            if (known == null || !known.isActive()) {
                unsaved.add(new ShardRecord(shard, target, ShardRecord.State.ACTIVE));
            }
        } else if (known == null) {
            announce(shard, target);
            ShardStore.insert(pool, List.of(new ShardRecord(shard, target, ShardRecord.State.SEEN)), "state = state");
            // If this channel fed it before, nobody takes it for their own, and waiting could deadlock.
            if (feeds.stream().noneMatch(feed -> feed.shard().channel().equals(channel))) {
                MergeLocks.awaitFree(pool, List.of(target));
            }
            return ShardStore.of(pool, target);
        }
        return feeds;
    }

    void announce(Shard shard, TableName target) {
        Route route = routing.routeOf(shard.table());
        if (route != null) {
            LOG.info(
                    "Channel {}: {} matches {}, which goes to {}",
                    channel,
                    route,
                    Printable.of(shard.table().toString()),
                    target);
        }
    }

    void saveEntries() throws SQLException {
        if (!unsaved.isEmpty()) {
            ShardStore.insert(pool, List.copyOf(unsaved), ShardStore.ACTIVATE);
            MergeLocks.awaitFree(pool, unsaved.stream().map(ShardRecord::target).toList());
            unsaved.clear();
        }
    }

    /** Null unless the table has a column for the shard's origin. */
    @Nullable
    String sourceColumnOf(SharedTable table) {
        String name = routing.sourceColumnOf(table.feed().source());
        return name != null && table.definition() != null && table.definition().indexOf(name) >= 0 ? name : null;
    }

    /** The condition for the shard's rows in a table with such a column. */
    String ownRows(SharedTable table) {
        return Sql.name(requireNonNull(sourceColumnOf(table))) + " = "
                + Sql.text(table.feed().origin());
    }

    /** The target's columns that a shard can have. */
    List<String> columnsOf(SharedTable table) {
        TableDefinition definition = table.definition();
        return definition == null
                ? List.of()
                : ColumnNames.of(definition, routing.sourceColumnOf(table.feed().source()));
    }

    /** When each clause of a new statement would run on a table that has yet to get the pending ones. */
    List<TableChange.Timing> timingsOf(List<Clause> statement, TableDefinition table, List<Clause> pending) {
        int version = channelTarget.target().facts().version();
        return ClauseTiming.of(statement, ColumnSpec.allOf(table.fingerprint(), version), pending);
    }

    boolean hasOtherChannels() throws SQLException {
        return pool.finds("SELECT 1 FROM baton.checkpoint WHERE channel <> " + Sql.text(channel) + " LIMIT 1");
    }

    /** The connection that runs DDL. Only there may a statement take any time. */
    StatementCall mainWriter() {
        return sql -> channelTarget.writerConnections().main().session().query(sql);
    }
}
