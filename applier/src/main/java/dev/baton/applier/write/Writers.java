package dev.baton.applier.write;

import dev.baton.applier.write.batch.Batch;
import dev.baton.applier.write.batch.Write;
import dev.baton.applier.write.checkpoint.Checkpoint;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The connections on which a channel writes, by number. Each is for one thread at a time, and an error of one call may
 * surface in a later one, up to the next flush or commit.
 */
interface Writers {
    /** Temporary tables, DDL and the channel's lock live on this one. */
    int MAIN = 0;

    /** For a commit while a transaction is open on the main one. */
    int SIDE = 1;

    Batch.Style batchStyle();

    /** How long a silence of the target counts as a lost connection. */
    Duration netTimeout();

    /** The {@code explicit_defaults_for_timestamp} that transactions begin with, once a statement has asked for one. */
    @Nullable
    String timestampDefaults();

    void setTimestampDefaults(String value);

    void begin(int writer, Begin begin) throws SQLException;

    void write(int writer, Write step) throws SQLException;

    /** Writes a marker in the middle of a transaction. */
    void mark(int writer, String origin, long sequence) throws SQLException;

    /** Says that the open transaction is right only if no foreign key has come or gone since its tables were read. */
    void relyOnForeignKeys(int writer) throws SQLException;

    void flush(int writer) throws SQLException;

    /** Commits the open transaction together with the checkpoint. Fails unless the one before that is in place. */
    void commit(int writer, Checkpoint checkpoint) throws SQLException;

    void rollback(int writer) throws SQLException;

    /** Rolls back, and gives up a connection that is broken. */
    void abort(int writer);

    /** Fails unless the target still has this checkpoint. */
    void requireCheckpoint(long epoch, long sequence) throws SQLException;
}
