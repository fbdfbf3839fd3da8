package dev.baton.applier.plan.rows;

import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.RowLayout;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.UniqueKey;
import dev.baton.filters.TableName;

/**
 * The target's side of a table plan. Rows number their columns as the definition does.
 *
 * @param fed the columns that the source has; the others exist only on the target
 */
public record TargetTable(TableDefinition definition, RowLayout layout, ColumnSet fed) {
    public TableName name() {
        return definition.name();
    }

    /** The columns of such a before image that the server needs: with a key it compares no others. */
    public ColumnSet neededBefore(ColumnSet image) {
        return evaluatesRows() ? image : keyOf(image);
    }

    /** Whether the target works out expressions over each row. */
    boolean evaluatesRows() {
        return definition.hasChecks() || definition.columns().stream().anyMatch(ColumnDefinition::isGenerated);
    }

    /** The columns that find the row: those of its key, or else all. */
    public ColumnSet keyOf(ColumnSet image) {
        UniqueKey key = definition.lookupKey(image);
        return key == null ? image : ColumnSet.of(key.columns());
    }
}
