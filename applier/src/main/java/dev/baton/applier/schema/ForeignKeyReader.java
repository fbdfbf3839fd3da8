package dev.baton.applier.schema;

import dev.baton.applier.mysql.Queries;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;

/** Completes the foreign keys that information_schema.REFERENTIAL_CONSTRAINTS lists with their columns. */
final class ForeignKeyReader {
    private static final String COLUMNS = """
            SELECT CONSTRAINT_NAME, COLUMN_NAME, REFERENCED_TABLE_SCHEMA, REFERENCED_TABLE_NAME, REFERENCED_COLUMN_NAME
              FROM information_schema.KEY_COLUMN_USAGE
              WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND REFERENCED_TABLE_NAME IS NOT NULL
              ORDER BY ORDINAL_POSITION""";

    private record Rules(boolean cascadesDelete, boolean cascadesUpdate, boolean childIsParent) {}

    private record ColumnPair(String key, String child, TableName parentTable, String parent) {}

    private final BiFunction<String, String, TableName> names;
    private final Map<TableName, Map<String, Rules>> listed = new HashMap<>();

    /** @param names gives a table's name the case in which it is looked up */
    ForeignKeyReader(BiFunction<String, String, TableName> names) {
        this.names = names;
    }

    /** @param row the child's database and name, the key's name and its two rules, and whether the child is a parent */
    void add(ResultSet row) throws SQLException {
        Rules rules = new Rules(cascades(row.getString(4)), cascades(row.getString(5)), row.getBoolean(6));
        listed.computeIfAbsent(names.apply(row.getString(1), row.getString(2)), unused -> new TreeMap<>())
                .put(row.getString(3), rules);
    }

    private static boolean cascades(String rule) {
        return !rule.equals("RESTRICT") && !rule.equals("NO ACTION");
    }

    /** A key that has been dropped since it was listed is left out. */
    List<ForeignKey> read(Connection connection) throws SQLException {
        Queries.RowMapper<ColumnPair> pair = row -> new ColumnPair(
                row.getString(1), row.getString(2), names.apply(row.getString(3), row.getString(4)), row.getString(5));
        List<ForeignKey> keys = new ArrayList<>();
        for (Map.Entry<TableName, Map<String, Rules>> entry : listed.entrySet()) {
            TableName child = entry.getKey();
            List<ColumnPair> all = Queries.list(connection, COLUMNS, pair, child.database(), child.table());
            entry.getValue().forEach((name, rules) -> {
                List<ColumnPair> own =
                        all.stream().filter(column -> column.key.equals(name)).toList();
                if (!own.isEmpty()) {
                    keys.add(new ForeignKey(
                            child,
                            own.stream().map(ColumnPair::child).toList(),
                            own.get(0).parentTable,
                            own.stream().map(ColumnPair::parent).toList(),
                            rules.cascadesDelete,
                            rules.cascadesUpdate,
                            rules.childIsParent));
                }
            });
        }
        return keys;
    }
}
