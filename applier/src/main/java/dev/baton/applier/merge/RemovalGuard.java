package dev.baton.applier.merge;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.plan.statements.TableEffects;
import dev.baton.applier.support.Printable;
import dev.baton.applier.write.Committer;
import dev.baton.applier.write.NonAtomicWriter;
import dev.baton.applier.write.batch.Write;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one shard's TRUNCATE, DROP, RENAME and partition DDL from reaching the rows of the others. */
record RemovalGuard(
        ShardRegistry registry,
        Committer committer,
        NonAtomicWriter nonAtomicWriter,
        AlterRunner alterRunner,
        MergeLocks locks) {
    private static final Logger LOG = LoggerFactory.getLogger(RemovalGuard.class);

    /** @param tables those that the statement names, in its order */
    void tables(List<SharedTable> tables, Write.Replay statement) throws SQLException {
        TableEffects effects = statement.plan().tableEffects();
        TableEffects.Effect effect = effects.effect();
        boolean empties = effect == TableEffects.Effect.DROP || effect == TableEffects.Effect.TRUNCATE;
        List<SharedTable> spared = new ArrayList<>();
        boolean byHand = false;
        for (SharedTable table : tables) {
            if (isGuarded(table) && !(empties && isAbandoned(table))) {
                spared.add(table);
                if (!(empties && hasNoRows(table))) {
                    requireAnswer(table, effects);
                    byHand = true;
                }
            }
        }
        List<SharedTable> own =
                tables.stream().filter(table -> !spared.contains(table)).toList();
        if (spared.isEmpty()) {
            nonAtomicWriter.runDdl(statement, true);
        } else {
            leaveOut(effects, byHand);
            if (effect == TableEffects.Effect.DROP && !own.isEmpty()) {
                nonAtomicWriter.runDdl(
                        statement.with(statement.plan().instead(StatementPlan.Kind.DDL, dropping(own))), true);
            }
        }
        List<String> records = new ArrayList<>();
        Set<TableName> gone = goneAfter(effect, tables);
        Set<TableName> done = new HashSet<>();
        for (SharedTable table : tables) {
            if (done.add(table.feed().source())) {
                note(table, effect, gone.contains(table.feed().source()), spared.contains(table), records);
            }
        }
        store(records);
    }

    private static Set<TableName> goneAfter(TableEffects.Effect effect, List<SharedTable> tables) {
        Set<TableName> gone = new HashSet<>();
        for (int i = 0; i < tables.size(); i++) {
            TableName source = tables.get(i).feed().source();
            if (effect == TableEffects.Effect.DROP || (effect == TableEffects.Effect.RENAME && i % 2 == 0)) {
                gone.add(source);
            } else {
                gone.remove(source);
            }
        }
        return gone;
    }

    private void note(SharedTable table, TableEffects.Effect effect, boolean gone, boolean spared, List<String> records)
            throws SQLException {
        ShardRecord feed = table.feed();
        if (gone) {
            retire(table, spared, records);
        } else if (effect == TableEffects.Effect.RENAME) {
            // Another table has the name now.
            if (!spared) {
                records.add(TableHistoryStore.deleting(table.name()));
            }
            records.add(ShardStore.saving(
                    (spared ? ShardStages.level(table) : feed.atStart(List.of())).in(ShardRecord.State.ACTIVE)));
        } else if (effect == TableEffects.Effect.TRUNCATE && feed.holding()) {
            records.add(DeferredTransactions.deleting(feed));
        }
    }

    /** A shard that is only known from the source's present tables will be created again further on in the log. */
    private void retire(SharedTable table, boolean spared, List<String> records) throws SQLException {
        ShardRecord feed = table.feed();
        if (feed.state() == ShardRecord.State.SEEN && (table.definition() == null || (spared && hasNoRows(table)))) {
            return;
        }
        if (spared) {
            ShardRecord retired = feed.in(ShardRecord.State.GONE);
            alterRunner.settle(retired);
            records.add(hasNoRows(table) ? ShardStore.deleting(feed) : ShardStore.saving(retired));
        } else {
            records.add(TableHistoryStore.deleting(table.name()));
            records.add(ShardStore.deleting(feed) + " OR (state = 'GONE' AND " + StoredNames.of(table.name()) + ")");
        }
    }

    void database(Write.Replay statement) throws SQLException {
        TableEffects effects = statement.plan().tableEffects();
        String name = statement.plan().objects().get(0).name().database();
        String source = registry.filter.rules().fold(effects.firstName().table());
        List<ShardRecord> own = registry.own("source_database = " + Sql.text(source));
        // Those whose rows stay can hold up a change, which then has to run.
        locks.take(Stream.concat(
                        Stream.of(MergeLocks.database(name)),
                        own.stream()
                                .filter(feed -> registry.isRouted(feed)
                                        || !feed.columns().isEmpty())
                                .map(ShardRecord::target))
                .toList());
        List<ShardRecord> foreign = registry.where("target_database = " + Sql.text(name) + " AND NOT (channel = "
                + Sql.text(registry.channel) + " AND source_database = " + Sql.text(source) + ")");
        boolean stays =
                registry.safe && (!foreign.isEmpty() || registry.filter.rules().mergesInto(name));
        List<SharedTable> spared = new ArrayList<>();
        List<SharedTable> elsewhere = new ArrayList<>();
        boolean byHand = stays && own.isEmpty() && !statement.plan().repeatable();
        if (byHand) {
            requireAnswer(name, foreign, effects);
        }
        for (ShardRecord feed : own) {
            if (stays || isRoutedOut(feed, name)) {
                SharedTable table = registry.read(feed);
                boolean guarded = isGuarded(table) && !isAbandoned(table);
                (guarded ? spared : elsewhere).add(table);
                if (guarded && !hasNoRows(table)) {
                    requireAnswer(table, effects);
                    byHand = true;
                } else if (stays && !guarded && table.definition() != null) {
                    requireAnswer(name, foreign, effects);
                    byHand = true;
                }
            }
        }
        elsewhere.forEach(this::requireDeletesReplicated);
        if (stays) {
            leaveOut(effects, byHand);
        } else {
            nonAtomicWriter.runDdl(
                    elsewhere.isEmpty()
                            ? statement
                            : statement.with(statement.plan().after(dropping(elsewhere))),
                    true);
        }
        List<String> records = new ArrayList<>(stays ? List.of() : List.of(SharedPrograms.deleting(name)));
        for (SharedTable table : spared) {
            retire(table, true, records);
        }
        Set<Shard> kept = spared.stream().map(table -> table.feed().shard()).collect(Collectors.toSet());
        for (ShardRecord feed : own) {
            if (!kept.contains(feed.shard())
                    && (feed.target().database().equals(name) || isRoutedOut(feed, name))
                    && !(feed.state() == ShardRecord.State.SEEN
                            && !statement.plan().changed().contains(feed.target()))) {
                records.addAll(List.of(TableHistoryStore.deleting(feed.target()), ShardStore.deleting(feed)));
            }
        }
        store(records);
    }

    /** Only a route takes a table where the statement cannot follow. Under a rewrite, MySQL's result stands. */
    private boolean isRoutedOut(ShardRecord feed, String database) {
        TableName source = feed.source();
        return !feed.target().database().equals(database)
                && registry.isRouted(feed)
                && registry.filter.decide(source).applies()
                && registry.filter.destinationOf(source).equals(feed.target());
    }

    private void requireDeletesReplicated(SharedTable table) {
        if (registry.filter.rowAndColumnRules().ignoresDeletes(table.feed().source()) && table.definition() != null) {
            StopException refusal = new StopException(
                    "A statement would drop " + table.name() + ", whose deletes --ignore-events leaves out.",
                    "Keep on the target what you need. Then go on with --in-doubt=applied, which drops it.");
            nonAtomicWriter.answer().requireApplied(refusal);
        }
    }

    private boolean isGuarded(SharedTable table) {
        return registry.safe && registry.isShared(table);
    }

    /** Whether it is empty, and no other shard is left that needs it. */
    private boolean isAbandoned(SharedTable table) throws SQLException {
        return table.definition() != null
                && table.others().stream().allMatch(other -> other.state() == ShardRecord.State.GONE)
                && !table.feed().holding()
                && !holdsRows(table, "TRUE");
    }

    /** Whether it is certain that none of the table's rows is this shard's. */
    private boolean hasNoRows(SharedTable table) throws SQLException {
        if (table.definition() == null) {
            return true;
        }
        boolean neverWrote = table.feed().state() == ShardRecord.State.SEEN
                && table.others().stream().anyMatch(other -> other.state() == ShardRecord.State.FOUNDER);
        return !table.feed().holding()
                && (neverWrote
                        || !holdsRows(
                                table, registry.sourceColumnOf(table) == null ? "TRUE" : registry.ownRows(table)));
    }

    /** This may scan the table. */
    private boolean holdsRows(SharedTable table, String condition) throws SQLException {
        return registry.mainWriter()
                .finds("SELECT 1 FROM " + Sql.name(table.name()) + " WHERE " + condition + " LIMIT 1");
    }

    private void requireAnswer(SharedTable table, TableEffects effects) {
        String others =
                table.others().isEmpty() ? "any shard that its --route matches" : SharedTable.show(table.others());
        String own = registry.sourceColumnOf(table) == null
                ? ""
                : ", those with " + registry.sourceColumnOf(table) + " = '"
                        + table.feed().origin() + "'";
        requireAnswer(
                table.name() + " also holds the rows of " + others,
                effects,
                "Make the change by hand to the rows of " + table.feed().shard() + own
                        + ", or leave them as they are.");
    }

    private void requireAnswer(String database, List<ShardRecord> foreign, TableEffects effects) {
        requireAnswer(
                "Database " + database
                        + (foreign.isEmpty()
                                ? " is one that several source databases are rewritten to"
                                : " is also fed by " + SharedTable.show(foreign)),
                effects,
                "Drop or empty this source's tables there by hand, or leave them as they are.");
    }

    /** Stops unless the operator has dealt with the statement. */
    private void requireAnswer(String sharing, TableEffects effects, String remedy) {
        StopException refusal = new StopException(
                Printable.of(sharing + ", so one shard's statement cannot run on it: " + effects.text()) + ".",
                Printable.of(remedy) + " Then go on with --in-doubt=applied.");
        nonAtomicWriter.answer().requireApplied(refusal);
    }

    private void leaveOut(TableEffects effects, boolean byHand) {
        LOG.info(
                "Channel {} leaves a statement out of what other shards feed too, since {}: {}",
                registry.channel,
                byHand ? "--in-doubt=applied says so" : "its own shard has no rows there",
                Printable.of(effects.text()));
    }

    private static String dropping(List<SharedTable> tables) {
        return tables.stream()
                .map(table -> Sql.name(table.name()))
                .distinct()
                .collect(Collectors.joining(", ", "DROP TABLE IF EXISTS ", ""));
    }

    private void store(List<String> records) throws SQLException {
        for (String sql : records) {
            committer.add(new Write.Own(sql));
        }
    }
}
