package dev.baton.applier.schema;

import dev.baton.applier.mysql.Queries;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Follows cascading foreign keys from a table up to those from which a cascade can come. */
final class CascadeReader {
    private static final String PARENTS = """
            SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?;
            SELECT UNIQUE_CONSTRAINT_SCHEMA, REFERENCED_TABLE_NAME FROM information_schema.REFERENTIAL_CONSTRAINTS
              WHERE CONSTRAINT_SCHEMA = ? AND TABLE_NAME = ? AND NOT
              (DELETE_RULE IN ('RESTRICT', 'NO ACTION') AND UPDATE_RULE IN ('RESTRICT', 'NO ACTION'))""";

    private final Connection connection;
    private final Map<TableName, List<TableName>> parents = new HashMap<>();
    private final Set<TableName> visible = new HashSet<>();

    CascadeReader(Connection connection) {
        this.connection = connection;
    }

    /** Whether one of them is hidden from the account. A missing one looks the same. */
    boolean isBelowHiddenTable(TableName table) throws SQLException {
        Set<TableName> seen = new HashSet<>(Set.of(table));
        Deque<TableName> open = new ArrayDeque<>(seen);
        while (!open.isEmpty()) {
            TableName next = open.remove();
            parentsOf(next).stream().filter(seen::add).forEach(open::add);
            if (!visible.contains(next)) {
                return true;
            }
        }
        return false;
    }

    private List<TableName> parentsOf(TableName table) throws SQLException {
        List<TableName> known = parents.get(table);
        if (known != null) {
            return known;
        }
        List<TableName> found = new ArrayList<>();
        Queries.forEachRow(
                connection,
                PARENTS,
                List.of(table.database(), table.table(), table.database(), table.table()),
                row -> visible.add(table),
                row -> found.add(new TableName(row.getString(1), row.getString(2))));
        parents.put(table, found);
        return found;
    }
}
