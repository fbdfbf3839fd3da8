package dev.baton.applier.merge;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.rows.Alignment;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.support.Printable;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds out where in a table's history a shard stands, and stops if it is no shard of that table at all. No I/O. */
final class ShardStages {
    private static final Set<ColumnDefinition.Filling> PLAIN =
            Set.of(ColumnDefinition.Filling.NOTHING, ColumnDefinition.Filling.CONSTANT);

    private ShardStages() {}

    /** The stages at which the table had just these columns. */
    static List<TableHistory.Stage> stagesWith(TableHistory history, List<String> columns) {
        return history.stages().stream()
                .filter(stage -> stage.columns().equals(columns))
                .toList();
    }

    /** Behind every change that has run, for a shard that fits no stage. */
    static ShardRecord level(SharedTable table) {
        BitSet passed = new BitSet();
        table.history().changes().stream().filter(TableChange::isDone).forEach(change -> passed.set(change.number()));
        return table.feed().at(List.of(), passed, new BitSet());
    }

    /** Places a shard by the columns that it has just now, or leaves it where it is if they fit no stage. */
    static ShardRecord placeNow(TableHistory history, ShardRecord feed, List<String> columns) {
        List<TableHistory.Stage> stages = stagesWith(history, columns);
        if (stages.isEmpty()) {
            return feed;
        }
        // Of stages with the same columns, it is not before one whose change the target has long had.
        int pending = history.pending().stream()
                .mapToInt(change -> change.origin().statement())
                .min()
                .orElse(history.nextNumber());
        List<TableHistory.Stage> open =
                stages.stream().filter(stage -> stage.next() >= pending).toList();
        return TableHistory.place(feed, open.isEmpty() ? stages.subList(stages.size() - 1, stages.size()) : open);
    }

    /** Places a shard that joins late by its first rows. */
    static ShardRecord place(SharedTable table, TableMap map) {
        TableHistory history = table.history();
        List<String> logged = ColumnNames.loggedIn(map);
        List<TableHistory.Stage> stages = history.stages().stream()
                .filter(stage -> logged.isEmpty()
                        ? stage.columns().size() == map.columns().size()
                        : stage.columns().equals(logged))
                .toList();
        if (stages.isEmpty()) {
            return level(table);
        }
        Set<Optional<List<String>>> readings = new HashSet<>();
        for (TableHistory.Stage stage : stages) {
            Alignment alignment = history.align(TableHistory.place(table.feed(), List.of(stage)), stage.columns());
            readings.add(Optional.ofNullable(alignment).map(Alignment::places));
        }
        if (readings.size() > 1) {
            throw new StopException(
                    table.feed().shard() + " joins " + table.name() + " after changes to it, and its rows do not show"
                            + " which of these it has: "
                            + stages.stream()
                                    .map(stage -> ColumnNames.show(stage.columns()))
                                    .distinct()
                                    .collect(Collectors.joining(" or "))
                            + ".",
                    "Reset the channel, and start it with --start=copy.");
        }
        return TableHistory.place(table.feed(), stages);
    }

    /**
     * Checks a routed shard whose columns have been paired with the target's.
     *
     * @param places for each of the shard's columns, the target's name
     * @param named whether names decided that, rather than positions
     * @param available the target's columns that a shard can have
     */
    static void check(SharedTable table, List<String> places, boolean named, List<String> available) {
        List<String> seen = table.feed().seen();
        List<List<String>> siblings = table.others().stream()
                .map(other -> other.columns().isEmpty() ? other.seen() : other.columns())
                .toList();
        if (!named && seen.size() == places.size() && siblings.contains(places)) {
            long differing = IntStream.range(0, seen.size())
                    .filter(i -> !seen.get(i).equals(places.get(i)))
                    .count();
            if (2 * differing >= seen.size()) {
                throw other(table.feed(), ColumnNames.show(seen), available);
            }
        }
        TableDefinition definition = requireNonNull(table.definition());
        for (String name : available) {
            boolean unproven = !named
                    && seen.isEmpty()
                    && PLAIN.contains(
                            definition.columns().get(definition.indexOf(name)).filling());
            if (!places.contains(name) && (unproven || siblings.stream().anyMatch(names -> names.contains(name)))) {
                throw other(
                        table.feed(), named ? ColumnNames.show(places) : ColumnNames.count(places.size()), available);
            }
        }
    }

    static StopException other(ShardRecord feed, String has, List<String> expected) {
        return new StopException(
                Printable.of(feed.shard() + " goes to " + feed.target()) + ", but has another shape: " + has + ", not "
                        + ColumnNames.show(expected) + ".",
                advice(feed));
    }

    static String advice(ShardRecord feed) {
        return "If the shards are in the middle of a change, finish it on each, and go on. If it is no shard of that table, narrow the --route (\\_ is a plain underscore), or leave it out with"
                + " --replicate-ignore-table="
                + Printable.of(feed.source().toString()) + ".";
    }

    /** Whether two lists of names have too little in common to be one table at two stages. */
    static boolean areUnrelated(List<String> one, List<String> other) {
        long common = one.stream().filter(other::contains).count();
        long ownAtLeast = Math.min(one.size(), other.size()) - common;
        return ownAtLeast >= 2 && ownAtLeast > common;
    }
}
