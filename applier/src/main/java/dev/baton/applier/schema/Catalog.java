package dev.baton.applier.schema;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.applier.mysql.target.Grants;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The target's table definitions, read when first needed and kept until {@link #clear}. For one thread. */
public final class Catalog {
    public static final int MAX_CACHED_TABLES = 50_000;

    /** Reading a database whole costs about as much as reading one in so many of its tables singly. */
    private static final int BULK_ADVANTAGE = 40;

    private static final int FEW_MISSES = 8;
    private static final Set<Integer> NOT_THERE = Set.of(
            ErrorNumber.NO_SUCH_TABLE,
            ErrorNumber.UNKNOWN_DATABASE,
            ErrorNumber.DATABASE_ACCESS_DENIED,
            ErrorNumber.TABLE_ACCESS_DENIED);

    private final DataSource pool;
    private final Function<String, Collation> collations;
    private final boolean ignoreCase;
    private final Cache<TableName, TableDefinition> definitions = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MAX_CACHED_TABLES)
            .build();
    private final Map<String, Integer> misses = new HashMap<>();
    private final Map<String, List<TableName>> unread = new HashMap<>();

    /** What the last {@link #forget} dropped, as far as the fingerprint alone tells whether it still holds. */
    private final Map<TableName, TableDefinition> forgotten = new HashMap<>();

    private @Nullable Boolean seesAllTables;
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
        List<TableName> all = allIfWorthIt(name.database());
        if (!all.isEmpty()) {
            read(all);
        }
        if (!definitions.asMap().containsKey(name)) {
            read(List.of(name));
        }
        return definitions.getIfPresent(name);
    }

    /** Reads nothing if one of the tables is missing, or hidden from the account. */
    private void read(List<TableName> tables) throws SQLException {
        // Loads them now, rather than on a second connection while the first is in use.
        requireNonNull(collations.apply(Collation.BINARY.name()));
        try (Connection connection = pool.getConnection()) {
            if (seesAllTables == null) {
                seesAllTables = new Grants(connection).seesAllTables();
            }
            new DefinitionReader(connection, collations, ignoreCase, seesAllTables)
                    .read(tables)
                    .forEach(definitions.asMap()::putIfAbsent);
        } catch (SQLException e) {
            if (!NOT_THERE.contains(e.getErrorCode())) {
                throw e;
            }
        }
    }

    /** The table's definition. If it is missing, replication stops as a native replica does. */
    public TableDefinition require(TableName name) throws SQLException {
        TableDefinition definition = find(name);
        if (definition != null) {
            return definition;
        }
        String remedy = "Create it there, give baton's account rights on it, or filter it out.";
        if (Queries.strings(pool, "SELECT 1 FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = ?", name.database())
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
            nonTransactional = Queries.list(pool, sql, row -> new TableName(row.getString(1), row.getString(2)));
        }
        return nonTransactional.isEmpty() ? null : nonTransactional.get(0);
    }

    /** Like {@link #find}, but it reads the table again, and keeps no other. */
    public @Nullable TableDefinition readAnew(TableName name) throws SQLException {
        definitions.invalidateAll();
        misses.clear();
        return find(name);
    }

    /** The definition that has been read of the table, if it is still the table's. Related tables may have changed. */
    public @Nullable TableDefinition unchanged(TableName name) throws SQLException {
        TableDefinition known = definitions.asMap().getOrDefault(name, forgotten.get(name));
        if (known == null) {
            return null;
        }
        try (Connection connection = pool.getConnection()) {
            return Fingerprints.of(List.of(name), new RawQuery(connection)::run).contains(known.fingerprint())
                    ? known
                    : null;
        } catch (SQLException e) {
            if (!NOT_THERE.contains(e.getErrorCode())) {
                throw e;
            }
            return null;
        }
    }

    /** Forgets the tables, and those that have foreign keys with them. Returns all these. */
    public Set<TableName> forget(Collection<TableName> tables) {
        Set<TableName> gone = new HashSet<>(tables);
        for (TableDefinition known : definitions.asMap().values()) {
            if (known.foreignKeys().stream()
                    .anyMatch(key -> tables.contains(key.child()) || tables.contains(key.parent()))) {
                gone.add(known.name());
            }
        }
        forgotten.clear();
        forgotten.putAll(definitions.getAllPresent(tables));
        forgotten.values().removeIf(table -> !table.foreignKeys().isEmpty());
        definitions.invalidateAll(gone);
        misses.clear();
        nonTransactional = null;
        return gone;
    }

    /** Takes over what another has read. Several threads may take from one that is otherwise unused. */
    public void addAll(Catalog other) {
        definitions.putAll(other.definitions.asMap());
    }

    public void clear() {
        definitions.invalidateAll();
        misses.clear();
        unread.clear();
        forgotten.clear();
        nonTransactional = null;
        seesAllTables = null;
    }

    /** All of the database's tables, once so many have been missed that reading them together pays. */
    private List<TableName> allIfWorthIt(String database) throws SQLException {
        int missed = misses.merge(database, 1, Integer::sum);
        if (missed == FEW_MISSES) {
            String sql =
                    "SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_TYPE = 'BASE TABLE' AND TABLE_SCHEMA = ?";
            unread.put(database, Queries.list(pool, sql, row -> new TableName(database, row.getString(1)), database));
        }
        List<TableName> tables = unread.getOrDefault(database, List.of());
        return missed * BULK_ADVANTAGE >= tables.size() && unread.remove(database) != null ? tables : List.of();
    }
}
