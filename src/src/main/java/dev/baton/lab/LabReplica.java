package dev.baton.lab;

import dev.baton.applier.binlog.Position;
import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A replica that is running in a trial. Closing it stops it. */
interface LabReplica extends AutoCloseable {
    /** The ends of what it has fetched and of what it has committed, in the source's terms. */
    record Progress(Position received, Position applied) {}

    /** Null until it follows the source. */
    @Nullable
    Progress progress() throws SQLException, IOException;

    /** Why it has stopped, or null if it has not. */
    @Nullable
    String failure() throws SQLException, IOException;

    @Override
    void close() throws SQLException;
}
