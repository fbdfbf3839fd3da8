package dev.baton.applier.plan;

import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.RowLayout;
import dev.baton.applier.schema.TableDefinition;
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
}
