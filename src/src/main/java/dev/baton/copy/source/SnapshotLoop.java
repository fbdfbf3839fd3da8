package dev.baton.copy.source;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.plan.statements.StatementObjects;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.copy.target.ChunkWriter;
import dev.baton.copy.target.CopyCompatibility;
import dev.baton.copy.target.CopyRecord;
import dev.baton.copy.target.RuleChange;
import dev.baton.copy.target.SchemaMaker;
import dev.baton.copy.target.SchemaObject;
import dev.baton.copy.target.SourcePosition;
import dev.baton.copy.target.TableCopy;
import dev.baton.filters.TableName;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Goes on from the target's record, one snapshot after another, until the copy is whole or something fails. The target
 * is first brought to each snapshot's place in the log. So all that it holds stands at one place, its checkpoint,
 * whenever the process ends.
 */
final class SnapshotLoop implements Closeable {

    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration AFTER_NO_SNAPSHOT = Duration.ofMillis(500);

    /** What outlasts a failed attempt. */
    record Shared(CopyOptions options, CopyMeter meter, Cancellation cancellation, Consumer<String> onOmission) {}

    private final CopyHost host;
    private final LiveSource source;
    private final Shared shared;
    private final Cancellation cancellation;
    private final CopyRecord copy;
    private final SchemaReader schema;
    private final SchemaMaker maker;
    private final XaWatch xa;
    private final LogFollower follower;
    private final SnapshotPolicy snapshots;
    private final NoProgressLimit noProgressLimit = new NoProgressLimit();
    private final Set<TableName> everRedefined;
    private @Nullable SourceObjects inventory;

    SnapshotLoop(CopyHost host, LiveSource source, Shared shared) throws SQLException, IOException {
        this.host = host;
        this.source = source;
        this.shared = shared;
        cancellation = shared.cancellation;
        source.requireWriterOf(host.log());
        new RuleChange(host.channelTarget(), host.owned(), source)
                .review(
                        host.answer(),
                        scope -> new SourceObjects(source, scope).tables().keySet());
        copy = new CopyRecord(host.channelTarget(), host.owned(), source.nameOrder());
        schema = new SchemaReader(source, shared.onOmission);
        maker = new SchemaMaker(copy, source, shared.onOmission);
        xa = new XaWatch(source);
        everRedefined = new TreeSet<>(source.nameOrder());
        follower = new LogFollower(host, copy, source, cancellation);
        snapshots =
                new SnapshotPolicy(source, new Snapshots(source, cancellation, xa), follower, shared.options.threads());
    }

    void run() throws SQLException, IOException, InterruptedException {
        maker.createPending();
        if (copy.scope().isFirst()) {
            xa.awaitEarlierOnes(cancellation);
        }
        followTo(source.mark());
        while (!copy.scope().isSettled() || !copy.incomplete().isEmpty()) {
            if (!noProgressLimit.beforeRound(copy)) {
                // DDL that the source has not logged may be the cause.
                inventory = null;
            }
            awaitTurn();
            try {
                round();
            } finally {
                host.endRound(shared.options.threads());
            }
            // This also shows whether DDL came between the snapshot and the reading of its tables.
            followTo(source.mark());
        }
        shared.meter.reset(copy.tables().values(), inventory().tables());
        GtidSet lacking = copy.lackingGtids();
        if (!lacking.isEmpty()) {
            shared.onOmission.accept(
                    "the GTIDs of the copied rows: before you promote the target, run there SET GLOBAL gtid_purged = '+"
                            + lacking + "'");
        }
        copy.finish();
    }

    /** A channel that is paused, or waits for the log or for other shards, holds up no other's copy. */
    private void awaitTurn() throws InterruptedException {
        BooleanSupplier dismissed = () -> cancellation.isRequested() || host.isPaused();
        long since = System.nanoTime();
        while (host.rests() || !host.beginRound(shared.options.threads(), dismissed)) {
            cancellation.pause(POLL);
        }
        if (System.nanoTime() - since > POLL.toNanos()) {
            noProgressLimit.restart();
        }
    }

    private SourceObjects inventory() {
        if (inventory == null) {
            source.forgetDefinitions();
            inventory = new SourceObjects(source, copy.scope());
        }
        return inventory;
    }

