package dev.baton.copy.source;

import dev.baton.applier.schema.ForeignKey;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.filters.TableName;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The tables to lock on a source that never pauses. A statement that locks two busy tables can deadlock with a
 * transaction that writes both, and the server would roll that back. So they take turns, each with a snapshot of its
 * own, while the idle ones share the first.
 */
record LockPlan(Set<TableName> idle, Set<TableName> busy) {
    static LockPlan allAtOnce(Set<TableName> tables) {
        return new LockPlan(Set.of(), tables);
    }

    /** @param written those that the log has lately shown changes to */
    static LockPlan inTurns(Map<TableName, TableDefinition> tables, Set<TableName> written, boolean logsCascades) {
        Set<TableName> waiting = logsCascades ? Set.of() : descendantsOf(written, tables);
        Set<TableName> idle = new LinkedHashSet<>();
        Set<TableName> next = Set.of();
        for (TableName table : tables.keySet()) {
            if (!waiting.contains(table) && !written.contains(table)) {
                idle.add(table);
            } else if (!waiting.contains(table) && next.isEmpty()) {
                next = Set.of(table);
            }
        }
        return idle.isEmpty() && next.isEmpty() ? allAtOnce(tables.keySet()) : new LockPlan(idle, next);
    }

    /** An unlogged cascade from a table that is copied later would make their copied rows wrong. */
    private static Set<TableName> descendantsOf(Set<TableName> parents, Map<TableName, TableDefinition> tables) {
        Set<TableName> found = new HashSet<>();
        for (boolean grew = true; grew; ) {
            grew = found.addAll(tables.values().stream()
                    .filter(table -> parents.contains(table.name()) || found.contains(table.name()))
                    .flatMap(table -> table.foreignKeys().stream()
                            .filter(key -> !key.child().equals(table.name())))
                    .map(ForeignKey::child)
                    .filter(tables::containsKey)
                    .toList());
        }
        return found;
    }

    Set<TableName> tables() {
        return Stream.concat(idle.stream(), busy.stream()).collect(Collectors.toSet());
    }
}
