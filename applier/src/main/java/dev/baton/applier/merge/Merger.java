package dev.baton.applier.merge;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.MappedTable;
import dev.baton.applier.plan.statements.TableEffects;
import dev.baton.applier.write.AppliedCounts;
import dev.baton.applier.write.Committer;
import dev.baton.applier.write.NonAtomicWriter;
import dev.baton.applier.write.batch.Write;
import dev.baton.filters.TableName;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stands between one attempt's events and the target, for the sake of tables that other shards feed too. */
public final class Merger {
    private static final Logger LOG = LoggerFactory.getLogger(Merger.class);
    private static final Duration HELD_CHECK = Duration.ofMillis(500);

    private final Shards shards;
    private final ShardRegistry register;
    private final Committer committer;
    private final NonAtomicWriter nonAtomicWriter;
    private final MergeLocks locks;
    private final AlterRunner alterer;
    private final AlterRecorder alterations;
    private final SharedCreate creations;
    private final RemovalGuard removals;
    private final SharedPrograms programs;
    private final DeferredTransactions held;
    private final TransactionDeferrer holder;
    private boolean started;
    private boolean afterDdl;
    private long nextCheck = System.nanoTime();

    public Merger(
            Shards shards,
            Committer committer,
            NonAtomicWriter nonAtomicWriter,
            BooleanSupplier stopping,
            AppliedCounts appliedCounts,
            TransactionJournal.Place journal)
            throws SQLException, IOException {
        this.shards = shards;
        this.committer = committer;
        this.nonAtomicWriter = nonAtomicWriter;
        register = shards.register;
        locks = new MergeLocks(register.channelTarget.writerConnections(), shards.locks, stopping);
        locks.release();
        alterer = new AlterRunner(register, nonAtomicWriter);
        alterations = new AlterRecorder(register, committer, nonAtomicWriter, alterer);
        creations = new SharedCreate(register, nonAtomicWriter);
        removals = new RemovalGuard(register, committer, nonAtomicWriter, alterer, locks);
        programs = new SharedPrograms(register, committer, nonAtomicWriter, locks);
        held = new DeferredTransactions(shards, committer);
        holder = new TransactionDeferrer(shards, held, committer, nonAtomicWriter, appliedCounts, journal);
        committer.beforeWriting(this::saveEntries);
    }

    private void saveEntries() {
        try {
            register.saveEntries();
        } catch (SQLException e) {
            throw TargetErrors.stop("Recording which tables the channel feeds", e);
        }
    }

    /** Runs DDL, as far as it is this shard's turn and harms no other. */
    public void runDdl(Write.Replay statement, boolean wholeTransaction) throws SQLException {
        TableEffects tableEffects = statement.plan().tableEffects();
        TableEffects.Effect effect = tableEffects.effect();
        holder.beforeDdl(tableEffects);
        if (effect == TableEffects.Effect.OTHER
                || committer.hasSteps()
                || (effect == TableEffects.Effect.OBJECT
                        && !register.safe
                        && register.routing.routes().isEmpty())) {
            nonAtomicWriter.runDdl(statement, wholeTransaction);
            return;
        }
        if (effect == TableEffects.Effect.CREATE && tableEffects.selects() && !admits(statement, Set.of())) {
            return;
        }
        committer.goDirect();
        register.saveEntries();
        afterDdl = true;
        switch (effect) {
            case OBJECT -> programs.run(statement);
            case CREATE_DATABASE -> {
                TableName database = statement.plan().objects().get(0).name();
                locks.take(List.of(database));
                if (statement.plan().repeatable() || creations.database(database.database())) {
                    nonAtomicWriter.runDdl(statement, wholeTransaction);
                }
            }
            case CREATE -> {
                if (creations.table(lock(tableEffects).get(0), tableEffects)) {
                    nonAtomicWriter.runDdl(statement, wholeTransaction);
                }
            }
            default -> change(statement, effect);
        }
    }