    private void round() throws SQLException, IOException, InterruptedException {
        RemainingWork survey = new RemainingWork(source, inventory(), copy);
        List<SchemaObject> newObjects = schema.read(survey.inventory().newObjects());
        try (SpooledTables ahead = new SpooledTables(source.nameOrder());
                Snapshot snapshot = snapshot(survey, ahead)) {
            if (snapshot == null || snapshot.mark().isBehind(copy.checkpoint())) {
                cancellation.pause(AFTER_NO_SNAPSHOT);
                return;
            }
            List<StatementObjects> ddl = followTo(snapshot.mark());
            if (!copy.scope().isSettled()) {
                if (schema.isOutdated(newObjects) || ddl.stream().anyMatch(copy.scope()::isNew)) {
                    return;
                }
                HiddenObjects.of(
                                source,
                                copy.scope(),
                                survey.inventory(),
                                host.channelTarget().options().filters())
                        .forEach(shared.onOmission);
                maker.take(newObjects, survey.newTables());
                inventory = null;
            }
            List<TableWork> work = workFor(survey, snapshot, ahead, redefinedBy(ddl));
            fit(work.stream().map(table -> table.definition).toList());
            shared.meter.reset(copy.tables().values(), survey.inventory().tables());
            new CopyWorkers(source, snapshot, work, shared.meter, () -> !host.isPaused()).run(copy, cancellation);
        }
        copy.reload();
    }

    private void fit(List<TableDefinition> tables) throws SQLException {
        CopyCompatibility fitting = new CopyCompatibility(copy, source);
        if (fitting.place(tables)) {
            follower.runDueChanges();
        }
        fitting.check(tables);
    }

    private List<StatementObjects> followTo(SourcePosition mark)
            throws SQLException, IOException, InterruptedException {
        List<StatementObjects> ddl = follower.followTo(mark);
        ddl.forEach(schema::forget);
        everRedefined.addAll(redefinedBy(ddl));
        inventory = ddl.isEmpty() ? inventory : null;
        return ddl;
    }

    private Set<TableName> redefinedBy(List<StatementObjects> ddl) {
        return ddl.stream()
                .filter(statement -> statement.effect() != StatementObjects.Effect.TENDS)
                .flatMap(statement -> statement.names().stream())
                .collect(Collectors.toCollection(() -> new TreeSet<>(source.nameOrder())));
    }

    /** Tables without transactions have no snapshot, so they are read while they are locked. */
    private @Nullable Snapshot snapshot(RemainingWork survey, SpooledTables ahead) throws IOException {
        Map<TableName, TableDefinition> unprotected = survey.tables(false);
        Snapshot snapshot = null;
        try (TableLocks locks = new TableLocks(source, List.of(unprotected.keySet()), Set.of())) {
            snapshot = locks.acquire() ? snapshots.take(survey.tables(true), !unprotected.isEmpty()) : null;
            if (snapshot == null) {
                return null;
            }
            List<TableDefinition> atOnce = new ArrayList<>(unprotected.values());
            snapshot.tables().stream()
                    .filter(table -> everRedefined.contains(table) && !survey.isLarge(table))
                    .forEach(table -> atOnce.add(survey.require(table)));
            for (TableDefinition table : atOnce) {
                ahead.read(new TableReader(source, snapshot.readers().get(0)), table, cancellation::check);
            }
            locks.requireHeld();
            return snapshot;
        } catch (SQLException e) {
            Optional.ofNullable(snapshot).ifPresent(Snapshot::close);
            if (e.getErrorCode() == ErrorNumber.NO_SUCH_TABLE) {
                return null;
            }
            throw LiveSource.failure("Taking a snapshot, for which tables may need LOCK TABLES,", e);
        } catch (IOException | RuntimeException e) {
            Optional.ofNullable(snapshot).ifPresent(Snapshot::close);
            throw e;
        }
    }

    /** @param redefined since the survey, which is therefore no guide to them */
    private List<TableWork> workFor(
            RemainingWork survey, Snapshot snapshot, SpooledTables ahead, Set<TableName> redefined)
            throws SQLException {
        List<TableWork> work = new ArrayList<>();
        List<TableName> gone = new ArrayList<>();
        Set<TableName> exact = new TreeSet<>(source.nameOrder());
        exact.addAll(snapshot.tables());
        for (TableCopy table : copy.incomplete()) {
            TableName name = table.name();
            ChunkWriter.Rows rows = table.isBegun() ? null : ahead.rowsOf(name);
            if (redefined.contains(name)) {
                continue;
            }
            if (!survey.inventory().tables().containsKey(name)) {
                copy.requireGone(name);
            }
            if (!survey.hasRows(name)) {
                gone.add(name);
            } else if (rows != null || exact.contains(name)) {
                work.add(new TableWork(
                        copy.reopen(name),
                        survey.require(name),
                        survey.sizeOf(name),
                        rows,
                        shared.options.chunkRows()));
            }
        }
        copy.dismiss(gone);
        return work;
    }

    @Override
    public void close() throws IOException {
        follower.close();
    }
}
