package dev.baton.copy.scan;

import com.zaxxer.hikari.HikariDataSource;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.mysql.Pools;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.schema.Catalog;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.types.ServerCharsets;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A server from 5.7 on whose tables are read. Nothing is written to it. Definitions are for one thread. */
public final class ScannedServer implements AutoCloseable {
    /** Each server has its own. */
    public static final Set<String> SYSTEM_DATABASES =
            Set.of("mysql", "sys", "information_schema", "performance_schema");

    /** The statement under which a scan goes at the pace of its reader. */
    public static final String NO_TIMEOUTS = settingTimeouts(2_147_483);

    /** Values come as they are stored, and whole. Any stored date may be the bound of a range. */
    private static final String SCAN_SETTINGS = """
            SET character_set_results = NULL, group_concat_max_len = 4294967295, max_execution_time = 0,
                sql_mode = 'ALLOW_INVALID_DATES';
            SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ""";

    private static final String TABLES = """
            SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.TABLES WHERE TABLE_TYPE = 'BASE TABLE'
            AND TABLE_SCHEMA NOT IN ('performance_schema', 'sys') ORDER BY 1, 2""";

    private final HikariDataSource pool;
    private final ServerCharsets charsets;
    private final Catalog catalog;
    private final int version;
    private final String uuid;

    public ScannedServer(ServerAddress address) throws SQLException {
        pool = Pools.start(address, null);
        try (Connection connection = pool.getConnection()) {
            Map<String, String> variables =
                    Queries.globalVariables(connection, "version", "server_uuid", "lower_case_table_names");
            version = FormatDescription.parseVersion(variables.getOrDefault("version", ""));
            uuid = variables.getOrDefault("server_uuid", "");

            charsets = new ServerCharsets(pool);
            catalog = new Catalog(pool, charsets::collation, "1".equals(variables.get("lower_case_table_names")));
        } catch (SQLException | RuntimeException e) {
            pool.close();
            throw e;
        }
    }

    /** The statement that makes the server wait so long for a silent reader. */
    public static String settingTimeouts(long seconds) {
        return "SET net_write_timeout = %1$s, wait_timeout = %1$s".formatted(seconds);
    }

    /** Such as 80400 for 8.4.0. */
    public int version() {
        return version;
    }

    public String uuid() {
        return uuid;
    }

    /** Connections for small queries. Leave their sessions as they are. */
    public DataSource pool() {
        return pool;
    }

    public ServerCharsets charsets() {
        return charsets;
    }

    /** A connection of the caller's own, set up for {@link TableScan}. */
    public Connection connect() throws SQLException {
        Properties properties = new Properties();
        properties.putAll(pool.getDataSourceProperties());
        // Else the driver sets net_write_timeout before and after each scan.
        properties.setProperty("netTimeoutForStreamingResults", "0");
        Connection connection = DriverManager.getConnection(pool.getJdbcUrl(), properties);
        try (Statement statement = connection.createStatement()) {
            statement.execute(pool.getConnectionInitSql());
            statement.execute(SCAN_SETTINGS + ";" + NO_TIMEOUTS);
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** The base tables that the account can see, sorted. */
    public List<TableName> tables() throws SQLException {
        try (Connection connection = pool.getConnection()) {
            return tables(connection);
        }
    }

    public static List<TableName> tables(Connection connection) throws SQLException {
        return Queries.list(connection, TABLES, row -> new TableName(row.getString(1), row.getString(2)));
    }

    /** Null if there is no such base table. It is kept until {@link #forgetDefinitions}. */
    public @Nullable TableDefinition definition(TableName table) throws SQLException {
        return catalog.find(table);
    }

    public void forgetDefinitions() {
        catalog.clear();
    }

    @Override
    public void close() {
        pool.close();
    }
}
