package dev.baton.tools.verify;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.Shard;
import dev.baton.applier.merge.ShardRecord;
import dev.baton.applier.merge.ShardStore;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.SourceValue;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.support.Clock;
import dev.baton.copy.scan.HiddenTables;
import dev.baton.copy.scan.KeyRange;
import dev.baton.copy.scan.ProgressLog;
import dev.baton.filters.TableName;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Compares one target with the sources of its channels, table by table and chunk by chunk. It writes to none of them. */
public final class Verifier {
    private static final int CHUNK_ROWS = 50_000;

    /** Under load some keys are always in doubt, so progress is only known once they have been waited for. */
    private static final Duration BETWEEN_SAVES = Duration.ofMinutes(1);
    /** Beyond this, a new copy is the better repair. */
    private static final int MAX_DIFFERENCES = 1_000_000;

    /** A source, and the options with which it is replicated, and its relay folder if that is at hand. */
    public record Input(
            ServerAddress source,
            ApplierOptions options,
            @Nullable Path relayDir) {}

    /**
     * What the comparisons of one command share.
     *
     * @param noProgressLimit how long to wait for a channel that is behind and does not move
     */
    public record Options(
            Duration noProgressLimit, @Nullable RepairScript repairs, VerifyProgress progress, Clock clock) {}

    private record Origin(VerifiedChannel channel, TableName table) {}

    private final List<VerifiedChannel> channels;
    private final ComparedServer target;
    private final Findings findings;
    private final Recheck recheck;
    private final VerifyProgress progress;
    private final Clock clock;
    private long settledNanos;
    private final ExecutorService targetReader = Executors.newSingleThreadExecutor();

    private Verifier(List<VerifiedChannel> channels, ComparedServer target, Options options) {
        this.channels = channels;
        this.target = target;
        progress = options.progress;
        clock = options.clock;
        settledNanos = clock.nanos();
        findings = new Findings(options.repairs);
        recheck = new Recheck(findings, options.noProgressLimit, clock);
    }

    public static VerifyReport verify(ServerAddress address, List<Input> inputs, Options options)
            throws SQLException, IOException, InterruptedException {
        List<VerifiedChannel> channels = new ArrayList<>();
        try (ComparedServer target = new ComparedServer(address);
                Target facts = new Target(address, null)) {
            for (Input input : inputs) {
                ComparedServer source = new ComparedServer(input.source);
                channels.add(
                        new VerifiedChannel(input.options, input.relayDir, source, facts, target.server.charsets()));
                if (source.server.uuid().equals(facts.facts().uuid())) {
                    throw new StopException(
                            "The source " + input.source + " and the target are the same server.",
                            "Check --source and --target.");
                }
            }
            return new Verifier(channels, target, options).run();
        } finally {
            for (VerifiedChannel channel : channels) {
                channel.source.close();
            }
        }
    }

    private VerifyReport run() throws SQLException, IOException, InterruptedException {
        try {
            for (VerifiedChannel channel : channels) {
                channel.requireMaskKey();
            }
            Map<TableName, List<Origin>> tables = listTables();
            leaveOutUnfinished(tables);
            compare(tables);
            tables.keySet().removeIf(table -> findings.of(table).report().outcome() != VerifyReport.Outcome.FAILED);
            if (!tables.isEmpty()) {
                retry(tables);
            }
            failHidden();
            return findings.report();
        } finally {
            targetReader.shutdownNow();
        }
    }

    private void failHidden() throws SQLException {
        for (VerifiedChannel channel : channels) {
            for (TableName table : channel.hiddenTables()) {
                findings.of(channel.planning.filter().destinationOf(table))
                        .fail(new StopException(HiddenTables.describe(List.of(table)), HiddenTables.REMEDY));
            }
        }
    }

    /** The rows that a copy has yet to bring are no differences, and a repair would get in its way. */
    private void leaveOutUnfinished(Map<TableName, List<Origin>> tables) throws SQLException {
        for (VerifiedChannel channel : channels) {
            Predicate<TableName> unfinished = channel.unfinished();
            for (TableName table : List.copyOf(tables.keySet())) {
                if (requireNonNull(tables.get(table)).stream()
                        .anyMatch(origin -> origin.channel.equals(channel) && unfinished.test(origin.table))) {
                    findings.of(table)
                            .leaveUndecided("Channel " + channel.name
                                    + " has not finished its copy. Let baton run finish it, and verify again.");
                    tables.remove(table);
                }
            }
        }
    }

    /** A table that is missing or has another shape may only be waiting for its DDL. */
    private void retry(Map<TableName, List<Origin>> failed) throws SQLException, IOException, InterruptedException {
        Set<VerifiedChannel> concerned = new HashSet<>();
        failed.values().forEach(origins -> origins.forEach(origin -> concerned.add(origin.channel)));
        channels.forEach(VerifiedChannel::forgetDefinitions);
        Map<TableName, List<Origin>> tables = listTables();
        Set<VerifiedChannel> behind = recheck.await(concerned);
        tables.keySet().retainAll(failed.keySet());
        failed.forEach((table, origins) -> {
            Optional<VerifiedChannel> late = origins.stream()
                    .map(Origin::channel)
                    .filter(behind::contains)
                    .findFirst();
            if (late.isPresent()) {
                TableFindings found = findings.of(table);
                found.leaveUndecided(found.report().note() + " But " + CatchUp.standsStill(late.get()));
                tables.remove(table);
            } else {
                findings.forget(table);
            }
        });
        compare(tables);
    }

