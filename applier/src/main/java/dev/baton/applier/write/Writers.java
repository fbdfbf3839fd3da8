package dev.baton.applier.write;

import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.write.batch.Batch;
import dev.baton.applier.write.batch.Write;
import dev.baton.applier.write.checkpoint.Checkpoint;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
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

    /** Returns how many writers there may be from now on, which is at least those two. */
    int reserve(int wanted);

    /** Opens so many writers, and closes the others, which must be idle. Returns how many there are. */
    int open(int count);

    Batch.Style batchStyle();

    /** Whether other connections wait for the target's disk in the writers' place. */
    default boolean readsAhead() {
        return false;
    }

    /** Gives up all connections but the first two. */
    default void close() {}

    /** How long a silence of the target counts as a lost connection. */
    Duration netTimeout();

    /** The {@code explicit_defaults_for_timestamp} that transactions begin with, once a statement has asked for one. */
    @Nullable
    String timestampDefaults();

    void setTimestampDefaults(String value);

    void begin(int writer, Begin begin) throws SQLException;

    void write(int writer, List<Write> steps) throws SQLException;

    /** Writes a marker in the middle of a transaction. */
    void mark(int writer, String origin, long thread, long sequence) throws SQLException;

    /** Says that the open transaction is right only if no foreign key has come or gone since its tables were read. */
    void relyOnForeignKeys(int writer) throws SQLException;

    void flush(int writer) throws SQLException;

    /** Commits the open transaction together with the checkpoint. Fails unless the one before that is in place. */
    void commit(int writer, Checkpoint checkpoint) throws SQLException;

    /** Has the main writer check these definitions, and keep them from changing until {@link #releaseDefinitions}. */
    void holdDefinitions(Collection<TableDefinition> tables) throws SQLException;

    void releaseDefinitions();

    /** Has the server hold back what follows until that transaction has committed. Fails if that takes long. */
    void awaitCommit(int writer, Gtid gtid) throws SQLException;

    /** Like {@link #commit}, but it may wait for the next flush, and fails unless the definitions are still held. */
    void queueCommit(int writer, Checkpoint checkpoint) throws SQLException;

    void rollback(int writer) throws SQLException;

    /** Rolls back, and gives up a connection that is broken. */
    void abort(int writer);

    /** Fails unless the target still has this checkpoint. */
    void requireCheckpoint(long epoch, long sequence) throws SQLException;
}
