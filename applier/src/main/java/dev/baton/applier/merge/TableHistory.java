package dev.baton.applier.merge;

import dev.baton.applier.merge.TableChange.Timing;
import dev.baton.applier.plan.rows.Alignment;
import dev.baton.applier.plan.statements.Clause;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The changes that shards have made to a table, oldest first, and where each shard stands among them. No I/O. */
record TableHistory(List<TableChange> changes) {
    /** A place at which a shard that joins late may stand, and its columns there. */
    record Stage(int next, List<String> columns) {}

    /**
     * How a statement compares with the changes that its shard has yet to make.
     *
     * @param matched those that it makes
     * @param fresh its clauses that no shard has brought before
     * @param skipped those that it should have made before it brings any such
     */
    record Comparison(List<TableChange> matched, List<Clause> fresh, List<TableChange> skipped) {
        boolean conflicts() {
            return !fresh.isEmpty() && !skipped.isEmpty();
        }
    }

    int nextNumber() {
        return changes.isEmpty() ? 0 : changes.get(changes.size() - 1).number() + 1;
    }

    List<TableChange> pending() {
        return where(change -> !change.isDone());
    }

    /** Those that the shard has made and the target has not. */
    List<TableChange> aheadOf(ShardRecord feed) {
        return where(change -> !change.isDone() && feed.passed().get(change.number()));
    }

    List<TableChange> owedBy(ShardRecord feed) {
        return where(change -> !feed.passed().get(change.number()));
    }

    /** Whether the shard's table and the target's have been through the same changes. */
    boolean isLevelWith(ShardRecord feed) {
        return changes.stream()
                .allMatch(change -> change.isDone() == feed.passed().get(change.number()));
    }

    /** Whether the shard joined after some change, and nothing has shown yet which of them it has behind it. */
    boolean cannotPlace(ShardRecord feed) {
        return !changes.isEmpty() && feed.columns().isEmpty() && feed.passed().isEmpty();
    }

    static List<ShardRecord> awaitedFor(TableChange change, List<ShardRecord> feeds) {
        return feeds.stream()
                .filter(feed ->
                        feed.state() != ShardRecord.State.GONE && !feed.passed().get(change.number()))
                .toList();
    }

    /** What is to run next, as one statement. */
    List<TableChange> due(List<ShardRecord> feeds) {
        List<TableChange> due = where(change -> !change.isDone()
                && (change.timing() == Timing.FIRST || awaitedFor(change, feeds).isEmpty()));
        return due.isEmpty() ? due : statements(due).get(0);
    }

    Comparison compare(ShardRecord feed, List<Clause> statement) {
        List<TableChange> owed = new ArrayList<>(owedBy(feed));
        List<TableChange> matched = new ArrayList<>();
        List<Clause> fresh = new ArrayList<>();
        for (Clause clause : statement) {
            TableChange match = firstMatch(clause, owed, feed);
            if (match == null) {
                fresh.add(clause);
            } else {
                matched.add(match);
                owed.removeIf(change -> change.number() == match.number());
            }
        }
        owed.removeIf(change -> feed.waived().get(change.number()));
        return new Comparison(matched, fresh, owed);
    }

    /** Shards may make changes in any order, unless two of different statements concern the same thing. */
    private static @Nullable TableChange firstMatch(Clause clause, List<TableChange> owed, ShardRecord feed) {
        TableChange match = owed.stream()
                .filter(change -> change.clause().key().equals(clause.key()))
                .findFirst()
                .orElse(null);
        boolean overtakes = match != null
                && owed.stream()
                        .anyMatch(change ->
                                change.origin().statement() < match.origin().statement()
                                        && !feed.waived().get(change.number())
                                        && !Collections.disjoint(change.clause().subjects(), clause.subjects()));
        return overtakes ? null : match;
    }

    /** Before each statement, and behind the last. */
    List<Stage> stages() {
        List<Stage> stages = new ArrayList<>();
        List<String> last = List.of();
        for (List<TableChange> statement : statements(changes)) {
            TableChange.Origin origin = statement.get(0).origin();
            stages.add(new Stage(statement.get(0).number(), origin.before()));
            last = ColumnNames.after(origin.before(), clauses(statement));
        }
        stages.add(new Stage(nextNumber(), last));
        return stages;
    }

    /** The shard at the first of these stages. It may be at any, so it need not make the changes between them. */
    static ShardRecord place(ShardRecord feed, List<Stage> possible) {
        Stage first = possible.get(0);
        BitSet passed = new BitSet();
        passed.set(0, first.next);
        BitSet waived = new BitSet();
        waived.set(first.next, possible.get(possible.size() - 1).next);
        return feed.at(first.columns, passed, waived);
    }

    /** Where these columns of the shard go on the target, or null if its rows cannot be read there now. */
    @Nullable
    Alignment align(ShardRecord feed, List<String> columns) {
        List<List<TableChange>> undone = statements(aheadOf(feed));
        Collections.reverse(undone);
        List<List<TableChange>> missed =
                statements(where(change -> change.isDone() && !feed.passed().get(change.number())));
        List<String> places = new ArrayList<>();
        Set<String> retyped = new HashSet<>();
        Set<String> required = new HashSet<>();
        for (String column : columns) {
            TracedColumn traced = new TracedColumn(column);
            undone.forEach(traced::undo);
            missed.forEach(traced::redo);
            if (traced.lost) {
                return null;
            }
            places.add(traced.name);
            if (traced.retyped) {
                retyped.add(traced.name);
            }
            if (traced.required) {
                required.add(traced.name);
            }
        }
        return new Alignment(places, retyped, required);
    }

    static List<Clause> clauses(List<TableChange> changes) {
        return changes.stream().map(TableChange::clause).toList();
    }

    private static List<List<TableChange>> statements(List<TableChange> changes) {
        Map<Integer, List<TableChange>> groups = new TreeMap<>();
        changes.forEach(change -> groups.computeIfAbsent(change.origin().statement(), unused -> new ArrayList<>())
                .add(change));
        return new ArrayList<>(groups.values());
    }

    private List<TableChange> where(Predicate<TableChange> test) {
        return changes.stream().filter(test).toList();
    }

    /** One column on its way through statements. */
    private static final class TracedColumn {
        String name;
        boolean retyped;
        boolean required;
        boolean lost;

        TracedColumn(String name) {
            this.name = name;
        }

        void undo(List<TableChange> statement) {
            String later = name;
            for (TableChange change : statement) {
                Clause clause = change.clause();
                if (clause.newName().equals(later) || clause.action() == Clause.Action.RECODE) {
                    lost |= clause.action() == Clause.Action.ADD_COLUMN;
                    follow(change, clause.column());
                }
            }
        }

        void redo(List<TableChange> statement) {
            String earlier = name;
            for (TableChange change : statement) {
                Clause clause = change.clause();
                boolean concerns = clause.column().equals(earlier) && clause.action() != Clause.Action.ADD_COLUMN;
                if (!earlier.equals(Alignment.DROPPED) && (concerns || clause.action() == Clause.Action.RECODE)) {
                    follow(change, clause.newName());
                }
            }
        }

        private void follow(TableChange change, String next) {
            name = change.clause().action() == Clause.Action.RECODE ? name : next;
            retyped |= change.clause().action() == Clause.Action.REDEFINE_COLUMN;
            required |= change.timing() == Timing.LAST_DEFAULT;
            lost |= change.timing() == Timing.LAST_OPAQUE;
        }
    }
}
