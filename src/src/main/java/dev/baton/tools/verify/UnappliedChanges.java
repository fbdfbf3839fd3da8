package dev.baton.tools.verify;

import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.plan.Sink;
import dev.baton.applier.plan.Step;
import dev.baton.applier.plan.rows.RowChange;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Deadline;
import dev.baton.copy.scan.RowHasher;
import dev.baton.filters.TableName;
import dev.baton.io.relay.RelayLog;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Decides on differing keys of a channel that stands still, by what its relay log holds beyond the checkpoint. A row
 * that no change there touches must equal the source's, and any other the image before the first such change.
 */
final class UnappliedChanges implements Sink {
    private static final Duration FETCH_WAIT = Duration.ofSeconds(3);

    /** What the log says about one table's keys. */
    private static final class Table {
        final DifferingKeys keys;
        final RowHasher hasher;
        final Map<Long, KeyVersion> before = new HashMap<>();
        final Set<Long> unknown = new HashSet<>();
        boolean allUnknown;

        Table(DifferingKeys keys) {
            this.keys = keys;
            hasher = keys.pair.newHasher();
        }
    }

    private final Map<TableName, List<Table>> tables = new HashMap<>();

    private UnappliedChanges(List<DifferingKeys> all) {
        all.forEach(keys -> tables.computeIfAbsent(keys.pair.table().name(), unused -> new ArrayList<>())
                .add(new Table(keys)));
    }

    /** Clears or confirms as many of the keys as the log allows. They must all be fed by this channel alone. */
    static void decide(VerifiedChannel channel, Path relayDir, List<DifferingKeys> all, Findings findings, Clock clock)
            throws SQLException, IOException, InterruptedException {
        Position applied = channel.applied(channel.end());
        for (DifferingKeys keys : all) {
            keys.sample();
        }
        Position end = channel.end();
        UnappliedChanges changes = new UnappliedChanges(all);
        try (RelayLog relay = RelayLog.open(relayDir, channel.name, clock)) {
            Deadline deadline = new Deadline(clock, FETCH_WAIT);
            while (!channel.covers(relay.received(), end)) {
                if (!deadline.pause()) {
                    return;
                }
            }
            if (!channel.plan(relay, changes, clock) || applied == null || !applied.equals(channel.applied(end))) {
                return;
            }
        }
        for (Table table :
                changes.tables.values().stream().flatMap(List::stream).toList()) {
            if (!table.allUnknown) {
                findings.add(table.keys.pair, table.keys.decide(table.before, table.unknown));
            }
        }
    }

    @Override
    public void accept(Step step) {
        if (step instanceof Step.Rows rows) {
            rows.runs().forEach(this::note);
        } else if (step instanceof Step.UnplannedRows rows) {
            giveUp(rows.table().target());
        } else if (step instanceof Step.RefusedRows rows) {
            giveUp(rows.table().target());
        } else if (step instanceof Step.Statement statement
                && statement.plan().tableEffects().isConfined()) {
            statement.plan().changed().forEach(this::giveUp);
        } else if (step instanceof Step.Statement
                || step instanceof Step.RefusedStatement
                || step instanceof Step.Rollback
                || (step instanceof Step.Savepoint savepoint && savepoint.rollsBack())) {
            tables.keySet().forEach(this::giveUp);
        }
    }

    private void giveUp(TableName name) {
        tables.getOrDefault(name, List.of()).forEach(table -> table.allUnknown = true);
    }

    private void note(RowRun run) {
        if (run.kind() != RowKind.INSERT && (run.flags() & RowsEvent.FLAG_SQL_LAYER_FOREIGN_KEYS) == 0) {
            // The source has not logged the cascades, which can reach any table with foreign keys.
            if (run.table().definition().foreignKeys().stream()
                    .anyMatch(key -> key.cascadesDelete() || key.cascadesUpdate())) {
                tables.values().stream().flatMap(List::stream).forEach(table -> table.allUnknown |= isChild(table));
            }
        }
        for (Table table : tables.getOrDefault(run.table().name(), List.of())) {
            for (RowChange change : run.changes()) {
                note(table, change.before(), true);
                note(table, change.after(), false);
            }
        }
    }

    private static boolean isChild(Table table) {
        TableDefinition definition = table.keys.pair.table().definition();
        return definition.foreignKeys().stream().anyMatch(key -> key.child().equals(definition.name()));
    }

    private static void note(Table table, Row image, boolean isBefore) {
        TablePair pair = table.keys.pair;
        ColumnSet columns = image.columns();
        ColumnSet keyColumns = pair.columns.key();
        boolean hasKey = pair.table().definition().lookupKey(keyColumns) != null;
        if (!columns.containsAll(keyColumns)) {
            // An update that names no key column leaves the key alone.
            boolean keepsKey = !isBefore
                    && hasKey
                    && IntStream.range(0, keyColumns.size())
                            .map(keyColumns::get)
                            .noneMatch(columns::contains);
            table.allUnknown |= !columns.isEmpty() && !keepsKey;
            return;
        }
        long key = table.hasher.keyOf(image);
        if (!table.keys.contains(key) || table.before.containsKey(key) || table.unknown.contains(key)) {
            return;
        }
        if (!hasKey || (isBefore && !columns.containsAll(pair.columns.compared()))) {
            table.unknown.add(key);
        } else {
            table.before.put(
                    key, isBefore ? new KeyVersion(1, table.hasher.load(image).row()) : KeyVersion.ABSENT);
        }
    }
}
