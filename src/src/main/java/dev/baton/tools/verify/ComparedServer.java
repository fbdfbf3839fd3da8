package dev.baton.tools.verify;

import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.copy.scan.ScannedServer;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A server that is being compared, and the connection that scans it. For one thread at a time. */
final class ComparedServer implements AutoCloseable {
    final ScannedServer server;

    private @Nullable Connection connection;

    ComparedServer(ServerAddress address) {
        try {
            server = new ScannedServer(address);
        } catch (SQLException e) {
            throw TargetErrors.stop(
                    "Cannot read " + address, e, "Check that it runs, and the URL's host, port, user and password.");
        }
    }

    /** A scan that fails closes its connection, so this may be a new one. */
    Connection connection() throws SQLException {
        if (connection == null || connection.isClosed()) {
            connection = server.connect();
        }
        return connection;
    }

    @Override
    public void close() throws SQLException {
        try (server) {
            if (connection != null) {
                connection.close();
            }
        }
    }
}
