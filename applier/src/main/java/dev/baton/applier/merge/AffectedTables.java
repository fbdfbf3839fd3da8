package dev.baton.applier.merge;

import dev.baton.applier.schema.ForeignKey;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The target's tables that changes to one source table touch. It tells whether they may overtake others. No I/O.
 *
 * @param keyed whether the table has a unique key, so that the order of its inserts does not show
 * @param writes its table, and those that it may cascade to
 * @param parents the tables that those refer to
 */
record AffectedTables(
        Write write,
        TableName target,
        boolean transactional,
        boolean keyed,
        Set<TableName> writes,
        Set<TableName> parents) {
    /** Changes to one source table. */
    record Write(TableName source, boolean onlyInserts) {}

    @FunctionalInterface
    interface Definitions {
        @Nullable
        TableDefinition find(TableName target) throws SQLException;
    }

    static AffectedTables of(Write write, TableName target, Definitions definitions) throws SQLException {
        TableDefinition own = definitions.find(target);
        Set<TableName> writes = new HashSet<>(List.of(target));
        Set<TableName> parents = new HashSet<>();
        for (Deque<TableName> open = new ArrayDeque<>(writes); !open.isEmpty(); ) {
            TableName name = open.pop();
            TableDefinition table = name.equals(target) ? own : definitions.find(name);
            for (ForeignKey key : table == null ? List.<ForeignKey>of() : table.foreignKeys()) {
                if (key.child().equals(name)) {
                    parents.add(key.parent());
                } else if (!write.onlyInserts
                        && (key.cascadesDelete() || key.cascadesUpdate())
                        && writes.add(key.child())) {
                    open.add(key.child());
                }
            }
        }
        return new AffectedTables(
                write,
                target,
                own == null || own.transactional(),
                own != null && !own.uniqueKeys().isEmpty(),
                writes,
                parents);
    }

    /** Whether these changes must come after the earlier ones. */
    boolean dependsOn(AffectedTables earlier, UnaryOperator<TableName> destinationOf) {
        TableName source = write.source;
        TableName other = earlier.write.source;
        if (source.equals(other)) {
            return !(write.onlyInserts && earlier.write.onlyInserts && keyed && !parents.contains(target));
        }
        // The rows of one shard refer to those of the same shard, which has its own part of this table.
        boolean otherShard = target.equals(earlier.target)
                || (!source.database().equals(other.database())
                        && target.equals(destinationOf.apply(new TableName(other.database(), source.table())))
                        && earlier.target.equals(destinationOf.apply(new TableName(source.database(), other.table()))));
        return !otherShard
                && (!Collections.disjoint(writes, earlier.writes)
                        || !Collections.disjoint(parents, earlier.writes)
                        || (!write.onlyInserts && !Collections.disjoint(writes, earlier.parents)));
    }
}
