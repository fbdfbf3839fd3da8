package dev.baton.applier.merge;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.Sink;
import dev.baton.applier.plan.Step;
import dev.baton.applier.plan.rows.MappedTable;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.plan.statements.TableEffects;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.TempFolder;
import dev.baton.applier.write.AppliedCounts;
import dev.baton.applier.write.Committer;
import dev.baton.applier.write.InDoubtAnswer;
import dev.baton.applier.write.NonAtomicWriter;
import dev.baton.applier.write.batch.Write;
import dev.baton.filters.TableName;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** The stage between planner and target that looks after tables which other shards feed too. */
public final class MergeStage implements Sink, Closeable {
    private static final Duration HELD_CHECK = Duration.ofMillis(500);

    private final Shards shards;
    private final ShardRegistry registry;
    private final Committer committer;
    private final NonAtomicWriter nonAtomicWriter;
    private final MergeLocks locks;
    private final AlterRunner alterRunner;
    private final AlterRecorder alterRecorder;
    private final SharedCreate sharedCreate;
    private final RemovalGuard removalGuard;
    private final SharedPrograms programs;
    private final DeferredTransactions deferred;
    private final TransactionDeferrer deferrer;
    private final Clock clock;
    private final Sink next;
    private boolean started;
    private boolean afterDdl;
    private long nextCheck;

    public MergeStage(
            Shards shards,
            Committer committer,
            NonAtomicWriter nonAtomicWriter,
            BooleanSupplier stopping,
            AppliedCounts appliedCounts,
            TempFolder folder,
            Clock clock,
            Sink next)
            throws SQLException, IOException {
        this.next = next;
        this.clock = clock;
        nextCheck = clock.nanos();
        this.shards = shards;
        this.committer = committer;
        this.nonAtomicWriter = nonAtomicWriter;
        registry = shards.registry;
        locks = new MergeLocks(registry.channelTarget.writerConnections(), shards.locks, stopping);
        locks.release();
        InDoubtAnswer answer = nonAtomicWriter.answer();
        alterRunner = new AlterRunner(registry, nonAtomicWriter);
        alterRecorder = new AlterRecorder(registry, committer, answer, alterRunner);
        sharedCreate = new SharedCreate(registry, answer);
        removalGuard = new RemovalGuard(registry, committer, nonAtomicWriter, alterRunner, locks);
        programs = new SharedPrograms(registry, committer, nonAtomicWriter, locks);
        deferred = new DeferredTransactions(shards, committer);
        deferrer = new TransactionDeferrer(shards, deferred, committer, answer, appliedCounts, folder);
        shards.deferred = deferred;
        committer.beforeWriting(this::saveEntries);
    }

    private void saveEntries() {
        try {
            registry.saveEntries();
        } catch (SQLException e) {
            throw TargetErrors.stop("Recording which tables the channel feeds", e);
        }
    }

    @Override
    public void accept(Step step) throws SQLException, IOException {
        if (step instanceof Step.Rows rows) {
            applyOrDefer(rows);
        } else if (step instanceof Step.Begin begin) {
            betweenTransactions();
            deferrer.startTransaction(begin.first());
            next.accept(step);
        } else if (step instanceof Step.Commit || step instanceof Step.Abandon) {
            next.accept(step);
            afterTransaction();
        } else if (step instanceof Step.Statement statement) {
            run(statement);
        } else if (step instanceof Step.UnplannedRows rows) {
            deferrer.takes(rows.table().event(), rows.event(), rows.zone());
        } else if (step instanceof Step.RefusedTable refused) {
            throw explain(refused.table(), refused.stop());
        } else if (step instanceof Step.RefusedRows refused) {
            throw explain(refused.table(), refused.stop());
        } else if (step instanceof Step.Savepoint savepoint) {
            next.accept(step);
            deferrer.noteSavepoint(savepoint.sql());
        } else if (step instanceof Step.Idle idle && idle.ended()) {
            atEndOfLog();
        } else if (step instanceof Step.Idle) {
            betweenTransactions();
        } else {
            next.accept(step);
        }
    }

    private void applyOrDefer(Step.Rows rows) throws SQLException, IOException {
        MappedTable table = rows.table();
        if (!table.verdict().applies()
                || !deferrer.isActive()
                || !deferrer.takes(table.event(), rows.event(), rows.zone())) {
            try {
                next.accept(rows);
            } catch (StopException e) {
                throw explain(table, e);
            }
        }
    }

    private void run(Step.Statement statement) throws SQLException, IOException {
        StatementPlan.Kind kind = statement.plan().kind();
        if (kind == StatementPlan.Kind.DDL) {
            runDdl(statement);
        } else if (kind == StatementPlan.Kind.TEMPORARY) {
            next.accept(statement);
        } else if (admits(statement, statement.temporary())) {
            next.accept(statement);
            shards.guard.watch(statement.plan().tableEffects(), committer);
        }
    }

