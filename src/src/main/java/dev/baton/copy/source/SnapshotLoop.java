package dev.baton.copy.source;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.plan.statements.StatementObjects;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.copy.scan.LiveSource;
import dev.baton.copy.scan.ProgressLog;
import dev.baton.copy.scan.SourcePosition;
import dev.baton.copy.target.CopyCompatibility;
import dev.baton.copy.target.CopyPlan;
import dev.baton.copy.target.CopyRecord;
import dev.baton.copy.target.RecopyReason;
import dev.baton.copy.target.Refusals;
import dev.baton.copy.target.SchemaCreator;
import dev.baton.copy.target.SchemaObject;
import dev.baton.copy.target.TableCopy;
import dev.baton.copy.target.TableRepairs;
import dev.baton.filters.TableName;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Goes on from the target's record, one snapshot after another, until the copy is whole or something fails. The target
 * is first brought to each snapshot's place in the log. So all that it holds stands at one place, its checkpoint,
 * whenever the process ends.
 */
final class SnapshotLoop implements Closeable {

    private static final Duration AFTER_NO_SNAPSHOT = Duration.ofMillis(500);

    private final Copier copier;
    private final CopyContext context;
    private final LiveSource source;
    private final ProgressLog progress;

    private final CopyControl control;
    private final CopyRecord copy;
    private final SchemaReader schema;
    private final SchemaCreator creator;
    private final FailingColumns failing;
    private final XaWatch xa;
    private final LogFollower follower;
    private final Snapshots snapshots;
    private final NoProgressLimit noProgressLimit;
    private final Set<TableName> everRedefined;
    private @Nullable SourceObjects objects;

    SnapshotLoop(Copier copier, CopyContext context, LiveSource source, ProgressLog progress)
            throws SQLException, IOException {
        this.progress = progress;
        this.copier = copier;
        this.context = context;
        this.source = source;
        control = copier.control;
        noProgressLimit = new NoProgressLimit(control.clock);
        source.requireWriterOf(context.log());
        context.target().store().requireConnected();
        CopyCheck.ruleChange(source, context.target(), context.answer()).commit(context.owned());
        copy = new CopyRecord(context.target(), context.owned(), source.nameOrder());
        schema = new SchemaReader(source, progress, copier::omit);
        creator = new SchemaCreator(copy, source, progress, control.clock, copier::omit);
        failing = new FailingColumns(source);
        xa = new XaWatch(source);
        everRedefined = new TreeSet<>(source.nameOrder());
        follower = new LogFollower(context, copy, source, control);
        snapshots = new Snapshots(source, control, xa, follower, copier.options.threads());
    }

    void run() throws SQLException, IOException, InterruptedException {
        creator.createPending();
        if (copy.scope().isFirst()) {
            // One that was prepared before the relay log starts is neither in that log nor in a snapshot.
            xa.awaitPrepared(control);
        }
        followTo(source.logEnd());
        while (!copy.scope().isSettled() || !copy.incomplete().isEmpty()) {
            if (!noProgressLimit.beforeRound(copy)) {
                // DDL that the source has not logged may be the cause.
                objects = null;
            }
            awaitTurn();
            try {
                round();
            } finally {
                context.quota().endCopy(copier.options.threads());
            }
            // This also shows whether DDL came between the snapshot and the reading of its tables.
            followTo(source.logEnd());
        }
        copier.meter.reset(copy.tables().values(), objects().tables);
        GtidSet lacking = copy.lackingGtids();
        if (!lacking.isEmpty()) {
            copier.omit(
                    "the GTIDs of the copied rows: before you promote the target, run there SET GLOBAL gtid_purged = '+"
                            + lacking + "'");
        }
        copy.finish();
    }

    /** A channel that is paused, or waits for the log or for other shards, holds up no other's copy. */
    private void awaitTurn() throws InterruptedException {
        progress.show(() -> control.isWaiting()
                ? ""
                : "is "
                        + (copier.throttle.whyWaiting().isEmpty()
                                ? "waiting for other channels' copies"
                                : copier.throttle.whyWaiting()));
        long since = control.clock.nanos();
        int maxConnections = context.target().target().facts().maxConnections();
        do {
            control.awaitResume();
            copier.throttle.awaitLowLoad(source::threadsRunning, control::isPaused);
        } while (!context.quota()
                .beginCopy(copier.options.threads(), maxConnections, () -> control.isStopped() || control.isPaused()));
        if (control.clock.nanos() - since > CopyControl.POLL.toNanos()) {
            noProgressLimit.restart();
        }
    }

    private SourceObjects objects() {
        if (objects == null) {
            progress.show(() -> "is listing the source's objects");
            source.forgetDefinitions();
            objects = new SourceObjects(source, copy.scope());
        }
        return objects;
    }

