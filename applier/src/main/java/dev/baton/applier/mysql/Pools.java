package dev.baton.applier.mysql;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.applier.mysql.tls.SslMode;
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
    private static final Duration KEPT_WHILE_IDLE = Duration.ofSeconds(30);

    private Pools() {}

    /** @param loadFolder the only place from which LOAD DATA LOCAL may read, if any */
    public static HikariDataSource start(ServerAddress address, @Nullable Path loadFolder) throws SQLException {
        return start(address, loadFolder, SIZE);
    }

    public static HikariDataSource start(ServerAddress address, @Nullable Path loadFolder, int size)
            throws SQLException {
        ServerAddress cheapest = cheapest(address);
        return address.open(() -> startPool(cheapest, loadFolder, size));
    }

    /** Where no TLS option is given, uses none if the traffic never leaves this machine, as it would only cost time. */
    public static ServerAddress cheapest(ServerAddress address) throws SQLException {
        ServerAddress plain = address.withTls(address.tls().withMode(SslMode.DISABLED));
        return address.tls().isDefault() && ServerAddress.isLoopback(address.host()) && seesLocalClient(plain)
                ? plain
                : address;
    }

    /** False if the server, the account or its password needs TLS, or if the port only forwards to another machine. */
    private static boolean seesLocalClient(ServerAddress plain) throws SQLException {
        try (Connection connection = plain.connect(plain.readTimeout())) {
            return ServerAddress.isLoopback(Queries.strings(connection, "SELECT SUBSTRING_INDEX(USER(), '@', -1)")
                    .get(0));
        } catch (SQLException e) {
            if (RawQuery.isNetworkFailure(e) || ConnectionErrors.isBusy(e.getErrorCode())) {
                throw e;
            }
            return false;
        } catch (StopException e) {
            return false;
        }
    }

    private static HikariDataSource startPool(ServerAddress address, @Nullable Path loadFolder, int size)
            throws SQLException {
        Properties driver = address.driverProperties();
        driver.putAll(address.readTimeout());
        driver.setProperty("allowMultiQueries", "true");
        if (loadFolder != null) {
            driver.setProperty("allowLoadLocalInfileInPath", loadFolder.toString());
        }
        driver.setProperty("useLocalSessionState", "true");
        HikariConfig config = new HikariConfig();
        config.setPoolName("target");
        config.setJdbcUrl(address.jdbcUrl());
        config.setDataSourceProperties(driver);
        config.setMaximumPoolSize(size);
        config.setMinimumIdle(0);
        config.setIdleTimeout(KEPT_WHILE_IDLE.toMillis());
        config.setConnectionTimeout(CONNECTION_WAIT.toMillis());
        config.setValidationTimeout(CONNECTION_WAIT.toMillis() / 2);
        config.setConnectionInitSql(String.join(";", SessionSettings.STATEMENTS));
        try {
            return new HikariDataSource(config);
        } catch (HikariPool.PoolInitializationException e) {
            throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e.getMessage(), e);
        }
    }
}