    private void change(Write.Replay statement, TableEffects.Effect effect) throws SQLException {
        shards.awaitCensuses();
        if (effect == TableEffects.Effect.DROP_DATABASE) {
            removals.database(statement);
            return;
        }
        List<SharedTable> tables = lock(statement.plan().tableEffects());
        SharedTable table = tables.get(0);
        if (effect != TableEffects.Effect.ALTER) {
            removals.tables(tables, statement);
        } else if (table.definition() != null && register.coordinates(table)) {
            alterations.alter(table, statement);
        } else {
            nonAtomicWriter.runDdl(statement, true);
            if (table.definition() != null) {
                alterations.record(table, statement.plan());
            }
        }
    }

    private List<SharedTable> lock(TableEffects tableEffects) throws SQLException {
        locks.take(tableEffects.targets().subList(0, tableEffects.sources().size()));
        List<SharedTable> tables = new ArrayList<>();
        for (int i = 0; i < tableEffects.sources().size(); i++) {
            tables.add(register.read(
                    tableEffects.sources().get(i), tableEffects.targets().get(i)));
        }
        return tables;
    }

    /** Stops at DML that would reach other shards' rows, or returns false if the operator has made it by hand. */
    public boolean admits(Write.Replay statement, Set<TableName> temporary) throws SQLException {
        shards.awaitCensuses();
        StopException refusal = shards.guard.refusal(statement.plan().tableEffects(), temporary);
        if (refusal != null && nonAtomicWriter.answer() != ApplierOptions.InDoubt.APPLIED) {
            throw refusal;
        } else if (refusal != null) {
            LOG.info(
                    "Left out the statement at {}: --in-doubt=applied says that the target has its change",
                    statement.query().event().location());
        }
        if (refusal == null) {
            holder.beforeDml(statement.plan().tableEffects());
        }
        return refusal == null;
    }

    /** To be called once an admitted statement has been added. */
    public void afterDml(Write.Replay statement) throws SQLException {
        shards.guard.watch(statement.plan().tableEffects(), committer);
    }

    public TransactionDeferrer holder() {
        return holder;
    }

    /** The stop to report for rows that failed. */
    public StopException explain(MappedTable table, StopException stop) throws SQLException {
        return shards.planner.explain(table.source(), table.target(), stop);
    }

    /** To be called once the transaction has committed or been dropped. */
    public void afterTransaction() throws SQLException {
        shards.inPart = false;
        if (afterDdl) {
            afterDdl = false;
            locks.release();
            nextCheck = System.nanoTime();
            if (!held.isEmpty()) {
                held.afterDdl();
            }
        }
    }

    /** Runs the changes that nobody is left to wait for, and applies the rows that no longer need to wait. */
    public void betweenTransactions() throws SQLException, IOException {
        if (!started) {
            started = true;
            shards.tidy();
            for (ShardRecord feed : register.withPendingChanges()) {
                settle(register.read(feed));
            }
        }
        if (held.isEmpty() || System.nanoTime() - nextCheck < 0) {
            return;
        }
        nextCheck = System.nanoTime() + HELD_CHECK.toNanos();
        List<ShardRecord> free = new ArrayList<>();
        for (ShardRecord feed : held.feeds()) {
            if (shards.planner.reasonToHold(settle(register.read(feed))) == null) {
                free.add(feed);
            }
        }
        if (!free.isEmpty() || held.feeds().isEmpty() || shards.inPart) {
            held.release(free, shards.inPart);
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
        SharedTable after = alterer.settle(table.feed());
        committer.endOwn();
        nonAtomicWriter.afterTransaction();
        locks.release();
        return after;
    }

    /** A log that has ended is not applied while rows of it are set aside. */
    public void atEndOfLog() throws SQLException, IOException {
        nextCheck = System.nanoTime();
        betweenTransactions();
        for (ShardRecord feed : held.feeds()) {
            StopException reason = shards.planner.reasonToHold(register.read(feed));
            if (reason != null) {
                throw reason;
            }
        }
        if (!held.isEmpty()) {
            held.release(held.feeds(), false);
        }
    }
}
