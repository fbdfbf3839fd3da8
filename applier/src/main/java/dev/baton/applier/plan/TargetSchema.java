package dev.baton.applier.plan;

import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.plan.rows.MappedTable;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.plan.statements.ShardCopy;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.plan.statements.TargetObjects;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.types.ServerCharsets;
import dev.baton.filters.TableName;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All that the {@link Planner} asks about the target. */
public interface TargetSchema extends MappedTable.Planning {
    TableFilter filter();

    TargetObjects objects();

    ServerCharsets charsets();

    /** Null if the target has no such table. */
    @Nullable
    TableDefinition definitionOf(TableName table) throws SQLException;

    /**
     * Stops at a statement that would get round the rules through the target's triggers, views or routines.
     *
     * @return a table that it may write and that no rollback restores, or null
     */
    @Nullable
    TableName check(QueryEvent query, StatementPlan.Run plan, Set<TableName> temporary) throws SQLException;

    /** Like {@link #forget()}, for DDL that is confined to these tables. Returns those whose plans no longer hold. */
    default Set<TableName> forget(List<TableName> tables) {
        return Set.copyOf(tables);
    }

    /** What {@link Step.ShardCopyChange} has had stored. */
    default Map<TableName, ShardCopy> readShardCopies() throws SQLException {
        return Map.of();
    }

    /** Copies what {@link Step.XaPart} has had stored. Returns false if there is nothing. */
    boolean readPreparedXa(String xid, OutputStream out) throws SQLException, IOException;
}
