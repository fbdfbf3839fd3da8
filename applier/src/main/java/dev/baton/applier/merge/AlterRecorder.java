package dev.baton.applier.merge;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.rows.Alignment;
import dev.baton.applier.plan.statements.Clause;
import dev.baton.applier.plan.statements.ColumnSpec;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.support.Printable;
import dev.baton.applier.write.Committer;
import dev.baton.applier.write.InDoubtAnswer;
import dev.baton.applier.write.batch.Write;
import dev.baton.filters.Names;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one shard's ALTER TABLE into the history of its table. The shard's new place commits with its checkpoint. */
record AlterRecorder(ShardRegistry registry, Committer committer, InDoubtAnswer answer, AlterRunner alterRunner) {
    private static final Logger LOG = LoggerFactory.getLogger(AlterRecorder.class);

    /** Notes a statement that has run on a table with one feed, for shards that may join it later. */
    void record(SharedTable before, StatementPlan.Run plan) throws SQLException {
        List<TableChange> changes =
                changes(before, plan, plan.tableEffects().clauses(), registry.columnsOf(before)).stream()
                        .map(change -> change.in(TableChange.State.DONE, ""))
                        .toList();
        if (!changes.isEmpty()) {
            BitSet all = new BitSet();
            all.set(0, before.history().nextNumber() + changes.size());
            ShardRecord feed = before.feed().active().at(List.of(), all, new BitSet());
            committer.add(new Write.Own(TableHistoryStore.saving(before.name(), changes)));
            committer.add(new Write.Own(TableHistoryStore.trimming(before.name(), before.history(), List.of(feed))));
            committer.add(new Write.Own(ShardStore.saving(feed)));
        }
    }

    void alter(SharedTable found, Write.Replay statement) throws SQLException {
        StatementPlan.Run plan = statement.plan();
        List<Clause> clauses = plan.tableEffects().clauses();
        SharedTable table = found.with(placed(found, clauses).active());
        TableHistory.Comparison comparison = table.history().compare(table.feed(), clauses);
        BitSet passed = (BitSet) table.feed().passed().clone();
        BitSet waived = (BitSet) table.feed().waived().clone();
        comparison.matched().forEach(change -> passed.set(change.number()));
        List<Clause> fresh =
                comparison.conflicts() ? resolve(table, plan, comparison, passed, waived) : comparison.fresh();
        List<String> refilled = refilled(table, plan, comparison.matched(), fresh);

        List<String> before = table.feed().columns();
        List<TableChange> changes = changes(table, plan, fresh, before);
        changes.forEach(change -> passed.set(change.number()));
        ShardRecord feed = table.feed().at(ColumnNames.after(before, clauses), passed, waived);
        if (!changes.isEmpty()) {
            pinColumns(table);
            alterRunner.save(table, changes);
        }
        SharedTable after = settle(table, feed, changes);
        report(
                after,
                plan,
                fresh.isEmpty()
                        && table.history().pending().size()
                                == after.history().pending().size());
        if (!refilled.isEmpty()) {
            refill(after, statement, refilled);
        }
        committer.add(new Write.Own(ShardStore.saving(feed)));
        committer.add(new Write.Own(TableHistoryStore.trimming(table.name(), after.history(), after.feeds())));
    }

    /** A statement that the target refuses outright leaves no trace, in case the operator skips it. */
    private SharedTable settle(SharedTable table, ShardRecord feed, List<TableChange> changes) throws SQLException {
        try {
            return alterRunner.settle(feed);
        } catch (StopException e) {
            int first = table.history().nextNumber();
            if (!changes.isEmpty()
                    && registry.read(feed).history().changes().stream()
                            .noneMatch(change -> change.number() >= first && change.isDone())) {
                registry.pool.run(TableHistoryStore.deletingFrom(table.name(), first));
            }
            throw e;
        }
    }

    /** With its columns known. One that joins late stands before the first change that it makes, or behind all. */
    private ShardRecord placed(SharedTable table, List<Clause> clauses) {
        ShardRecord feed = table.feed();
        TableHistory history = table.history();
        if (history.cannotPlace(feed)) {
            Set<String> keys = clauses.stream().map(Clause::key).collect(Collectors.toSet());
            int next = history.changes().stream()
                    .filter(change -> keys.contains(change.clause().key()))
                    .mapToInt(change -> change.origin().statement())
                    .findFirst()
                    .orElse(history.nextNumber());
            feed = TableHistory.place(
                    feed,
                    history.stages().stream()
                            .filter(stage -> stage.next() >= next)
                            .limit(1)
                            .toList());
        }
        return feed.columns().isEmpty() ? feed.withColumns(levelColumns(table)) : feed;
    }

    /** Those of a shard that is level with the target, which may have columns of its own. */
    private List<String> levelColumns(SharedTable table) {
        List<String> available = registry.columnsOf(table);
        return table.others().stream()
                .filter(other ->
                        table.history().isLevelWith(other) && !other.columns().isEmpty())
                .map(ShardRecord::columns)
                .filter(available::containsAll)
                .findFirst()
                .orElse(available);
    }

