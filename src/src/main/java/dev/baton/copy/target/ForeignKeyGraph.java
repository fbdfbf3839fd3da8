package dev.baton.copy.target;

import dev.baton.applier.schema.Catalog;
import dev.baton.applier.schema.ForeignKey;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The foreign keys among the target's tables, while some of those lack rows. All names are the target's. */
final class ForeignKeyGraph {
    private final Catalog catalog;
    private final Map<TableName, List<TableCopy>> copies = new HashMap<>();
    private final Set<TableName> incomplete = new HashSet<>();

    ForeignKeyGraph(Catalog catalog, CopyScope scope, Collection<TableCopy> tables) {
        this.catalog = catalog;
        for (TableCopy table : tables) {
            TableName target = scope.target(table.name());
            copies.computeIfAbsent(target, unused -> new ArrayList<>()).add(table);
            if (!table.isComplete()) {
                incomplete.add(target);
            }
        }
    }

    /** Whether the table and all that it refers to have their rows, so that its foreign keys can be checked. */
    boolean canCheckKeys(TableName table) throws SQLException {
        Set<TableName> ancestors =
                reach(Set.of(table), (key, name) -> key.child().equals(name) ? key.parent() : null);
        return Collections.disjoint(ancestors, incomplete);
    }

    /** The keys by which a change of the table cascades. */
    List<ForeignKey> cascadesFrom(TableName table) throws SQLException {
        return keysOf(table).stream().filter(key -> cascades(key, table)).toList();
    }

    /** The source's tables whose copied rows such a cascade may change there, and not on the target. */
    Set<TableName> missedBy(ForeignKey cascade) throws SQLException {
        Set<TableName> missed = new HashSet<>();
        for (TableName table :
                reach(Set.of(cascade.child()), (key, name) -> cascades(key, name) ? key.child() : null)) {
            if (!canCheckKeys(table)) {
                copies.getOrDefault(table, List.of()).stream()
                        .filter(TableCopy::isBegun)
                        .forEach(copy -> missed.add(copy.name()));
            }
        }
        return missed;
    }

    private static boolean cascades(ForeignKey key, TableName from) {
        return key.parent().equals(from) && (key.cascadesDelete() || key.cascadesUpdate());
    }

    private Set<TableName> reach(Set<TableName> start, BiFunction<ForeignKey, TableName, @Nullable TableName> step)
            throws SQLException {
        Set<TableName> reached = new HashSet<>(start);
        Deque<TableName> open = new ArrayDeque<>(start);
        while (!open.isEmpty()) {
            TableName table = open.pop();
            for (ForeignKey key : keysOf(table)) {
                TableName next = step.apply(key, table);
                if (next != null && reached.add(next)) {
                    open.push(next);
                }
            }
        }
        return reached;
    }

    private List<ForeignKey> keysOf(TableName table) throws SQLException {
        TableDefinition definition = catalog.find(table);
        return definition == null ? List.of() : definition.foreignKeys();
    }
}
