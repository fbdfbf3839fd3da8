package dev.baton.lab;

import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.ServerAddress;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The source and the target of one run. Closing it removes all that the run has made. */
abstract class LabServers implements AutoCloseable {
    final ServerAddress source;
    final ServerAddress target;

    /** An empty folder. */
    final Path scratch;

    final String channel;

    LabServers(ServerAddress source, ServerAddress target, Path scratch, String channel) {
        this.source = source;
        this.target = target;
        this.scratch = scratch;
        this.channel = channel;
    }

    /** The options of {@code baton run} that name these servers, and confine it to what is the run's. */
    abstract List<String> runOptions();

    /** Creates a table on both servers, and returns its quoted name on the source. */
    abstract String createTable(String name, String columns) throws SQLException;

    @Override
    public abstract void close() throws IOException;

    static void execute(ServerAddress server, String... statements) throws SQLException {
        try (Connection connection = server.connect()) {
            Queries.execute(connection, statements);
        }
    }
}