    /** Runs DDL, as far as it is this shard's turn and harms no other. */
    private void runDdl(Step.Statement statement) throws SQLException, IOException {
        TableEffects effects = statement.plan().tableEffects();
        TableEffects.Effect effect = effects.effect();
        deferrer.beforeDdl(effects);
        if (effect == TableEffects.Effect.OTHER
                || committer.hasSteps()
                || (effect == TableEffects.Effect.OBJECT
                        && !registry.safe
                        && registry.routing.routes().isEmpty())) {
            next.accept(statement);
            return;
        }
        if (effect == TableEffects.Effect.CREATE && effects.selects() && !admits(statement, Set.of())) {
            return;
        }
        committer.goDirect();
        registry.saveEntries();
        afterDdl = true;
        switch (effect) {
            case OBJECT -> programs.run(Write.Replay.of(statement));
            case CREATE_DATABASE -> {
                TableName database = statement.plan().objects().get(0).name();
                locks.take(List.of(database));
                if (statement.plan().repeatable() || sharedCreate.database(database.database())) {
                    next.accept(statement);
                }
            }
            case CREATE -> {
                if (sharedCreate.table(lock(effects).get(0), effects)) {
                    next.accept(statement);
                }
            }
            default -> change(Write.Replay.of(statement), effect);
        }
    }

    private void change(Write.Replay statement, TableEffects.Effect effect) throws SQLException {
        shards.awaitRegistrations();
        if (effect == TableEffects.Effect.DROP_DATABASE) {
            removalGuard.database(statement);
            return;
        }
        List<SharedTable> tables = lock(statement.plan().tableEffects());
        SharedTable table = tables.get(0);
        if (effect != TableEffects.Effect.ALTER) {
            removalGuard.tables(tables, statement);
        } else if (table.definition() != null && registry.coordinates(table)) {
            alterRecorder.alter(table, statement);
        } else {
            nonAtomicWriter.runDdl(statement, true);
            if (table.definition() != null) {
                alterRecorder.record(table, statement.plan());
            }
        }
    }

    private List<SharedTable> lock(TableEffects effects) throws SQLException {
        locks.take(effects.targets().subList(0, effects.sources().size()));
        List<SharedTable> tables = new ArrayList<>();
        for (int i = 0; i < effects.sources().size(); i++) {
            tables.add(registry.read(effects.sources().get(i), effects.targets().get(i)));
        }
        return tables;
    }

    /** Stops at DML that would reach other shards' rows, or returns false if the operator has made it by hand. */
    private boolean admits(Step.Statement statement, Set<TableName> temporary) throws SQLException {
        shards.awaitRegistrations();
        StopException refusal = shards.guard.refusal(statement.plan().tableEffects(), temporary);
        if (refusal == null) {
            deferrer.beforeDml(statement.plan().tableEffects());
        } else {
            nonAtomicWriter.answer().leaveOut(statement.query(), refusal);
        }
        return refusal == null;
    }

    /** The stop to report for rows that failed. */
    private StopException explain(MappedTable table, StopException stop) throws SQLException {
        return shards.planner.explain(table.source(), table.target(), stop);
    }

    /** To be called once the transaction has committed or been dropped. */
    private void afterTransaction() throws SQLException {
        shards.inPart = false;
        if (afterDdl) {
            afterDdl = false;
            locks.release();
            nextCheck = clock.nanos();
            if (!deferred.isEmpty()) {
                deferred.afterDdl();
            }
        }
    }

    /** Runs the changes that nobody is left to wait for, and applies the rows that no longer need to wait. */
    private void betweenTransactions() throws SQLException, IOException {
        if (!started) {
            started = true;
            shards.forgetUnused();
            for (ShardRecord feed : registry.withPendingChanges()) {
                settle(registry.read(feed));
            }
        }
        if (deferred.isEmpty() || clock.nanos() - nextCheck < 0) {
            return;
        }
        nextCheck = clock.nanos() + HELD_CHECK.toNanos();
        List<ShardRecord> free = new ArrayList<>();
        for (ShardRecord feed : deferred.feeds()) {
            if (shards.planner.reasonToHold(settle(registry.read(feed))) == null) {
                free.add(feed);
            }
        }
        if (!free.isEmpty() || deferred.feeds().isEmpty() || shards.inPart) {
            deferred.release(free, shards.inPart);
        }
    }

    /** A change that is not this shard's business is left to the one that brought it, which can also answer for it. */
    private SharedTable settle(SharedTable table) throws SQLException {
        List<TableChange> due = table.history().due(table.feeds());
        if (due.isEmpty()
                || !table.awaited().isEmpty()
                || (table.history().aheadOf(table.feed()).isEmpty()
                        && table.feed().state() != ShardRecord.State.GONE)) {
            return table;
        }
        committer.beginOwn();
        locks.take(List.of(table.name()));
        SharedTable after = alterRunner.settle(table.feed());
        committer.endOwn();
        nonAtomicWriter.afterTransaction();
        locks.release();
        return after;
    }

    /** A log that has ended is not applied while rows of it are deferred. */
    private void atEndOfLog() throws SQLException, IOException {
        nextCheck = clock.nanos();
        betweenTransactions();
        for (ShardRecord feed : deferred.feeds()) {
            StopException reason = shards.planner.reasonToHold(registry.read(feed));
            if (reason != null) {
                throw reason;
            }
        }
        if (!deferred.isEmpty()) {
            deferred.release(deferred.feeds(), false);
        }
    }

    @Override
    public void close() throws IOException {
        deferrer.close();
    }
}
