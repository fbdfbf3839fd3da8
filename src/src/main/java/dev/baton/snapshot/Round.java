package dev.baton.snapshot;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.copy.ChunkWriter;
import dev.baton.applier.copy.SchemaMaker;
import dev.baton.applier.copy.SchemaObject;
import dev.baton.applier.copy.TableCopy;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.scan.KeyRange;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.target.Grants;
import dev.baton.filters.TableName;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One snapshot's share of a copy. The target is first brought to the snapshot's place in the log, so that all it holds
 * stands at one place, its checkpoint, whenever the process ends.
 */
final class Round {
    private static final Duration FIRST_LOOK = Duration.ofSeconds(1);
    private static final Duration LATER_LOOK = Duration.ofMillis(50);
    private static final Duration LOOK_WITHOUT_LOCKS = Duration.ofMinutes(1);
    private static final Duration BETWEEN_LOCKS = Duration.ofMillis(200);

    /** From this size on, indexes are added after the rows. Below it, a table that DDL haunts is read at once. */
    private static final long LARGE_BYTES = 4 << 20;

    private final Rounds all;
    private final Inventory inventory;
    private final List<SchemaObject> newObjects;
    private final Map<TableName, TableDefinition> wanted;
    private final Map<TableName, ChunkWriter.Rows> spooled = new HashMap<>();

    /** Reads the definitions. The log up to the snapshot will show which of them were out of date by then. */
    Round(Rounds all) {
        this.all = all;
        all.source.forgetDefinitions();
        inventory = new Inventory(all.source, all.copy.scope());
        newObjects = all.schema.read(inventory.newObjects());
        wanted = new TreeMap<>(all.source.nameOrder());
        Stream.concat(
                        inventory.newTables().stream(),
                        all.copy.incomplete().stream().map(TableCopy::name))
                .filter(inventory.tables()::containsKey)
                .map(all.source::definition)
                .filter(Objects::nonNull)
                .forEach(table -> wanted.put(table.name(), table));
    }

    void run() throws SQLException, IOException, InterruptedException {
        try (FileChannel spoolFile = RowSpool.newFile();
                Snapshot snapshot = snapshot(spoolFile)) {
            if (snapshot == null) {
                return;
            }
            Set<TableName> redefined = new TreeSet<>(all.source.nameOrder());
            if (all.followTo(snapshot.mark(), redefined)) {
                return;
            }
            if (!all.copy.scope().isSettled()) {
                all.createObjects(inventory, newObjects, newTables());
            }
            List<TableWork> work = workFor(snapshot, redefined);
            all.maker.check(work.stream().map(table -> table.definition).toList());
            all.meter.reset(all.copy.tables().values(), inventory.tables());
            new Workers(all.source, snapshot, work, all.meter, () -> !all.host.isPaused())
                    .run(all.copy, all.cancellation);
        }
        all.copy.reload();
    }

    private Map<TableName, SchemaMaker.Table> newTables() {
        Map<TableName, SchemaMaker.Table> tables = new HashMap<>();
        for (TableName name : inventory.newTables()) {
            TableDefinition definition = wanted.get(name);
            if (definition == null) {
                throw new StopException(
                        "The source lists " + name + ", and does not show its definition.",
                        "Grant the source's account SELECT on the whole table, or filter it out.");
            }
            Inventory.Table table = sizeOf(name);
            tables.put(name, new SchemaMaker.Table(definition, table.hasRows(), table.bytes() >= LARGE_BYTES));
        }
        return tables;
    }

    private List<TableWork> workFor(Snapshot snapshot, Set<TableName> redefined) throws SQLException {
        List<TableWork> work = new ArrayList<>();
        List<TableName> gone = new ArrayList<>();
        for (TableCopy table : all.copy.incomplete()) {
            TableName name = table.name();
            TableDefinition definition = wanted.get(name);
            if (redefined.contains(name)) {
                continue;
            }
            if (!inventory.tables().containsKey(name) || !sizeOf(name).hasRows()) {
                gone.add(name);
            } else if (definition != null && isReadable(definition, table, snapshot)) {
                ChunkWriter.Rows rows = table.isBegun() ? null : spooled.get(definition.name());
                work.add(new TableWork(all.copy.reopen(name), definition, sizeOf(name), rows, all.options.chunkRows()));
            }
        }
        all.copy.dismiss(gone);
        return work;
    }

