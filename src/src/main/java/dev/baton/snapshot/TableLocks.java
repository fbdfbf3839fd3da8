package dev.baton.snapshot;

import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.target.RawQuery;
import dev.baton.applier.target.ServerAddress;
import dev.baton.applier.target.Sql;
import dev.baton.applier.target.Watchdog;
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
    /** The server may refuse a write lock as read-only. */
    private static final Set<Integer> NOT_NOW = Set.of(ErrorNumber.LOCK_WAIT_TIMEOUT, ErrorNumber.DEADLOCK, 1290, 1836);

    private final Map<Connection, Set<TableName>> groups = new LinkedHashMap<>();

    private final List<RawQuery> holders = new ArrayList<>();
    private final List<Watchdog> watchdogs = new ArrayList<>();
    private final ServerAddress address;

    TableLocks(LiveSource source, List<Set<TableName>> tables) {
        address = source.address();
        try {
            tables.stream().filter(group -> !group.isEmpty()).forEach(group -> groups.put(source.connect(), group));
        } catch (StopException e) {
            close();
            throw e;
        }
    }

    /**
     * Returns false if one could not be had.
     *
     * @param lastForWriting whether the last group is to be locked against readers too
     */
    boolean acquire(boolean lastForWriting) throws SQLException {
        int left = groups.size();
        for (Map.Entry<Connection, Set<TableName>> group : groups.entrySet()) {
            String kind = --left == 0 && lastForWriting ? " WRITE" : " READ";
            String tables = group.getValue().stream()
                    .map(table -> Sql.name(table) + kind)
                    .collect(Collectors.joining(","));
            RawQuery holder = new RawQuery(group.getKey());
            // The source's writers must not wait for a baton that has gone silent.
            watchdogs.add(new Watchdog(address, holder));
            holders.add(holder);
            try {
                holder.run("SET lock_wait_timeout = 1; LOCK TABLES " + tables);
            } catch (SQLException e) {
                if (NOT_NOW.contains(e.getErrorCode())) {
                    return false;
                }
                throw e;
            }
        }
        return true;
    }

    /** Fails if a connection has been lost, and with it its locks: what was read under them is then not to be trusted. */
    void requireHeld() throws SQLException {
        for (RawQuery holder : holders) {
            holder.run("DO 0");
        }
    }

    @Override
    public void close() {
        watchdogs.forEach(Watchdog::close);
        groups.keySet().forEach(Snapshot::close);
    }
}
