package dev.baton.applier.merge;

import dev.baton.applier.batch.Step;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.commit.Committer;
import dev.baton.applier.commit.Irreversibles;
import dev.baton.applier.connection.Sql;
import dev.baton.applier.error.StopException;
import dev.baton.applier.options.ApplierOptions;
import dev.baton.applier.statement.Gist;
import dev.baton.applier.statement.StatementPlan;
import dev.baton.applier.text.Printable;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one shard's TRUNCATE, DROP, RENAME and partition DDL from reaching the rows of the others. */
final class Removals {
    private static final Logger LOG = LoggerFactory.getLogger(Removals.class);

    private final Register register;
    private final Committer committer;
    private final Irreversibles irreversibles;
    private final Alterer alterer;
    private final Locks locks;

    Removals(Register register, Committer committer, Irreversibles irreversibles, Alterer alterer, Locks locks) {
        this.register = register;
        this.committer = committer;
        this.irreversibles = irreversibles;
        this.alterer = alterer;
        this.locks = locks;
    }

    /** @param tables those that the statement names, in its order */
    void tables(List<SharedTable> tables, Step.Replay statement) throws SQLException {
        Gist gist = statement.plan().gist();
        Gist.Effect effect = gist.effect();
        boolean empties = effect == Gist.Effect.DROP || effect == Gist.Effect.TRUNCATE;
        List<SharedTable> spared = new ArrayList<>();
        boolean byHand = false;
        for (SharedTable table : tables) {
            if (isGuarded(table) && !(empties && isAbandoned(table))) {
                spared.add(table);
                byHand |= !(empties && hasNoRows(table)) && requireAnswer(table, gist);
            }
        }
        List<SharedTable> own =
                tables.stream().filter(table -> !spared.contains(table)).toList();
        if (spared.isEmpty()) {
            irreversibles.runDdl(statement, true);
        } else {
            leaveOut(gist, byHand);
            if (effect == Gist.Effect.DROP && !own.isEmpty()) {
                irreversibles.runDdl(
                        statement.with(statement.plan().instead(StatementPlan.Kind.DDL, dropping(own))), true);
            }
        }
        List<String> records = new ArrayList<>();
        Set<TableName> gone = goneAfter(effect, tables);
        Set<TableName> done = new HashSet<>();
        for (SharedTable table : tables) {
            if (done.add(table.feed().shard().table())) {
                note(table, effect, gone.contains(table.feed().shard().table()), spared.contains(table), records);
            }
        }
        store(records);
    }

    private static Set<TableName> goneAfter(Gist.Effect effect, List<SharedTable> tables) {
        Set<TableName> gone = new HashSet<>();
        for (int i = 0; i < tables.size(); i++) {
            TableName source = tables.get(i).feed().shard().table();
            if (effect == Gist.Effect.DROP || (effect == Gist.Effect.RENAME && i % 2 == 0)) {
                gone.add(source);
            } else {
                gone.remove(source);
            }
        }
        return gone;
    }

    private void note(SharedTable table, Gist.Effect effect, boolean gone, boolean spared, List<String> records)
            throws SQLException {
        Feed feed = table.feed();
        if (gone) {
            retire(table, spared, records);
        } else if (effect == Gist.Effect.RENAME) {
            // Another table has the name now.
            if (!spared) {
                records.add(Histories.deleting(table.name()));
            }
            records.add(Feeds.saving((spared ? Shapes.level(table) : feed.at(List.of(), new BitSet(), new BitSet()))
                    .in(Feed.State.ACTIVE)));
        } else if (effect == Gist.Effect.TRUNCATE && feed.holding()) {
            records.add(HeldRows.deleting(feed));
        }
    }

    /** A shard that is only known from the source's present tables will be created again further on in the log. */
    private void retire(SharedTable table, boolean spared, List<String> records) throws SQLException {
        Feed feed = table.feed();
        if (feed.state() == Feed.State.SEEN && (table.definition() == null || (spared && hasNoRows(table)))) {
            return;
        }
        if (spared) {
            Feed retired = feed.in(Feed.State.GONE);
            alterer.settle(retired);
            records.add(hasNoRows(table) ? Feeds.deleting(feed) : Feeds.saving(retired));
        } else {
            records.add(Histories.deleting(table.name()));
            records.add(Feeds.deleting(feed) + " OR (state = 'GONE' AND " + Rows.of(table.name()) + ")");
        }
    }

