package dev.baton.applier.merge;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.rows.RowConverter;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.plan.rows.TablePlan;
import dev.baton.applier.write.Committer;
import dev.baton.applier.write.batch.Write;
import dev.baton.filters.TableName;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The transactions that a channel has deferred: those with rows of a holding shard, which need a change that cannot come
 * by waiting, and the later ones that depend on them.
 */
final class DeferredTransactions {
    private static final Logger LOG = LoggerFactory.getLogger(DeferredTransactions.class);

    private final Shards shards;
    private final ShardRegistry registry;
    private final Committer committer;
    private final DeferredStore store;
    private final Map<TableName, ShardRecord> holding = new HashMap<>();
    private final Set<AffectedTables.Write> writes = new HashSet<>();
    private final Map<TableName, ShardRecord> places = new HashMap<>();
    private final Map<AffectedTables.Write, AffectedTables> affected = new HashMap<>();

    DeferredTransactions(Shards shards, Committer committer) throws SQLException, IOException {
        this.shards = shards;
        this.committer = committer;
        registry = shards.registry;
        store = new DeferredStore(registry.pool, registry.channel);
        reload();
    }

    private void reload() throws SQLException, IOException {
        afterDdl();
        writes.clear();
        List<DeferredStore.Transaction> oldest = new ArrayList<>();
        store.readLabels(label -> {
            if (writes.isEmpty()) {
                oldest.add(label.transaction());
            }
            writes.add(label.write());
        });
        shards.deferral = oldest.isEmpty() ? null : since(oldest.get(0));
    }

    private Shards.Deferral since(DeferredStore.Transaction oldest) {
        return new Shards.Deferral(
                oldest.commitMillis(),
                "Transactions are deferred until all shards have made the same changes as "
                        + (holding.isEmpty() ? "the first" : SharedTable.show(feeds())));
    }

    /** To be called once a statement has committed, since rows are kept with their shard's place. */
    void afterDdl() throws SQLException {
        holding.clear();
        places.clear();
        affected.clear();
        registry.own("holding").forEach(feed -> holding.put(feed.source(), feed));
        places.putAll(holding);
    }

    boolean isEmpty() {
        return holding.isEmpty() && writes.isEmpty();
    }

    /** The holding shards. */
    List<ShardRecord> feeds() {
        return List.copyOf(holding.values());
    }

    boolean holds(TableName source) {
        return !holding.isEmpty() && holding.containsKey(registry.shard(source).table());
    }

    /** The source's tables whose rows are deferred only for the sake of their transactions. */
    List<TableName> followers() {
        return writes.stream()
                .map(AffectedTables.Write::source)
                .filter(source -> !holds(source))
                .distinct()
                .toList();
    }

    AffectedTables affectedBy(AffectedTables.Write write) throws SQLException {
        AffectedTables known = affected.get(write);
        if (known == null) {
            known = AffectedTables.of(write, registry.filter.destinationOf(write.source()), registry::definitionOf);
            affected.put(write, known);
        }
        return known;
    }

    boolean mustWait(AffectedTables.Write write) throws SQLException {
        return holds(write.source()) || dependsOn(write, writes);
    }

    private boolean dependsOn(AffectedTables.Write write, Collection<AffectedTables.Write> earlier)
            throws SQLException {
        for (AffectedTables.Write other : earlier) {
            if (affectedBy(write).dependsOn(affectedBy(other), registry.filter::destinationOf)) {
                return true;
            }
        }
        return false;
    }

    /** Whether the target's table lacks changes that are deferred. */
    boolean isBehind(TableName target) throws SQLException {
        for (AffectedTables.Write write : writes) {
            if (affectedBy(write).writes().contains(target)) {
                return true;
            }
        }
        return false;
    }

