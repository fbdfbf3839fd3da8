package dev.baton.applier.write;

import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.write.connection.WriterConnection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A channel's writing connections, opened when first needed. Temporary tables and DDL live on the main one. */
public final class WriterConnections implements AutoCloseable {

    /** A series takes two more than the writers. */
    private static final int MOST = WriterCount.MOST + 2;

    private final Target target;
    private final WriterConnection.Style style;
    private final @Nullable WriterConnection[] connections = new WriterConnection[MOST];
    private volatile @Nullable String timestampDefaults;

    public WriterConnections(Target target, WriterConnection.Style style) {
        this.target = target;
        this.style = style;
    }

    WriterConnection.Style style() {
        return style;
    }

    Duration netTimeout() {
        return target.address().netTimeout();
    }

    public WriterConnection main() throws SQLException {
        return get(Writers.MAIN);
    }

    /** The {@code explicit_defaults_for_timestamp} that transactions open with, once a statement has asked for one. */
    @Nullable
    String timestampDefaults() {
        return timestampDefaults;
    }

    void setTimestampDefaults(String value) {
        timestampDefaults = value;
    }

    WriterConnection get(int number) throws SQLException {
        WriterConnection connection = connections[number];
        if (connection == null) {
            connection = new WriterConnection(target, style);
            connections[number] = connection;
        }
        return connection;
    }

    /** Undoes what is open on the connection, and gives it up if it is broken. */
    void rollback(int number) {
        WriterConnection connection = connections[number];
        if (connection != null && !connection.tryRollback()) {
            close(number);
        }
    }

    public void rollback() {
        IntStream.range(0, MOST).forEach(this::rollback);
    }

    void closeFrom(int first) {
        IntStream.range(first, MOST).forEach(this::close);
    }

    void close(int number) {
        WriterConnection connection = connections[number];
        connections[number] = null;
        if (connection != null) {
            connection.close();
        }
    }

    @Override
    public void close() {
        closeFrom(0);
    }
}
