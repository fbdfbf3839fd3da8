package dev.baton.copy.source;

import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.Watchdog;
import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.copy.scan.LiveSource;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Locks on groups of the source's tables, held until this is closed. None is waited for longer than a second. */
final class TableLocks implements AutoCloseable {
    private static final int READ_ONLY_OPTION = 1290;
    private static final int READ_ONLY_MODE = 1836;
    private static final Set<Integer> NOT_NOW =
            Set.of(ErrorNumber.LOCK_WAIT_TIMEOUT, ErrorNumber.DEADLOCK, READ_ONLY_OPTION, READ_ONLY_MODE);

    private final Map<RawQuery, String> statements = new LinkedHashMap<>();
    private final List<Connection> connections = new ArrayList<>();
    private final List<Watchdog> watchdogs = new ArrayList<>();

    /** Each group gets a connection of its own. All are opened first, so that no lock waits for that. */
    TableLocks(LiveSource source, List<Set<TableName>> forReading, Set<TableName> forWriting) throws SQLException {
        try {
            for (Set<TableName> group : forReading) {
                add(source, group, " READ");
            }
            add(source, forWriting, " WRITE");
        } catch (SQLException | StopException e) {
            close();
            throw e;
        }
    }

    private void add(LiveSource source, Set<TableName> tables, String kind) throws SQLException {
        if (!tables.isEmpty()) {
            Connection connection = source.connect();
            connections.add(connection);
            RawQuery holder = new RawQuery(connection);
            // The source's writers must not wait for a baton that has gone silent.
            watchdogs.add(new Watchdog(source.address(), holder));
            statements.put(
                    holder,
                    tables.stream()
                            .map(table -> Sql.name(table) + kind)
                            .collect(Collectors.joining(",", "LOCK TABLES ", "")));
        }
    }

    /** Returns false if one could not be had. */
    boolean acquire() throws SQLException {
        try {
            for (Map.Entry<RawQuery, String> lock : statements.entrySet()) {
                lock.getKey().run("SET lock_wait_timeout = 1;" + lock.getValue());
            }
            return true;
        } catch (SQLException e) {
            if (NOT_NOW.contains(e.getErrorCode())) {
                return false;
            }
            throw e;
        }
    }

    /** Fails if a connection has been lost, and with it its locks: what was read under them is then not to be trusted. */
    void requireHeld() throws SQLException {
        for (RawQuery holder : statements.keySet()) {
            holder.run("DO 0");
        }
    }

    @Override
    public void close() {
        watchdogs.forEach(Watchdog::close);
        connections.forEach(Snapshot::close);
    }
}
