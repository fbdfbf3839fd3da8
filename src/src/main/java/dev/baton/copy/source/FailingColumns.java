package dev.baton.copy.source;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.ForeignKeyVisibility;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.copy.scan.LiveSource;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The VIRTUAL columns whose expression fails for some row, which was there before them. They are found when a read
 * fails, and their table is then copied without them. Thread-safe.
 */
final class FailingColumns {
    private final LiveSource source;

    /** By the table's fingerprint, since DDL may change them. */
    private final Map<List<String>, List<String>> found = new ConcurrentHashMap<>();

    FailingColumns(LiveSource source) {
        this.source = source;
    }

    /** Returns whether the table has any. A definition from {@link #without} has none. */
    boolean lookIn(TableDefinition table) {
        // The server adds a virtual column without computing it only behind all other virtual ones.
        List<String> failing = table.columns().stream()
                .filter(column -> column.isVirtual())
                .dropWhile(column -> !fails(table.name(), column.name()))
                .map(ColumnDefinition::name)
                .toList();
        if (!failing.isEmpty()) {
            found.put(keyOf(table), failing);
        }
        return !failing.isEmpty();
    }

    private boolean fails(TableName table, String column) {
        try (Connection connection = source.connect()) {
            new RawQuery(connection).run("SELECT MAX(LENGTH(" + Sql.name(column) + ")) FROM " + Sql.name(table));
            return false;
        } catch (SQLException e) {
            return !TargetErrors.isTransient(e);
        }
    }

    List<String> of(TableDefinition table) {
        return found.getOrDefault(keyOf(table), List.of());
    }

    /** The table as it can be read. If it loses columns it has no keys, and so is one chunk. */
    TableDefinition without(TableDefinition table) {
        List<String> failing = of(table);
        if (failing.isEmpty()) {
            return table;
        }
        List<ColumnDefinition> columns = table.columns().stream()
                .filter(column -> !failing.contains(column.name()))
                .toList();
        return new TableDefinition(
                table.name(),
                table.transactional(),
                columns,
                List.of(),
                table.foreignKeys(),
                table.hasChecks(),
                table.hasTriggers(),
                table.hasGeneratedKey(),
                table.fingerprint(),
                ForeignKeyVisibility.ALL_KNOWN);
    }

    private static List<String> keyOf(TableDefinition table) {
        return List.of(table.name().toString(), table.fingerprint());
    }
}
