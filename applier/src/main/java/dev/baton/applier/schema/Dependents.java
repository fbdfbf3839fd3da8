package dev.baton.applier.schema;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.baton.applier.mysql.Sql;
import dev.baton.filters.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * What acts on a table's rows and is missing from its {@linkplain Fingerprints fingerprint}: its triggers, and the
 * foreign keys that refer to it. Adding either waits for each transaction that has written to the table. The queries
 * go by the dictionary's indexes, which start with the catalog, so their cost does not depend on the other tables. For 8.0 and later.
 */
public final class Dependents {
    private static final int TABLES_PER_QUERY = 200;

    private static final String TRIGGERS = """
            SELECT EVENT_OBJECT_SCHEMA, EVENT_OBJECT_TABLE FROM information_schema.TRIGGERS
              WHERE EVENT_OBJECT_CATALOG = 'def' AND EVENT_OBJECT_SCHEMA = %s AND EVENT_OBJECT_TABLE IN (%s)""";

    private static final String CHILDREN = """
            SELECT UNIQUE_CONSTRAINT_SCHEMA, REFERENCED_TABLE_NAME, CONSTRAINT_SCHEMA, TABLE_NAME,
                CONCAT_WS(' ', CONSTRAINT_NAME, UNIQUE_CONSTRAINT_NAME, DELETE_RULE, UPDATE_RULE)
              FROM information_schema.REFERENTIAL_CONSTRAINTS WHERE UNIQUE_CONSTRAINT_CATALOG = 'def'
                AND UNIQUE_CONSTRAINT_SCHEMA = %s AND REFERENCED_TABLE_NAME IN (%s)""";

    @FunctionalInterface
    private interface Reader {
        void accept(TableName table, ResultSet row) throws SQLException;
    }

    private Dependents() {}

    public static boolean anyTriggerOn(Collection<TableName> tables, Fingerprints.Runner runner) throws SQLException {
        List<TableName> found = new ArrayList<>();
        query(TRIGGERS, tables, runner, (table, row) -> found.add(table));
        return !found.isEmpty();
    }

    /** The foreign keys that refer to each of the tables, as texts to compare. A table with none is left out. */
    public static Map<TableName, Set<String>> referencesTo(Collection<TableName> tables, Fingerprints.Runner runner)
            throws SQLException {
        Map<TableName, Set<String>> references = new HashMap<>();
        query(
                CHILDREN,
                tables,
                runner,
                (table, row) -> references
                        .computeIfAbsent(table, unused -> new TreeSet<>())
                        .add(Sql.name(new TableName(row.getString(3), row.getString(4))) + row.getString(5)));
        return references;
    }

    private static void query(String sql, Collection<TableName> tables, Fingerprints.Runner runner, Reader reader)
            throws SQLException {
        for (List<TableName> all : tables.stream()
                .collect(groupingBy(TableName::database, toList()))
                .values()) {
            for (int start = 0; start < all.size(); start += TABLES_PER_QUERY) {
                String names = all.subList(start, Math.min(start + TABLES_PER_QUERY, all.size())).stream()
                        .map(table -> Sql.text(table.table()))
                        .collect(joining(","));
                ResultSet rows = runner.run(sql.formatted(Sql.text(all.get(0).database()), names))
                        .get(0);
                while (rows.next()) {
                    reader.accept(new TableName(rows.getString(1), rows.getString(2)), rows);
                }
            }
        }
    }
}
