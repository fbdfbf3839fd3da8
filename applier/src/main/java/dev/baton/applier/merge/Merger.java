package dev.baton.applier.merge;

import dev.baton.applier.batch.Step;
import dev.baton.applier.commit.Committer;
import dev.baton.applier.commit.Irreversibles;
import dev.baton.applier.commit.Ledger;
import dev.baton.applier.error.StopException;
import dev.baton.applier.options.ApplierOptions;
import dev.baton.applier.plan.MappedTable;
import dev.baton.applier.statement.Gist;
import dev.baton.applier.target.TargetErrors;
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
    private final Register register;
    private final Committer committer;
    private final Irreversibles irreversibles;
    private final Locks locks;
    private final Alterer alterer;
    private final Alterations alterations;
    private final Creations creations;
    private final Removals removals;
    private final Programs programs;
    private final HeldRows held;
    private final Holder holder;
    private boolean started;
    private boolean afterDdl;
    private long nextCheck = System.nanoTime();

    public Merger(
            Shards shards,
            Committer committer,
            Irreversibles irreversibles,
            BooleanSupplier stopping,
            Ledger ledger,
            Journal.Place journal)
            throws SQLException, IOException {
        this.shards = shards;
        this.committer = committer;
        this.irreversibles = irreversibles;
        register = shards.register;
        locks = new Locks(register.destination.lanes(), shards.locks, stopping);
        locks.release();
        alterer = new Alterer(register, irreversibles);
        alterations = new Alterations(register, committer, irreversibles, alterer);
        creations = new Creations(register, irreversibles);
        removals = new Removals(register, committer, irreversibles, alterer, locks);
        programs = new Programs(register, committer, irreversibles, locks);
        held = new HeldRows(shards, committer);
        holder = new Holder(shards, held, committer, irreversibles, ledger, journal);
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
    public void runDdl(Step.Replay statement, boolean wholeTransaction) throws SQLException {
        Gist gist = statement.plan().gist();
        Gist.Effect effect = gist.effect();
        holder.beforeDdl(gist);
        if (effect == Gist.Effect.OTHER
                || committer.hasSteps()
                || (effect == Gist.Effect.OBJECT
                        && !register.safe
                        && register.routing.routes().isEmpty())) {
            irreversibles.runDdl(statement, wholeTransaction);
            return;
        }
        if (effect == Gist.Effect.CREATE && gist.selects() && !admits(statement, Set.of())) {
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
                    irreversibles.runDdl(statement, wholeTransaction);
                }
            }
            case CREATE -> {
                if (creations.table(lock(gist).get(0), gist)) {
                    irreversibles.runDdl(statement, wholeTransaction);
                }
            }
            default -> change(statement, effect);
        }
    }

    private void change(Step.Replay statement, Gist.Effect effect) throws SQLException {
        shards.awaitCensuses();
        if (effect == Gist.Effect.DROP_DATABASE) {
            removals.database(statement);
            return;
        }
        List<SharedTable> tables = lock(statement.plan().gist());
        SharedTable table = tables.get(0);
        if (effect != Gist.Effect.ALTER) {
            removals.tables(tables, statement);
        } else if (table.definition() != null && register.coordinates(table)) {
            alterations.alter(table, statement);
        } else {
            irreversibles.runDdl(statement, true);
            if (table.definition() != null) {
                alterations.record(table, statement.plan());
            }
        }
    }

    private List<SharedTable> lock(Gist gist) throws SQLException {
        locks.take(gist.targets().subList(0, gist.sources().size()));
        List<SharedTable> tables = new ArrayList<>();
        for (int i = 0; i < gist.sources().size(); i++) {
            tables.add(register.read(gist.sources().get(i), gist.targets().get(i)));
        }
        return tables;
    }

    /** Stops at DML that would reach other shards' rows, or returns false if the operator has made it by hand. */
    public boolean admits(Step.Replay statement, Set<TableName> temporary) throws SQLException {
        shards.awaitCensuses();
        StopException refusal = shards.guard.refusal(statement.plan().gist(), temporary);
        if (refusal != null && irreversibles.answer() != ApplierOptions.InDoubt.APPLIED) {
            throw refusal;
        } else if (refusal != null) {
            LOG.info(
                    "Left out the statement at {}: --in-doubt=applied says that the target has its change",
                    statement.query().event().location());
        }
        if (refusal == null) {
            holder.beforeDml(statement.plan().gist());
        }
        return refusal == null;
    }

    /** To be called once an admitted statement has been added. */
    public void afterDml(Step.Replay statement) throws SQLException {
        shards.guard.watch(statement.plan().gist(), committer);
    }

    public Holder holder() {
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
            for (Feed feed : register.withPendingChanges()) {
                settle(register.read(feed));
            }
        }
        if (held.isEmpty() || System.nanoTime() - nextCheck < 0) {
            return;
        }
        nextCheck = System.nanoTime() + HELD_CHECK.toNanos();
        List<Feed> free = new ArrayList<>();
        for (Feed feed : held.feeds()) {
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
        List<Change> due = table.history().due(table.feeds());
        if (due.isEmpty()
                || !table.awaited().isEmpty()
                || (table.history().aheadOf(table.feed()).isEmpty()
                        && table.feed().state() != Feed.State.GONE)) {
            return table;
        }
        committer.beginOwn();
        locks.take(List.of(table.name()));
        SharedTable after = alterer.settle(table.feed());
        committer.endOwn();
        irreversibles.afterTransaction();
        locks.release();
        return after;
    }

    /** A log that has ended is not applied while rows of it are set aside. */
    public void atEndOfLog() throws SQLException, IOException {
        nextCheck = System.nanoTime();
        betweenTransactions();
        for (Feed feed : held.feeds()) {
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
