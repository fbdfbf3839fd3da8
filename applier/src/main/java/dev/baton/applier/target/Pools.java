package dev.baton.applier.target;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.schema.Queries;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Starts the pool of connections to a server. */
public final class Pools {
    private static final int SIZE = 5;
    private static final Duration CONNECTION_WAIT = Duration.ofSeconds(5);

    /** Servers before 8.0.30 skip the comment. Without it, a hidden key could be missing from a definition. */
    private static final String SESSION_SETTINGS = """
            SET sql_mode = '', time_zone = '+00:00', sql_select_limit = 18446744073709551615, sql_safe_updates = 0,
              completion_type = NO_CHAIN, max_join_size = 18446744073709551615
              /*!80030 , show_gipk_in_create_table_and_information_schema = ON */""";

    private static final int SECURE_TRANSPORT_REQUIRED = 3159;

    private Pools() {}

    /**
     * Uses TLS where the server offers it, unless the traffic never leaves this machine, where it would only cost time.
     *
     * @param loadFolder the only place from which LOAD DATA LOCAL may read, if any
     */
    public static HikariDataSource start(ServerAddress address, @Nullable Path loadFolder) throws SQLException {
        Properties driver = address.driverProperties();
        driver.putAll(Target.readTimeout(address));
        driver.setProperty("allowMultiQueries", "true");
        if (loadFolder != null) {
            driver.setProperty("allowLoadLocalInfileInPath", loadFolder.toString());
        }
        driver.setProperty("useLocalSessionState", "true");
        HikariDataSource local = ServerAddress.isLoopback(address.host()) ? startIfLocal(address, driver) : null;
        return local != null ? local : start(address, driver);
    }

    /** Null if the server or the account demands TLS, or if the port only forwards to another machine. */
    private static @Nullable HikariDataSource startIfLocal(ServerAddress address, Properties driver)
            throws SQLException {
        Properties plain = new Properties();
        plain.putAll(driver);
        plain.setProperty("sslMode", "DISABLED");
        // The password is then sent under the server's RSA key.
        plain.setProperty("allowPublicKeyRetrieval", "true");
        HikariDataSource pool;
        try {
            pool = start(address, plain);
        } catch (SQLException e) {
            if (e.getErrorCode() == ErrorNumber.ACCESS_DENIED || e.getErrorCode() == SECURE_TRANSPORT_REQUIRED) {
                return null;
            }
            throw e;
        }
        boolean local = false;
        try (Connection connection = pool.getConnection()) {
            local = ServerAddress.isLoopback(Queries.strings(connection, "SELECT SUBSTRING_INDEX(USER(), '@', -1)")
                    .get(0));
        } finally {
            if (!local) {
                pool.close();
            }
        }
        return local ? pool : null;
    }

    private static HikariDataSource start(ServerAddress address, Properties driver) throws SQLException {
        HikariConfig config = new HikariConfig();
        config.setPoolName("target");
        config.setJdbcUrl(address.jdbcUrl());
        config.setDataSourceProperties(driver);
        config.setMaximumPoolSize(SIZE);
        config.setMinimumIdle(0);
        config.setConnectionTimeout(CONNECTION_WAIT.toMillis());
        config.setValidationTimeout(CONNECTION_WAIT.toMillis() / 2);
        config.setConnectionInitSql(SESSION_SETTINGS);
        try {
            return new HikariDataSource(config);
        } catch (HikariPool.PoolInitializationException e) {
            throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e.getMessage(), e);
        }
    }
}