    private boolean isReadable(TableDefinition definition, TableCopy table, Snapshot snapshot) {
        return definition.transactional()
                ? snapshot.tables().contains(definition.name())
                : spooled.containsKey(definition.name()) && !table.isBegun();
    }

    /** Tables without transactions have no snapshot, so they are read while they are locked. */
    private @Nullable Snapshot snapshot(FileChannel spoolFile) throws IOException {
        Set<TableName> unprotected =
                namesOf(table -> !table.transactional() && sizeOf(table.name()).hasRows());
        try (TableLocks locks = new TableLocks(all.source, List.of(unprotected))) {
            if (!locks.acquire(false)) {
                all.cancellation.pause(BETWEEN_LOCKS);
                return null;
            }
            Snapshot snapshot = start(namesOf(TableDefinition::transactional));
            if (snapshot != null) {
                readAhead(snapshot, unprotected, spoolFile, locks);
            }
            return snapshot;
        } catch (SQLException e) {
            if (e.getErrorCode() == ErrorNumber.NO_SUCH_TABLE) {
                return null;
            }
            throw LiveSource.failure("Taking a snapshot, for which tables may have to be locked with LOCK TABLES,", e);
        }
    }

    private @Nullable Snapshot start(Set<TableName> tables) throws SQLException {
        int threads = all.options.threads();
        if (tables.isEmpty()) {
            return all.snapshots.underLocks(threads, List.of());
        }
        Snapshot snapshot = all.snapshots.inPause(threads, tables, all.busy ? LATER_LOOK : FIRST_LOOK);
        if (snapshot != null) {
            return snapshot;
        }
        if (!all.busy) {
            // The log of that second will show which tables are busy.
            all.busy = true;
            return null;
        }
        Grants grants = all.source.ask("Reading the account's grants", Grants::new);
        if (!tables.stream().allMatch(table -> grants.has("LOCK TABLES", table))) {
            return withoutLocks(tables);
        }
        Map<TableName, TableDefinition> lockable = new LinkedHashMap<>(wanted);
        lockable.keySet().retainAll(tables);
        // Statements tie any tables together, and taking turns may have been what spoilt earlier work.
        return all.snapshots.underLocks(
                threads,
                all.source.logsOnlyRows() && !all.isStuck()
                        ? new LockPlan(lockable, all.follower.written(), all.source.logsCascades()).groups()
                        : List.of(tables));
    }

    /** One connection starts its snapshot within a single round trip, and so finds the shortest pauses. */
    private Snapshot withoutLocks(Set<TableName> tables) throws SQLException {
        Snapshot snapshot = all.snapshots.inPause(1, tables, LOOK_WITHOUT_LOCKS);
        if (snapshot == null) {
            throw new StopException(
                    ErrorNumber.DATABASE_ACCESS_DENIED,
                    "The source has no pause between its commits, and its account may not make one with LOCK TABLES.",
                    "Grant it LOCK TABLES on the copied databases. baton holds each lock for a moment only.");
        }
        return snapshot;
    }

    private void readAhead(Snapshot snapshot, Set<TableName> unprotected, FileChannel file, TableLocks locks)
            throws IOException, SQLException {
        TableReader reader = new TableReader(all.source, snapshot.readers().get(0));
        boolean read = false;
        try {
            for (TableDefinition table : wanted.values()) {
                boolean haunted = all.everRedefined.contains(table.name())
                        && sizeOf(table.name()).bytes() < LARGE_BYTES
                        && snapshot.tables().contains(table.name());
                if (haunted || unprotected.contains(table.name())) {
                    readAhead(reader, table, file);
                }
            }
            locks.requireHeld();
            read = true;
        } finally {
            if (!read) {
                snapshot.close();
            }
        }
    }

    private void readAhead(TableReader reader, TableDefinition table, FileChannel file) throws IOException {
        all.cancellation.check();
        try {
            reader.hold(table);
            spooled.put(table.name(), RowSpool.of(file, table, reader.rows(table, KeyRange.ALL)));
        } catch (TableReader.Overtaken e) {
            reader.release();
        }
    }

    private Set<TableName> namesOf(Predicate<TableDefinition> test) {
        return wanted.values().stream()
                .filter(test)
                .map(TableDefinition::name)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private Inventory.Table sizeOf(TableName table) {
        return requireNonNull(inventory.tables().get(table));
    }
}