    private Map<TableName, List<Origin>> listTables() throws SQLException {
        Map<TableName, List<Origin>> tables = new LinkedHashMap<>();
        for (VerifiedChannel channel : channels) {
            TableFilter filter = channel.planning.filter();
            for (TableName table : channel.tables()) {
                // Each server has its own rows in these, whatever is replicated.
                if (filter.decide(table).applies() && !table.database().equals("mysql")) {
                    tables.computeIfAbsent(filter.destinationOf(table), unused -> new ArrayList<>())
                            .add(new Origin(channel, table));
                }
            }
        }
        return tables;
    }

    private void compare(Map<TableName, List<Origin>> tables) throws SQLException, IOException, InterruptedException {
        try (ProgressLog progress = new ProgressLog("verify")) {
            for (Map.Entry<TableName, List<Origin>> table : progress.over("comparing tables", tables.entrySet())) {
                TableFindings found = findings.of(table.getKey());
                try {
                    for (TablePair pair : pair(table.getKey(), table.getValue())) {
                        compare(pair, found);
                    }
                } catch (SQLException | StopException e) {
                    found.fail(e);
                }
            }
        }
        recheck.settle();
    }

    private List<TablePair> pair(TableName table, List<Origin> origins) throws SQLException {
        Map<String, List<ComparedSourceTable>> byOrigin = new LinkedHashMap<>();
        for (Origin origin : origins) {
            TableDefinition source = origin.channel.source.server.definition(origin.table);
            if (source == null) {
                throw new StopException("The source's " + origin.table + " cannot be read.", "Grant SELECT on it.");
            }
            ComparedSourceTable compared = new ComparedSourceTable(origin.channel, source, table);
            SourceValue value = compared.input().plan().sourceValue();
            byOrigin.computeIfAbsent(value == null ? "" : value.origin(), unused -> new ArrayList<>())
                    .add(compared);
        }
        if (byOrigin.containsKey("")) {
            requireEverySource(table, origins);
        }
        return byOrigin.values().stream()
                .map(sources -> new TablePair(sources, target))
                .toList();
    }

    /** The rows of a source that is left out would all count as extra, and a repair would delete them. */
    private void requireEverySource(TableName table, List<Origin> origins) throws SQLException {
        Set<Shard> given = new HashSet<>();
        for (Origin origin : origins) {
            given.add(new Shard(
                    origin.channel.name,
                    origin.channel.planning.filter().rules().fold(origin.table)));
        }
        List<Shard> shards;
        try (Connection connection = target.server.pool().getConnection()) {
            shards = ShardStore.of(connection, table).stream()
                    .map(ShardRecord::shard)
                    .toList();
        }
        List<Shard> absent =
                shards.stream().filter(shard -> !given.contains(shard)).toList();
        if (shards.size() > 1 && !absent.isEmpty()) {
            throw new StopException(
                    "It may also hold rows of " + absent + ", which no column tells apart.",
                    "Give verify every source that feeds it, under its channel's name, or use --source-column.");
        }
    }

    private void compare(TablePair pair, TableFindings found) throws SQLException, IOException, InterruptedException {
        if (!pair.columns.isComparable()) {
            found.end(VerifyReport.Outcome.SKIPPED, "--ignore-events leaves nothing that must be equal.");
            return;
        }
        VerifyProgress.Place place = progress.of(pair);
        found.addRows(place.rows());
        while (place.next() != null && !found.hasEnded()) {
            KeyRange range = pair.nextRange(place.next().from(), CHUNK_ROWS);
            ChunkComparison chunk = new ChunkComparison(pair, range, targetReader);
            found.addRows(chunk.sourceRows);
            while (chunk.hasMoreDifferences() && !found.hasEnded()) {
                recheck.add(pair, chunk);
                if (found.differences() >= MAX_DIFFERENCES) {
                    found.end(VerifyReport.Outcome.DIFFERENT, "There may be more: the comparison ended at this many.");
                }
            }
            KeyRange next = range.to().isEmpty() ? null : new KeyRange(range.to(), List.of());
            place = new VerifyProgress.Place(next, place.rows() + chunk.sourceRows);
            progress.reach(pair, found, place);
            saveProgress();
        }
    }

    private void saveProgress() throws SQLException, IOException, InterruptedException {
        long now = clock.nanos();
        if (progress.isKept() && (recheck.size() == 0 || now - settledNanos > BETWEEN_SAVES.toNanos())) {
            recheck.settle();
            progress.confirm();
            settledNanos = clock.nanos();
        }
    }
}
