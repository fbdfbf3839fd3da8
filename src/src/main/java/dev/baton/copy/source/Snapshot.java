package dev.baton.copy.source;

import dev.baton.copy.scan.SourcePosition;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.slf4j.LoggerFactory;

/**
 * Connections that all see the source as it was at one place in its log.
 *
 * @param tables those for which that place is exact
 */
record Snapshot(SourcePosition position, List<Connection> readers, Set<TableName> tables) implements AutoCloseable {
    static void close(Connection connection) {
        try {
            // It may be in the middle of a result, on another thread.
            connection.abort(Runnable::run);
        } catch (SQLException e) {
            LoggerFactory.getLogger(Snapshot.class).debug("A connection to the source is gone", e);
        }
    }

    @Override
    public void close() {
        readers.forEach(Snapshot::close);
    }
}
