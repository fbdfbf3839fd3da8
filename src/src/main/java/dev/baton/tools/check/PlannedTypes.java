package dev.baton.tools.check;

import dev.baton.applier.error.StopException;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.filters.TableName;
import dev.baton.tools.types.Declaration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The types that {@code --source-type} or {@code --target-type} give to columns, in place of their own. */
public final class PlannedTypes {
    /** One value of the option. */
    public record Change(TableName table, String column, String type) {
        /** @throws IllegalArgumentException if the type is none */
        public Change {
            Declaration.checkSyntax(type);
        }
    }

    private final List<Change> changes;
    private final Set<Change> used = new HashSet<>();

    public PlannedTypes(List<Change> changes) {
        this.changes = changes;
    }

    TableDefinition applyTo(TableDefinition table) {
        List<ColumnDefinition> columns = new ArrayList<>(table.columns());
        for (Change change : changes) {
            int column = change.table.equals(table.name()) ? table.indexOf(change.column) : -1;
            if (column >= 0) {
                columns.set(column, retype(columns.get(column), change));
                used.add(change);
            }
        }
        return table.withColumns(table.name(), columns);
    }

    private static ColumnDefinition retype(ColumnDefinition column, Change change) {
        try {
            return Declaration.retype(column, change.type);
        } catch (IllegalArgumentException e) {
            throw new StopException(
                    change.table + "." + change.column + ": " + e.getMessage(),
                    "Plan a type that its character set allows.");
        }
    }

    /** Those that have met no column so far. */
    public List<Change> unused() {
        return changes.stream().filter(change -> !used.contains(change)).toList();
    }
}
