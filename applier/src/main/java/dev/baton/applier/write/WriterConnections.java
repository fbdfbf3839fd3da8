package dev.baton.applier.write;

import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.write.connection.WriterConnection;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A channel's two writing connections, opened when first needed. Temporary tables and DDL live on the main one. */
public final class WriterConnections implements AutoCloseable {
    static final int MAIN = 0;
    static final int SIDE = 1;

    private final Target target;
    private final WriterConnection.Style style;
    private final @Nullable WriterConnection[] writerConnections = new WriterConnection[2];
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
        return get(MAIN);
    }

    public WriterConnection side() throws SQLException {
        return get(SIDE);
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
        WriterConnection writerConnection = writerConnections[number];
        if (writerConnection == null) {
            writerConnection = new WriterConnection(target, style);
            writerConnections[number] = writerConnection;
        }
        return writerConnection;
    }

    /** Undoes what is open on the lane, and gives up its connection if that is broken. */
    void rollback(int number) {
        WriterConnection writerConnection = writerConnections[number];
        if (writerConnection != null && !writerConnection.tryRollback()) {
            close(number);
        }
    }

    public void rollback() {
        rollback(MAIN);
        rollback(SIDE);
    }

    private void close(int number) {
        WriterConnection writerConnection = writerConnections[number];
        writerConnections[number] = null;
        if (writerConnection != null) {
            writerConnection.close();
        }
    }

    @Override
    public void close() {
        close(MAIN);
        close(SIDE);
    }
}
