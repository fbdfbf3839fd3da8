package dev.baton.applier.schema;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The target's table definitions, read when first needed and kept until {@link #clear}. For one thread. */
public final class Catalog {
    public static final int MAX_CACHED_TABLES = 50_000;

    /** Reading a database whole costs about as much as reading one in so many of its tables singly. */
    private static final int BULK_ADVANTAGE = 40;

    private static final int FEW_MISSES = 8;

    private final DataSource pool;
    private final Function<String, Collation> collations;
    private final boolean ignoreCase;
    private final Cache<TableName, TableDefinition> definitions = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MAX_CACHED_TABLES)
            .build();
    private final Map<String, Integer> misses = new HashMap<>();
    private final Map<String, Integer> tableCounts = new HashMap<>();
    private @Nullable List<TableName> nonTransactional;

    public Catalog(DataSource pool, Function<String, Collation> collations, boolean ignoreCase) {
        this.pool = pool;
        this.collations = collations;
        this.ignoreCase = ignoreCase;
    }

    /** The table's definition, or null if there is no such base table. */
    public @Nullable TableDefinition find(TableName name) throws SQLException {
        TableDefinition known = definitions.getIfPresent(name);
        if (known != null) {
            return known;
        }
        try (Connection connection = pool.getConnection()) {
            boolean whole = paysToReadWhole(connection, name.database());
            Map<TableName, TableDefinition> read = new DefinitionReader(connection, collations, ignoreCase)
                    .read(name.database(), whole ? null : name.table());
            read.forEach(definitions.asMap()::putIfAbsent);
            return read.get(name);
        }
    }

    /** The table's definition. If it is missing, replication stops as a native replica does. */
    public TableDefinition require(TableName name) throws SQLException {
        TableDefinition definition = find(name);
        if (definition != null) {
            return definition;
        }
        String remedy = "Create it there, give baton's account rights on it, or filter it out.";
        if (strings("SELECT 1 FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = ?", name.database())
                .isEmpty()) {
            throw new StopException(
                    ErrorNumber.UNKNOWN_DATABASE, "The database of " + name + " does not exist on the target.", remedy);
        }
        throw new StopException(ErrorNumber.NO_SUCH_TABLE, "Table " + name + " does not exist on the target.", remedy);
    }

    /** One of the users' tables that would keep a change that is rolled back, or null if there is none. */
    public @Nullable TableName anyNonTransactionalTable() throws SQLException {
        if (nonTransactional == null) {
            String sql = """
                    SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.TABLES
                      WHERE TABLE_TYPE = 'BASE TABLE' AND ENGINE <> 'InnoDB'
                      AND TABLE_SCHEMA NOT IN ('mysql', 'performance_schema') LIMIT 1""";
            List<TableName> found = new ArrayList<>();
            try (Connection connection = pool.getConnection()) {
                Queries.forEachRow(
                        connection,
                        sql,
                        List.of(),
                        row -> found.add(new TableName(row.getString(1), row.getString(2))));
            }
            nonTransactional = found;
        }
        return nonTransactional.isEmpty() ? null : nonTransactional.get(0);
    }

    public void clear() {
        definitions.invalidateAll();
        misses.clear();
        tableCounts.clear();
        nonTransactional = null;
    }

    private boolean paysToReadWhole(Connection connection, String database) throws SQLException {
        int missed = misses.merge(database, 1, Integer::sum);
        if (missed == FEW_MISSES) {
            String count = "SELECT COUNT(*) FROM information_schema.TABLES WHERE TABLE_SCHEMA = ?";
            tableCounts.put(
                    database,
                    Integer.valueOf(Queries.strings(connection, count, database).get(0)));
        }
        Integer tables = tableCounts.get(database);
        if (tables == null || missed * BULK_ADVANTAGE < tables) {
            return false;
        }
        tableCounts.remove(database);
        return true;
    }

    private List<String> strings(String sql, String... arguments) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            return Queries.strings(connection, sql, arguments);
        }
    }
}