    private void round() throws SQLException, IOException, InterruptedException {
        RemainingWork remaining = new RemainingWork(source, objects(), copy.incomplete(), progress);
        List<SchemaObject> newObjects = schema.read(remaining.objects.newObjects);
        try (SpooledTables spooled = new SpooledTables(source.nameOrder());
                Snapshot snapshot = snapshot(remaining, spooled)) {
            if (snapshot == null || snapshot.position().isBehind(copy.checkpoint())) {
                control.sleep(AFTER_NO_SNAPSHOT);
                return;
            }
            List<StatementObjects> ddl = followTo(snapshot.position());
            if (!copy.scope().isSettled()) {
                if (schema.isOutdated(newObjects) || ddl.stream().anyMatch(copy.scope()::isNew)) {
                    return;
                }
                Refusals refusals = new Refusals();
                CopyPlan plan = CopyCheck.plan(
                        source, context.target(), copy.scope(), remaining, newObjects, refusals, progress);
                refusals.throwIfAny();
                creator.create(plan);
                objects = null;
            }
            List<TableWork> work = workFor(remaining, snapshot, spooled, redefinedBy(ddl));
            List<TableDefinition> tables = work.stream()
                    .map(table -> remaining.require(table.copy.name()))
                    .toList();
            if (new TableRepairs(context.target(), source, context.repairLog()).dropIncompatible(copy, tables)) {
                objects = null;
                return;
            }
            CopyCompatibility checked = requireCompatible(tables);
            copier.meter.reset(copy.tables().values(), remaining.objects.tables);
            progress.show(() -> "has copied " + copier.status());
            new CopyWorkers(source, failing, snapshot, work, copier, context.quota())
                    .run(copy, checked, context.repairLog());
        }
        copy.reload();
    }

    private CopyCompatibility requireCompatible(List<TableDefinition> tables) throws SQLException {
        List<TableDefinition> untouched = tables.stream()
                .filter(table ->
                        !requireNonNull(copy.tables().get(table.name())).isBegun())
                .toList();
        if (new CopyCompatibility(context.target(), source.server()).placeShards(untouched)) {
            follower.runDueChanges();
        }
        CopyCompatibility checked = new CopyCompatibility(context.target(), source.server());
        checked.check(progress.over("comparing definitions", tables));
        return checked;
    }

    private List<StatementObjects> followTo(SourcePosition position)
            throws SQLException, IOException, InterruptedException {
        progress.show(() -> control.isWaiting()
                ? ""
                : "is applying the log up to " + position.position().file() + ":"
                        + position.position().offset());
        List<StatementObjects> ddl = follower.followTo(position);
        ddl.forEach(schema::forget);
        everRedefined.addAll(redefinedBy(ddl));
        objects = ddl.isEmpty() ? objects : null;
        return ddl;
    }

    private Set<TableName> redefinedBy(List<StatementObjects> ddl) {
        return ddl.stream()
                .filter(statement -> statement.effect() != StatementObjects.Effect.KEEPS_ROWS)
                .flatMap(statement -> statement.names().stream())
                .collect(Collectors.toCollection(() -> new TreeSet<>(source.nameOrder())));
    }

    /** Tables without transactions have no snapshot, so they are read while they are locked. */
    private @Nullable Snapshot snapshot(RemainingWork remaining, SpooledTables spooled) throws IOException {
        progress.show(() -> "is taking a snapshot");
        snapshots.awaitXaThatHidesItsCommit();
        Map<TableName, TableDefinition> nonTransactional = remaining.tables(false);
        Snapshot snapshot = null;
        boolean taken = false;
        try (TableLocks locks = new TableLocks(source, List.of(nonTransactional.keySet()), Set.of())) {
            snapshot = locks.acquire() ? snapshots.take(remaining.tables(true), !nonTransactional.isEmpty()) : null;
            if (snapshot == null) {
                return null;
            }
            List<TableDefinition> atOnce = new ArrayList<>(nonTransactional.values());
            snapshot.tables().stream()
                    .filter(table -> everRedefined.contains(table) && !remaining.isLarge(table))
                    .forEach(table -> atOnce.add(remaining.require(table)));
            for (TableDefinition table : progress.over("reading tables under locks", atOnce)) {
                if (snapshot.readers().get(0).isClosed()) {
                    return null;
                }
                spooled.read(
                        new TableReader(source, failing, snapshot.readers().get(0)),
                        failing.without(table),
                        control::throwIfStopped);
            }
            locks.requireHeld();
            taken = true;
            return snapshot;
        } catch (SQLException e) {
            if (e.getErrorCode() == ErrorNumber.NO_SUCH_TABLE) {
                return null;
            }
            throw LiveSource.failure("Taking a snapshot, for which tables may need LOCK TABLES,", e);
        } finally {
            if (snapshot != null && !taken) {
                snapshot.close();
            }
        }
    }

    /** @param redefined since their definitions were read */
    private List<TableWork> workFor(
            RemainingWork remaining, Snapshot snapshot, SpooledTables spooled, Set<TableName> redefined)
            throws SQLException {
        List<TableWork> work = new ArrayList<>();
        List<TableName> gone = new ArrayList<>();
        Set<TableName> exact = new TreeSet<>(source.nameOrder());
        exact.addAll(snapshot.tables());
        for (TableCopy table : copy.incomplete()) {
            TableName name = table.name();
            SpooledTables.Table rows = table.isBegun() ? null : spooled.rowsOf(name);
            if (redefined.contains(name)) {
                continue;
            }
            if (!remaining.objects.tables.containsKey(name)) {
                copy.requireGone(name);
            }
            if (!remaining.hasRows(name)) {
                gone.add(name);
            } else if (rows != null || exact.contains(name)) {
                TableDefinition definition = remaining.require(name);
                if (!failing.of(definition).isEmpty()) {
                    copy.recopy(new RecopyReason(Set.of(name), "a virtual column cannot be computed for all rows"));
                }
                work.add(new TableWork(
                        copy.reopen(name),
                        failing.without(definition),
                        remaining.sizeOf(name),
                        rows,
                        copier.options.chunkRows()));
            }
        }
        copy.markFollowed(gone);
        return work;
    }

    @Override
    public void close() throws IOException {
        follower.close();
    }
}
