package dev.baton.applier.plan.rows;

import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.types.BuiltInCharsets;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Plans tables as {@link TablePlanning} does, against a target that consists of some {@link TestTable}s. */
public final class TestPlanning implements MappedTable.Planning {
    /** The target's tables that were planned, in order. */
    public final List<TableName> planned = new ArrayList<>();

    private final TableFilter filter;
    private final ColumnMappingPlanner planner;
    private final Map<TableName, TableDefinition> target = new HashMap<>();

    public TestPlanning(ApplierOptions options, TestTable... tables) {
        filter = TablePlanning.filterOf(options, false);
        planner = new ColumnMappingPlanner(options, BuiltInCharsets.INSTANCE, filter.rowAndColumnRules(), false);
        Stream.of(tables).forEach(table -> target.put(table.name(), table.definition()));
    }

    public TableFilter filter() {
        return filter;
    }

    @Override
    public TablePlan plan(TableMap source, int sourceVersion, TableName name) {
        TableDefinition definition = target.get(name);
        if (definition == null) {
            throw new StopException(
                    ErrorNumber.NO_SUCH_TABLE, "Table " + name + " does not exist on the target.", "Create it.");
        }
        planned.add(name);
        return planner.plan(source, sourceVersion, definition, null, null);
    }

    /** The target's changes for a rows event of this source table. */
    public List<RowRun> convert(TestTable source, RowsEvent rows) {
        return new RowConverter(plan(source.map(), TestTable.FORMAT.version(), filter.destinationOf(source.name())))
                .convert(rows, RowRun.TARGETS_ZONE);
    }
}
