package dev.baton.snapshot;

import dev.baton.applier.schema.ForeignKey;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.filters.TableName;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Chooses the tables to lock on a source that never pauses. A statement that locks two busy tables can deadlock with a
 * transaction that writes both, and the server would roll that back. So they take turns, each with a snapshot of its
 * own, while the idle ones share the first.
 */
final class LockPlan {
    private final Map<TableName, TableDefinition> tables;
    private final Set<TableName> busy;
    private final boolean logsCascades;

    /** @param busy those that the log has shown changes to */
    LockPlan(Map<TableName, TableDefinition> tables, Set<TableName> busy, boolean logsCascades) {
        this.tables = tables;
        this.busy = busy;
        this.logsCascades = logsCascades;
    }

    /** The idle tables, and then one busy table. */
    List<Set<TableName>> groups() {
        Set<TableName> idle = new LinkedHashSet<>();
        Set<TableName> next = Set.of();
        for (TableName table : tables.keySet()) {
            if (awaitsParent(table, table, new HashSet<>())) {
                continue;
            }
            if (!busy.contains(table)) {
                idle.add(table);
            } else if (next.isEmpty()) {
                next = Set.of(table);
            }
        }
        return idle.isEmpty() && next.isEmpty() ? List.of(tables.keySet()) : List.of(idle, next);
    }

    /** Its rows would be spoilt by a cascade from a table that is copied later, unless the log shows that cascade. */
    private boolean awaitsParent(TableName table, TableName descendant, Set<TableName> seen) {
        TableDefinition definition = tables.get(descendant);
        if (logsCascades || definition == null || !seen.add(descendant)) {
            return false;
        }
        return definition.foreignKeys().stream()
                .filter(key -> key.child().equals(descendant))
                .map(ForeignKey::parent)
                .filter(parent -> !parent.equals(table) && tables.containsKey(parent))
                .anyMatch(parent -> busy.contains(parent) || awaitsParent(table, parent, seen));
    }
}
