package dev.baton.copy.scan;

import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the nullable columns that DROP DEFAULT has left without a default. The catalog shows them as if it were NULL, and
 * for a TEXT or BLOB so does SHOW CREATE TABLE.
 */
public final class DroppedDefaults {
    private static final int NO_DEFAULT = 1364;

    /** The catalog still shows a dropped CURRENT_TIMESTAMP as an expression. */
    private static final Set<ColumnDefinition.Filling> SUSPECT =
            Set.of(ColumnDefinition.Filling.CONSTANT, ColumnDefinition.Filling.EXPRESSION);

    private DroppedDefaults() {}

    public static List<String> of(LiveSource source, TableDefinition table) {
        List<String> columns = table.columns().stream()
                .filter(column ->
                        column.nullable() && column.defaultValue() == null && SUSPECT.contains(column.filling()))
                .map(ColumnDefinition::name)
                .toList();
        if (columns.isEmpty() || errorOfDefaults(source, table.name(), columns) == 0) {
            return List.of();
        }
        // After other errors, the log shows DDL that came meanwhile, or the copy of the rows says why they cannot be
        // read.
        return columns.stream()
                .filter(column -> errorOfDefaults(source, table.name(), List.of(column)) == NO_DEFAULT)
                .toList();
    }

    /** 0 if the server can tell them all. */
    private static int errorOfDefaults(LiveSource source, TableName table, List<String> columns) {
        String defaults = columns.stream()
                .map(column -> "DEFAULT(" + Sql.name(column) + ")")
                .collect(Collectors.joining(", "));
        return source.ask("Reading the defaults of " + table, connection -> {
            try {
                Queries.strings(connection, "SELECT " + defaults + " FROM " + Sql.name(table) + " LIMIT 0");
                return 0;
            } catch (SQLException e) {
                if (TargetErrors.isTransient(e)) {
                    throw e;
                }
                return e.getErrorCode();
            }
        });
    }
}
