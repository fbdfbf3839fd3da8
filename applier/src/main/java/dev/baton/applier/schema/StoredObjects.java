package dev.baton.applier.schema;

import dev.baton.applier.mysql.Queries;
import dev.baton.filters.Names;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What an account sees of one database. The maps hold bodies by name; one that it may not read is empty.
 *
 * @param triggers by their table
 * @param routines by their name in lower case
 */
public record StoredObjects(
        Set<String> tables,
        Map<String, List<String>> views,
        Map<String, List<String>> triggers,
        Map<String, List<String>> routines) {
    public static final StoredObjects NONE = new StoredObjects(Set.of(), Map.of(), Map.of(), Map.of());

    private static final String QUERIES = """
            SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_TYPE = 'BASE TABLE';
            SELECT TABLE_NAME, VIEW_DEFINITION FROM information_schema.VIEWS WHERE TABLE_SCHEMA = ?;
            SELECT EVENT_OBJECT_TABLE, ACTION_STATEMENT FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = ?;
            SELECT ROUTINE_NAME, ROUTINE_DEFINITION FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = ?""";

    /** @param fold gives the names of tables and views the case in which they are looked up */
    public static StoredObjects read(Connection connection, String database, UnaryOperator<String> fold)
            throws SQLException {
        StoredObjects objects = new StoredObjects(new HashSet<>(), new HashMap<>(), new HashMap<>(), new HashMap<>());
        Queries.forEachRow(
                connection,
                QUERIES,
                List.of(database, database, database, database),
                row -> objects.tables.add(fold.apply(row.getString(1))),
                row -> add(objects.views, fold.apply(row.getString(1)), row.getString(2)),
                row -> add(objects.triggers, fold.apply(row.getString(1)), row.getString(2)),
                row -> add(objects.routines, Names.lower(row.getString(1)), row.getString(2)));
        return objects;
    }

    private static void add(Map<String, List<String>> bodies, String name, @Nullable String body) {
        bodies.computeIfAbsent(name, unused -> new ArrayList<>()).add(body == null ? "" : body);
    }

    /** A function and a procedure can share a name. */
    public List<String> routine(String name) {
        return routines.getOrDefault(Names.lower(name), List.of());
    }
}