    /** From now on, the target's columns no longer tell those of the shards. */
    private void pinColumns(SharedTable table) throws SQLException {
        List<String> columns =
                table.history().isLevelWith(table.feed()) ? table.feed().columns() : levelColumns(table);
        for (ShardRecord feed : table.feeds()) {
            if (feed.shard().equals(table.feed().shard())) {
                registry.save(feed);
            } else if (feed.columns().isEmpty()
                    && table.history().isLevelWith(feed)
                    && !table.history().cannotPlace(feed)) {
                registry.pool.run(ShardStore.updating(feed, "own_columns = " + StoredNames.sql(columns))
                        + " AND own_columns = ''");
            }
        }
    }

    /** Returns the clauses that are still to become changes. */
    private List<Clause> resolve(
            SharedTable table,
            StatementPlan.Run plan,
            TableHistory.Comparison comparison,
            BitSet passed,
            BitSet waived) {
        TableChange.Origin other = comparison.skipped().get(0).origin();
        String shard = table.feed().shard().toString();
        String text = plan.tableEffects().text();
        if (answer.ask(() -> conflict(table.name(), other.shard(), other.text(), shard, text))) {
            comparison.skipped().stream()
                    .filter(change -> change.origin().statement() == other.statement())
                    .forEach(change -> passed.set(change.number()));
            return List.of();
        }
        comparison.skipped().forEach(change -> waived.set(change.number()));
        return comparison.fresh();
    }

    static StopException conflict(TableName name, String first, String firstText, String second, String secondText) {
        return new StopException(
                Printable.of("The shards of " + name + " make conflicting changes.") + "\n    "
                        + Printable.of(first + " ran: " + firstText) + "\n    "
                        + Printable.of(second + " ran: " + secondText),
                "If the second stands for the first, make the target suit both and go on with --in-doubt=applied. If"
                        + " it is a change of its own, go on with --in-doubt=retry, which runs it too.");
    }

    private List<TableChange> changes(
            SharedTable table, StatementPlan.Run plan, List<Clause> clauses, List<String> before) {
        int first = table.history().nextNumber();
        TableChange.Origin origin = new TableChange.Origin(
                first,
                table.feed().shard().toString(),
                plan.tableEffects().text(),
                before,
                plan.tableEffects().dialect(),
                plan.settings());
        List<TableChange.Timing> timings = registry.timingsOf(
                clauses,
                requireNonNull(table.definition()),
                TableHistory.clauses(table.history().pending()));
        return IntStream.range(0, clauses.size())
                .mapToObj(i -> new TableChange(
                        first + i, clauses.get(i), timings.get(i), TableChange.State.PENDING, "", origin))
                .toList();
    }

    /** The added columns whose values in this shard's rows are not those that the target's one ALTER gives them. */
    private List<String> refilled(
            SharedTable table, StatementPlan.Run plan, List<TableChange> matched, List<Clause> fresh) {
        List<String> columns = new ArrayList<>();
        List<Clause> unfit = new ArrayList<>();
        fresh.stream().filter(clause -> adds(clause, ColumnSpec::counts)).forEach(unfit::add);
        for (TableChange change : matched) {
            if (adds(change.clause(), ColumnSpec::computesDefault)
                    && !change.origin().shard().equals(table.feed().shard().toString())) {
                if (change.isDone()
                        && registry.sourceColumnOf(table) != null
                        && !table.feed().holding()) {
                    columns.add(change.clause().column());
                } else {
                    unfit.add(change.clause());
                }
            }
        }
        if (!unfit.isEmpty()) {
            answer.requireApplied(new StopException(
                    "Each shard fills the new column "
                            + unfit.get(0).column() + " in its own way, which "
                            + table.name() + " cannot follow: "
                            + Printable.of(plan.tableEffects().text()) + ".",
                    "Go on with --in-doubt=applied, and then repair that column with what baton verify prints."));
        }
        return columns;
    }

    static boolean adds(Clause clause, Predicate<ColumnSpec> test) {
        return clause.action() == Clause.Action.ADD_COLUMN && test.test(requireNonNull(clause.spec()));
    }

    /** Under the statement's clock, as the shard did. */
    private void refill(SharedTable table, Write.Replay statement, List<String> added) throws SQLException {
        Alignment alignment = table.history().align(table.feed(), added);
        List<String> places = alignment == null ? added : alignment.places();
        StringJoiner sets = new StringJoiner(", ");
        for (ColumnDefinition column : requireNonNull(table.definition()).columns()) {
            if (places.contains(Names.lower(column.name()))) {
                sets.add(Sql.name(column.name()) + " = DEFAULT");
            } else if (column.updatesToNow()) {
                sets.add(Sql.name(column.name()) + " = " + Sql.name(column.name()));
            }
        }
        if (sets.length() > 0) {
            String sql = "UPDATE " + Sql.name(table.name()) + " SET " + sets + " WHERE " + registry.ownRows(table);
            committer.add(statement.with(statement.plan().instead(StatementPlan.Kind.DML, sql)));
        }
    }

    private void report(SharedTable table, StatementPlan.Run plan, boolean nothingRan) {
        String text = Printable.of(plan.tableEffects().text());
        if (!table.awaited().isEmpty()) {
            LOG.info("A change to {} waits for {}: {}", table.name(), SharedTable.show(table.awaited()), text);
        } else if (nothingRan) {
            LOG.info(
                    "{} has the change of {} already: {}",
                    table.name(),
                    table.feed().shard(),
                    text);
        }
    }
}
