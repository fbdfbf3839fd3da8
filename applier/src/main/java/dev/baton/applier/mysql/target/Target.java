package dev.baton.applier.mysql.target;

import com.zaxxer.hikari.HikariDataSource;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Pools;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.Watchdog;
import dev.baton.applier.support.Clock;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The target server: a pool of connections to it, and what it and the account allow. */
public final class Target implements AutoCloseable {
    /** baton's own schema. */
    public static final String SCHEMA = "baton";

    private static final int OLDEST_VERSION = 80000;

    private final ServerAddress address;
    private final HikariDataSource pool;
    private final ConnectionBudget budget;
    private final Facts facts;
    private final Map<TargetSession, Watchdog> watchdogs = new ConcurrentHashMap<>();

    /**
     * @param ignoresCase whether {@code lower_case_table_names} is not 0
     * @param setsGtids whether baton may choose a transaction's GTID
     * @param maxConnections the server's limit, or the account's if that is lower
     */
    public record Facts(
            int version,
            String uuid,
            long serverId,
            boolean ignoresCase,
            boolean setsGtids,
            int maxConnections,
            long maxBinlogCacheSize) {}

    /** @param loadFolder the only place from which LOAD DATA LOCAL may read */
    public Target(ServerAddress address, @Nullable Path loadFolder) throws SQLException {
        this(address, loadFolder, ConnectionBudget.NEEDED);
    }

    /** @param cap the most connections, of which one is left for the channel's lock */
    public Target(ServerAddress address, @Nullable Path loadFolder, int cap) throws SQLException {
        this.address = address;
        pool = Pools.start(address, loadFolder, cap - 1);
        budget = new ConnectionBudget(this, cap, Clock.SYSTEM);
        try (Connection connection = pool.getConnection()) {
            facts = readFacts(connection);
        } catch (SQLException | RuntimeException e) {
            pool.close();
            throw e;
        }
    }

    private static Facts readFacts(Connection connection) throws SQLException {
        String versionText = Queries.string(connection, "SELECT @@version");
        int version = FormatDescription.parseVersion(versionText);
        if (version < OLDEST_VERSION) {
            throw new StopException("The target runs MySQL " + versionText + ".", "baton needs 8.0 or later there.");
        }
        String sql = "SELECT @@server_uuid, @@server_id, @@lower_case_table_names <> 0, @@gtid_mode <> 'OFF',"
                + " @@log_bin AND @@binlog_format = 'STATEMENT',"
                // The session's value is the account's own limit, if it has one.
                + " LEAST(@@max_connections, COALESCE(NULLIF(@@session.max_user_connections, 0), @@max_connections)),"
                + " @@max_binlog_cache_size";
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            row.next();
            if (row.getBoolean(5)) {
                throw new StopException(
                        "The target has binlog_format=STATEMENT, in which it cannot log row changes.",
                        "Run SET PERSIST binlog_format = ROW there.");
            }
            boolean setsGtids = row.getBoolean(4) && permits(connection, "SET gtid_next = AUTOMATIC");
            return new Facts(
                    version,
                    row.getString(1),
                    row.getLong(2),
                    row.getBoolean(3),
                    setsGtids,
                    row.getInt(6),
                    // Its default is beyond a long, and the server's LEAST would make that negative.
                    row.getBigDecimal(7).min(BigDecimal.valueOf(Long.MAX_VALUE)).longValueExact());
        }
    }

    private static boolean permits(Connection connection, String sql) throws SQLException {
        try {
            Queries.execute(connection, sql);
            return true;
        } catch (SQLException e) {
            if (e.getErrorCode() == ErrorNumber.PRIVILEGE_NEEDED) {
                return false;
            }
            throw e;
        }
    }

    public ServerAddress address() {
        return address;
    }

    public Facts facts() {
        return facts;
    }

    /** Connections for reading, whose sessions must be left as they are. */
    public DataSource pool() {
        return pool;
    }

    /** Whoever wants more connections than a channel needs asks this first. */
    public ConnectionBudget budget() {
        return budget;
    }

    /** Reads from baton's schema. A table that is missing has no rows, since a command that only reads may come first. */
    public void forEachOwnRow(String sql, Queries.RowHandler handler, String... arguments) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            Queries.forEachRow(connection, sql, List.of(arguments), handler);
        } catch (SQLException e) {
            if (!TargetErrors.isMissingTable(e)) {
                throw e;
            }
        }
    }

    /** Runs harmless SQL to learn whether the account has the privileges for it. */
    public boolean permits(String sql) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            return permits(connection, sql);
        }
    }

    public SkippedErrors skippedErrors() throws SQLException {
        try (Connection connection = pool.getConnection()) {
            return SkippedErrors.of(connection, facts.version);
        }
    }

    public GtidSet executedGtids() throws SQLException {
        return GtidSet.parse(Queries.string(pool, "SELECT @@global.gtid_executed"));
    }

    /** A connection for writing. It never returns to the pool, since its session is changed beyond repair. */
    public TargetSession openSession() throws SQLException {
        Connection connection = pool.getConnection();
        try {
            TargetSession session = new TargetSession(connection, SkippedErrors.of(connection, facts.version));
            watchdogs.put(session, new Watchdog(address, session.raw()));
            return session;
        } catch (SQLException e) {
            pool.evictConnection(connection);
            throw e;
        }
    }

    public void closeIdleConnections() {
        pool.getHikariPoolMXBean().softEvictConnections();
    }

    public void closeSession(TargetSession session) {
        Optional.ofNullable(watchdogs.remove(session)).ifPresent(Watchdog::close);
        pool.evictConnection(session.connection());
    }

    @Override
    public void close() {
        watchdogs.values().forEach(Watchdog::close);
        pool.close();
    }

    @Override
    public String toString() {
        return address.toString();
    }
}