    /** @param rows already narrowed */
    void hold(
            DeferredStore.Transaction transaction, AffectedTables.Write write, Event tableMap, Event rows, String zone)
            throws SQLException {
        ShardRecord feed = placeOf(write.source(), tableMap);
        DeferredStore.Entry entry = new DeferredStore.Entry(
                write.source(), feed.target(), feed.columns(), feed.passed(), tableMap, rows, zone);
        for (Write step : store.inserting(transaction, entry)) {
            committer.add(step);
        }
        if (writes.isEmpty()) {
            shards.deferral = since(transaction);
        }
        writes.add(write);
    }

    /** With its columns, by which the rows can still be read once the table has been altered. */
    private ShardRecord placeOf(TableName source, Event tableMap) throws SQLException {
        ShardRecord feed = places.get(source);
        if (feed == null) {
            TableName target = registry.filter.destinationOf(source);
            TablePlan plan = shards.planner.plan(
                    TableMap.parse(tableMap), tableMap.format().version(), target);
            SharedTable table = registry.read(source, target);
            feed = registry.coordinates(table)
                    ? table.feed()
                    : ShardStages.level(table).withColumns(ColumnNames.lower(plan.placesOfSource()));
            places.put(source, feed);
        }
        return feed;
    }

    /**
     * Applies in one commit, between two of the source's transactions, all that no longer has to wait.
     *
     * @param free the holding shards whose rows fit their tables now
     * @param inPart whether rows may go ahead of their transactions, as the operator has allowed
     */
    void release(List<ShardRecord> free, boolean inPart) throws SQLException, IOException {
        committer.beginOwn();
        for (ShardRecord feed : free) {
            holding.remove(feed.source());
            committer.add(new Write.Own(ShardStore.updating(feed, "holding = FALSE")));
        }
        ReleasePlan plan = new ReleasePlan(
                inPart, (write, staying) -> holds(write.source()) || (!inPart && dependsOn(write, staying)));
        store.readLabels(plan::add);
        Map<List<Object>, RowConverter> converters = new HashMap<>();
        long[] count = {0};
        for (ReleasePlan.Range range : plan.finish()) {
            store.readEntries(range.first(), range.last(), entry -> count[0] += apply(entry, converters));
            committer.add(store.deleting(range.first(), range.last()));
        }
        committer.endOwn();
        reload();
        LOG.info("Channel {} has applied row changes that had been deferred: {}", registry.channel, count[0]);
    }

    private int apply(DeferredStore.Entry entry, Map<List<Object>, RowConverter> converters) throws SQLException {

        List<Object> key = List.of(entry.passed(), TableMap.content(entry.tableMap()));
        RowConverter converter = converters.get(key);
        try {
            if (converter == null) {
                converter = new RowConverter(plan(entry));
                converters.put(key, converter);
            }
            List<RowRun> runs = converter.convert(RowsEvent.parse(entry.rows()), entry.zone());
            for (RowRun run : runs) {
                committer.add(new Write.Rows(run));
            }
            return RowRun.count(runs);
        } catch (StopException e) {
            throw shards.planner.explain(entry.source(), entry.target(), e);
        } catch (SQLException e) {
            throw shards.planner.explain(
                    entry.source(),
                    entry.target(),
                    TargetErrors.stop("Applying the rows that were deferred for " + entry.target(), e));
        }
    }

    private TablePlan plan(DeferredStore.Entry entry) throws SQLException {
        SharedTable table = registry.read(entry.source(), entry.target());
        if (table.definition() == null) {
            throw new StopException(
                    ErrorNumber.NO_SUCH_TABLE,
                    "Table " + entry.target() + " does not exist on the target, and rows are deferred for it.",
                    "Create it there, or delete its rows from baton.held_rows.");
        }
        ShardRecord then =
                table.feed().at(entry.columns(), entry.passed(), table.feed().waived());
        return shards.planner.planAt(
                table.with(then),
                TableMap.parse(entry.tableMap()),
                entry.rows().format().version());
    }

    static String deleting(ShardRecord feed) {
        return "DELETE FROM baton.held_rows WHERE " + ShardStore.rowOf(feed);
    }
}
