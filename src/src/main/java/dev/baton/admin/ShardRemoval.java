package dev.baton.admin;

import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.ShardRecord;
import dev.baton.applier.merge.ShardStore;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.plan.OriginMarker;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.schema.Catalog;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.types.ServerCharsets;
import dev.baton.copy.scan.Chunker;
import dev.baton.copy.scan.KeyRange;
import dev.baton.copy.scan.ProgressLog;
import dev.baton.copy.target.RowOwnership;
import dev.baton.filters.Routing;
import dev.baton.filters.TableName;
import dev.baton.text.Figures;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Deletes one channel's rows from the merged tables of a target, in chunks. */
final class ShardRemoval implements AutoCloseable {
    /** The tables of the {@code baton} schema from which an interrupted removal goes on. */
    static final Set<String> NEEDED = Set.of("feed", "origin");

    private static final int CHUNK_ROWS = 5000;

    /** @param own the SQL condition that the channel's rows meet, and no others */
    record Table(TableDefinition definition, String own, long rows) {}

    private final Target target;
    private final String channel;
    private final Routing routing;
    private final Catalog catalog;
    private final List<Table> tables = new ArrayList<>();
    private @Nullable String origin;

    ShardRemoval(ServerAddress address, ApplierOptions options) throws SQLException {
        target = new Target(address, null);
        channel = options.channel();
        boolean ignoreCase = target.facts().ignoresCase();
        routing = TablePlanning.filterOf(options, ignoreCase).rules().routing();
        catalog = new Catalog(target.pool(), new ServerCharsets(target.pool())::collation, ignoreCase);
    }

    /** Counts the rows, and stops unless all that the channel has in merged tables can be deleted. It only reads. */
    List<Table> plan() throws SQLException {
        try (Connection connection = target.pool().getConnection()) {
            Map<TableName, List<ShardRecord>> fed = ShardStore.of(connection, channel).stream()
                    .filter(shard -> shard.state() != ShardRecord.State.SEEN)
                    .collect(Collectors.groupingBy(ShardRecord::target, LinkedHashMap::new, Collectors.toList()));
            for (Map.Entry<TableName, List<ShardRecord>> shards : fed.entrySet()) {
                TableDefinition table = catalog.find(shards.getKey());
                if (table != null) {
                    plan(connection, table, shards.getValue());
                }
            }
            if (tables.isEmpty()) {
                throw new StopException(
                        "No --source-column tells the rows of channel " + channel + " apart in any table.",
                        "Give the --source-column and --route that it ran with, or reset it without --delete-rows.");
            }
            String own = " WHERE channel = " + Sql.text(channel);
            origin = Queries.strings(
                            connection,
                            "SELECT source_uuid FROM baton.checkpoint" + own + " UNION SELECT origin FROM baton.origin"
                                    + own)
                    .stream()
                    .findFirst()
                    .orElse(null);
        }
        return tables;
    }

    private void plan(Connection connection, TableDefinition table, List<ShardRecord> shards) throws SQLException {
        List<String> conditions = new ArrayList<>();
        for (ShardRecord shard : shards) {
            String column = routing.sourceColumnOf(shard.shard().table());
            if (column != null && table.indexOf(column) >= 0) {
                conditions.add(RowOwnership.condition(column, shard.origin()));
            }
        }
        if (conditions.size() < shards.size()) {
            if (ShardStore.of(connection, table.name()).stream().anyMatch(this::holdsRowsOfAnother)) {
                throw refusal(table, "also holds the rows of other channels, and no --source-column tells them apart");
            }
            return;
        }
        if (table.hasTriggers()) {
            throw refusal(table, "has triggers, which a DELETE could fire");
        }
        String own = "(" + String.join(" OR ", conditions) + ")";
        String count = "SELECT COUNT(*) FROM " + Sql.name(table.name()) + " WHERE " + own;
        tables.add(new Table(table, own, Long.parseLong(Queries.string(connection, count))));
    }

    private boolean holdsRowsOfAnother(ShardRecord shard) {
        return shard.state() != ShardRecord.State.SEEN
                && !shard.shard().channel().equals(channel);
    }

    private static StopException refusal(TableDefinition table, String why) {
        return new StopException(
                table.name() + " " + why + ". Nothing was changed.",
                "Give the --source-column and --route that the channel ran with, or reset it without --delete-rows and"
                        + " delete its rows yourself.");
    }

    /** Deletes what {@link #plan} has found, and then the record that the channel has rows there. */
    long delete() throws SQLException {
        AtomicLong deleted = new AtomicLong();
        try (Connection connection = target.pool().getConnection();
                ProgressLog progress = new ProgressLog("The reset of channel " + channel)) {
            // No cascade may reach the rows of another channel, and no lock may stay on them.
            new RawQuery(connection)
                    .run("SET foreign_key_checks = 0; SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
            progress.show(() -> "has deleted " + Figures.counted(deleted.get(), "row"));
            for (Table table : tables) {
                Chunker chunker = new Chunker(table.definition);
                KeyRange range = KeyRange.ALL;
                do {
                    range = chunker.next(connection, range.to(), CHUNK_ROWS);
                    delete(connection, table, range, deleted);
                } while (!range.to().isEmpty());
            }
            for (Table table : tables) {
                new RawQuery(connection).run(ShardStore.deleting(table.definition.name(), channel));
            }
        }
        return deleted.get();
    }

    /** A range holds more than a chunk if the table has no key to cut it by. */
    private void delete(Connection connection, Table table, KeyRange range, AtomicLong deleted) throws SQLException {
        long count;
        do {
            // The marker keeps a baton that replicates back to the source from deleting the rows there too.
            String marker = origin == null
                    ? "DO 0"
                    : new OriginMarker(channel, origin, 0)
                            .sql(0, ThreadLocalRandom.current().nextLong(Long.MAX_VALUE));
            String delete = "DELETE FROM " + Sql.name(table.definition.name()) + " WHERE "
                    + range.condition(Chunker.keyOf(table.definition)) + " AND " + table.own + " LIMIT " + CHUNK_ROWS;
            count = RawQuery.matchedRows(new RawQuery(connection)
                    .run("BEGIN; " + marker + "; " + delete + "; COMMIT")
                    .get(2));
            deleted.addAndGet(count);
        } while (count == CHUNK_ROWS);
    }

    @Override
    public void close() {
        target.close();
    }
}