    void database(Step.Replay statement) throws SQLException {
        Gist gist = statement.plan().gist();
        String name = statement.plan().objects().get(0).name().database();
        String source = register.filter.rules().fold(gist.firstName().table());
        List<Feed> own = register.own("source_database = " + Sql.text(source));
        // Those whose rows stay can hold up a change, which then has to run.
        locks.take(Stream.concat(
                        Stream.of(Locks.database(name)),
                        own.stream()
                                .filter(feed -> register.isRouted(feed)
                                        || !feed.columns().isEmpty())
                                .map(Feed::target))
                .toList());
        List<Feed> foreign = Feeds.where(
                register.pool,
                "target_database = " + Sql.text(name) + " AND NOT (channel = " + Sql.text(register.channel)
                        + " AND source_database = " + Sql.text(source) + ")");
        boolean stays =
                register.safe && (!foreign.isEmpty() || register.filter.rules().mergesInto(name));
        List<SharedTable> spared = new ArrayList<>();
        List<SharedTable> elsewhere = new ArrayList<>();
        boolean byHand = stays && own.isEmpty() && !statement.plan().repeatable() && requireAnswer(name, foreign, gist);
        for (Feed feed : own) {
            if (stays || isRoutedOut(feed, name)) {
                SharedTable table = register.read(feed);
                boolean guarded = isGuarded(table) && !isAbandoned(table);
                (guarded ? spared : elsewhere).add(table);
                if (guarded && !hasNoRows(table)) {
                    byHand |= requireAnswer(table, gist);
                } else if (stays && !guarded && table.definition() != null) {
                    byHand |= requireAnswer(name, foreign, gist);
                }
            }
        }
        elsewhere.forEach(this::requireDeletesReplicated);
        if (stays) {
            leaveOut(gist, byHand);
        } else {
            irreversibles.runDdl(
                    elsewhere.isEmpty()
                            ? statement
                            : statement.with(statement.plan().after(dropping(elsewhere))),
                    true);
        }
        List<String> records = new ArrayList<>(stays ? List.of() : List.of(Programs.deleting(name)));
        for (SharedTable table : spared) {
            retire(table, true, records);
        }
        Set<Shard> kept = spared.stream().map(table -> table.feed().shard()).collect(Collectors.toSet());
        for (Feed feed : own) {
            if (!kept.contains(feed.shard())
                    && (feed.target().database().equals(name) || isRoutedOut(feed, name))
                    && !(feed.state() == Feed.State.SEEN
                            && !statement.plan().changed().contains(feed.target()))) {
                records.addAll(List.of(Histories.deleting(feed.target()), Feeds.deleting(feed)));
            }
        }
        store(records);
    }

    /** Only a route takes a table where the statement cannot follow. Under a rewrite, MySQL's result stands. */
    private boolean isRoutedOut(Feed feed, String database) {
        TableName source = feed.shard().table();
        return !feed.target().database().equals(database)
                && register.isRouted(feed)
                && register.filter.decide(source).applies()
                && register.filter.destinationOf(source).equals(feed.target());
    }

    private void requireDeletesReplicated(SharedTable table) {
        TableName source = table.feed().shard().table();
        if (register.filter.narrowings().rowsOf(source).ignored().contains(RowKind.DELETE)
                && table.definition() != null
                && irreversibles.answer() != ApplierOptions.InDoubt.APPLIED) {
            throw new StopException(
                    "A statement would drop " + table.name() + ", whose deletes --ignore-events leaves out.",
                    "Keep on the target what you need. Then go on with --in-doubt=applied, which drops it.");
        }
    }

    private boolean isGuarded(SharedTable table) {
        return register.safe && register.isShared(table);
    }

    /** Whether it is empty, and no other shard is left that needs it. */
    private boolean isAbandoned(SharedTable table) throws SQLException {
        return table.definition() != null
                && table.others().stream().allMatch(other -> other.state() == Feed.State.GONE)
                && !table.feed().holding()
                && !holdsRows(table, "TRUE");
    }

    /** Whether it is certain that none of the table's rows is this shard's. */
    private boolean hasNoRows(SharedTable table) throws SQLException {
        if (table.definition() == null) {
            return true;
        }
        boolean neverWrote = table.feed().state() == Feed.State.SEEN
                && table.others().stream().anyMatch(other -> other.state() == Feed.State.FOUNDER);
        return !table.feed().holding()
                && (neverWrote
                        || !holdsRows(
                                table, register.sourceColumnOf(table) == null ? "TRUE" : register.ownRows(table)));
    }

    /** On the lane, since this may scan the table, and only there is a long silence borne. */
    private boolean holdsRows(SharedTable table, String condition) throws SQLException {
        return Runner.on(register.destination.lanes().main())
                .finds("SELECT 1 FROM " + Sql.name(table.name()) + " WHERE " + condition + " LIMIT 1");
    }

    private boolean requireAnswer(SharedTable table, Gist gist) {
        String others =
                table.others().isEmpty() ? "any shard that its --route matches" : SharedTable.show(table.others());
        String own = register.sourceColumnOf(table) == null
                ? ""
                : ", those with " + register.sourceColumnOf(table) + " = '"
                        + table.feed().origin() + "'";
        return requireAnswer(
                table.name() + " also holds the rows of " + others,
                gist,
                "Make the change by hand to the rows of " + table.feed().shard() + own
                        + ", or leave them as they are.");
    }

    private boolean requireAnswer(String database, List<Feed> foreign, Gist gist) {
        return requireAnswer(
                "Database " + database
                        + (foreign.isEmpty()
                                ? " is one that several source databases are rewritten to"
                                : " is also fed by " + SharedTable.show(foreign)),
                gist,
                "Drop or empty this source's tables there by hand, or leave them as they are.");
    }

    /** Stops, or returns true if the operator has dealt with the statement. */
    private boolean requireAnswer(String sharing, Gist gist, String remedy) {
        if (irreversibles.answer() != ApplierOptions.InDoubt.APPLIED) {
            throw new StopException(
                    Printable.of(sharing + ", so one shard's statement cannot run on it: " + gist.text()) + ".",
                    Printable.of(remedy) + " Then go on with --in-doubt=applied.");
        }
        return true;
    }

    private void leaveOut(Gist gist, boolean byHand) {
        LOG.info(
                "Channel {} leaves a statement out of what other shards feed too, since {}: {}",
                register.channel,
                byHand ? "--in-doubt=applied says so" : "its own shard has no rows there",
                Printable.of(gist.text()));
    }

    private static String dropping(List<SharedTable> tables) {
        return tables.stream()
                .map(table -> Sql.name(table.name()))
                .distinct()
                .collect(Collectors.joining(", ", "DROP TABLE IF EXISTS ", ""));
    }

    private void store(List<String> records) throws SQLException {
        for (String sql : records) {
            committer.add(new Step.Own(sql));
        }
    }
}
