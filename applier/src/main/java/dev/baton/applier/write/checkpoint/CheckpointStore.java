package dev.baton.applier.write.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.error.RetryException;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.mysql.target.TargetSession;
import dev.baton.applier.plan.SourceSessions;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Digests;
import dev.baton.applier.write.connection.WriterConnection;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads and writes one channel's checkpoint. Each write compares epoch and sequence, so only the owner's counts. */
public final class CheckpointStore {
    private static final Logger LOG = LoggerFactory.getLogger(CheckpointStore.class);
    private static final int LOCK_WAIT_SECONDS = 2;

    private final String channel;
    private final String row;
    private final String lockName;

    /** The highest sequence number known to have been committed, and the one connection that reads the checkpoint. */
    private volatile long confirmed;

    private @Nullable WriterConnection reader;

    public CheckpointStore(String channel) {
        this.channel = channel;
        row = "channel = " + Sql.text(channel);
        lockName = lockName("baton.", channel);
    }

    /** In quotes. A channel's name may be too long for a lock's. */
    static String lockName(String prefix, String channel) {
        return "'" + prefix + Digests.of(channel) + "'";
    }

    /** The checkpoint as last committed, or null if the channel is new. */
    public @Nullable Checkpoint peek(WriterConnection writer) throws SQLException {
        requireReader(writer);
        return read(writer, "");
    }

    /** Comes before a connection is asked for, since a new one would be set up by what was true of the former server. */
    public void requireConnected() {
        try {
            if (reader == null
                    || !reader.session().connection().unwrap(Connection.class).isClosed()) {
                return;
            }
        } catch (SQLException e) {
            LOG.debug("The connection counts as lost", e);
        }
        throw new Reconnected();
    }

    /** Stops if the target has no checkpoint for the channel, before anything is created there. */
    public void requirePresent(Target target) throws SQLException {
        if (peek(target) == null) {
            throw gone();
        }
    }

    private StopException gone() {
        return new StopException(
                "The checkpoint of channel " + channel + " is gone from the target.",
                "Check --target. If the target was restored from a backup, restore its baton schema too.");
    }

    private void requireReader(WriterConnection writer) {
        if (reader != null && !reader.equals(writer)) {
            throw new Reconnected();
        }
        reader = writer;
    }

    /**
     * Takes the channel's lock, under which DDL runs. The server finishes a statement whose client has gone, and this
     * waits for that.
     *
     * @return false if {@code cancelled} became true first
     */
    public boolean lock(WriterConnection writer, BooleanSupplier cancelled) throws SQLException {
        for (int tries = 0; !cancelled.getAsBoolean(); tries++) {
            // Taken twice, it would have to be released twice.
            ResultSet got = writer.session()
                    .query("SELECT IF(IS_USED_LOCK(" + lockName + ") = " + writer.threadId() + ", 1, GET_LOCK("
                            + lockName + ", " + LOCK_WAIT_SECONDS + "))");
            if (got.next() && got.getBoolean(1)) {
                return true;
            }
            if (tries == 0) {
                LOG.info("Channel {} waits for a statement that an earlier connection is still running", channel);
            }
        }
        return false;
    }

    public void unlock(WriterConnection writer) throws SQLException {
        writer.session().execute("DO RELEASE_LOCK(" + lockName + ")");
    }

    /** Makes this process the channel's only writer. The channel's lock must be held. */
    public Checkpoint takeOver(WriterConnection writer, Checkpoint ifNew) throws SQLException {
        writer.begin(null);
        writer.session()
                .queue("INSERT INTO baton.checkpoint SET " + row + ", " + assignments(ifNew)
                        + " ON DUPLICATE KEY UPDATE epoch = epoch");
        // By the clock, so that a target restored from a backup does not give out an epoch a second time.
        writer.session()
                .queue("UPDATE baton.checkpoint SET epoch = GREATEST(epoch + 1, "
                        + Clock.SYSTEM.now().toEpochMilli() + "), format_version = " + BatonSchema.FORMAT_VERSION
                        + " WHERE " + row);
        Checkpoint owned = requireNonNull(read(writer, ""));
        writer.commit();
        confirmed = owned.sequence();
        return owned;
    }

    /**
     * The checkpoint once any commit in flight has ended. Stops if another process has taken the channel over.
     *
     * @throws Reconnected if this store has read it on another connection before
     */
    public Checkpoint reread(WriterConnection writer, long epoch) throws SQLException {
        Checkpoint current = requireAsWritten(writer, epoch);
        requireReader(writer);
        confirmed = current.sequence();
        return current;
    }

    /** Like {@link #reread}, but any connection will do while the checkpoint has not gone back. */
    public Checkpoint requireAsWritten(WriterConnection writer, long epoch) throws SQLException {
        Checkpoint current = requireNotReplaced(writer, epoch);
        if (!isOlder(current, epoch)) {
            return current;
        } else if (!writer.equals(reader)) {
            throw new Reconnected();
        }
        // The server has not restarted, so a dump is being loaded, and the tables may not match the checkpoint yet.
        throw new StopException(
                "The checkpoint of channel " + channel + " has gone back to " + current.position()
                        + " while baton was connected.",
                "If a backup is being loaded into the target, go on only when that is complete.");
    }

    private boolean isOlder(Checkpoint found, long epoch) {
        return found.epoch() < epoch || found.sequence() < confirmed;
    }

    private Checkpoint requireNotReplaced(WriterConnection writer, long epoch) throws SQLException {
        Checkpoint current = read(writer, " FOR UPDATE");
        if (current == null) {
            throw gone();
        }
        if (current.epoch() > epoch) {
            throw new StopException(
                            "Another baton has taken over channel " + channel + " on this target.",
                            "Run one baton for each channel, or add --standby. Give each source a channel name of its own.")
                    .causedBy(new ChannelTakenOver());
        }
        return current;
    }

    /**
     * Goes on where the store of a lost connection left off, and takes the channel from nobody. A checkpoint that is
     * older than one already committed gets a sequence number never used before. The channel's lock must be held.
     */
    public Checkpoint resume(CheckpointStore former, WriterConnection writer, long epoch) throws SQLException {
        confirmed = former.confirmed;
        Checkpoint found = requireNotReplaced(writer, epoch);
        if (isOlder(found, epoch)) {
            LOG.warn(
                    "The target has gone back to {}, as after a restore. Channel {} goes on from there.",
                    found.position(),
                    channel);
            writer.session()
                    .execute("UPDATE baton.checkpoint SET epoch = " + epoch + ", sequence_number = " + (confirmed + 1)
                            + " WHERE " + row + " AND epoch = " + found.epoch() + " AND sequence_number = "
                            + found.sequence());
        }
        return reread(writer, epoch);
    }

    /** Raises the sequence number alone, so that any earlier state of the target has an older checkpoint. */
    public Checkpoint raise(WriterConnection writer, long epoch) throws SQLException {
        writer.session()
                .execute("UPDATE baton.checkpoint SET sequence_number = sequence_number + 1 WHERE " + row
                        + " AND epoch = " + epoch + " AND sequence_number = "
                        + reread(writer, epoch).sequence());
        return reread(writer, epoch);
    }

    /** Fails, in a way that has the checkpoint read again, unless it is still this one. */
    public void requireUnchanged(WriterConnection writer, long epoch, long sequence) throws SQLException {
        Checkpoint current = peek(writer);
        if (current == null || current.epoch() != epoch || current.sequence() != sequence) {
            throw new RetryException("The checkpoint was changed meanwhile");
        }
    }

    /** Moves to this checkpoint from the one before it, and commits all that is open on the connection. */
    public void commit(WriterConnection writer, Checkpoint next) throws SQLException {
        TargetSession session = writer.session();
        session.begin().text(update(progress(next)) + " AND " + isBefore(next));
        session.end(1);
        writer.commit();
        confirmed = next.sequence();
    }

    /**
     * Like {@link #commit}, but only queued. So the server itself must refuse it, which a NULL for the epoch makes it do.
     *
     * @param condition what else must hold
     */
    public void queueCommit(WriterConnection writer, Checkpoint next, String condition) throws SQLException {
        writer.queueCommit(
                update("epoch = IF(" + isBefore(next) + " AND " + condition + ", epoch, NULL), " + progress(next)));
    }

    private String update(String assignments) {
        return "UPDATE baton.checkpoint SET " + assignments + " WHERE " + row;
    }

    private static String isBefore(Checkpoint next) {
        return "epoch = " + next.epoch() + " AND sequence_number = " + (next.sequence() - 1);
    }

    private static String assignments(Checkpoint checkpoint) {
        return "format_version = " + BatonSchema.FORMAT_VERSION + ", epoch = " + checkpoint.epoch() + ", "
                + progress(checkpoint);
    }

    private static String progress(Checkpoint checkpoint) {
        NonAtomicIntent intent = checkpoint.intent();
        return "source_uuid = " + Sql.text(checkpoint.source().uuid())
                + ", source_server_id = " + checkpoint.source().serverId()
                + ", sequence_number = " + checkpoint.sequence()
                + ", gtids = " + Sql.text(checkpoint.position().gtids().toString())
                + ", source_file = " + Sql.text(checkpoint.position().file())
                + ", source_offset = " + checkpoint.position().offset()
                + ", source_file_created = " + checkpoint.fileCreated()
                + ", source_sessions = " + Sql.text(checkpoint.sessions().encode())
                + ", intent = " + (intent == null ? "NULL" : Sql.text(intent.encode()));
    }

    /** For a look that creates nothing: null also if the target has no {@code baton} schema. */
    public @Nullable Checkpoint peek(Target target) throws SQLException {
        try (Connection connection = target.pool().getConnection()) {
            return peek(connection);
        }
    }

    @Nullable
    Checkpoint peek(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return read(statement.executeQuery("SELECT * FROM baton.checkpoint WHERE " + row));
        } catch (SQLException e) {
            if (TargetErrors.isMissingTable(e)) {
                return null;
            }
            throw e;
        }
    }

    /** Likewise, those of all channels by their names. */
    public static Map<String, Checkpoint> peekAll(Target target) throws SQLException {
        Map<String, Checkpoint> all = new TreeMap<>();
        try (Connection connection = target.pool().getConnection();
                Statement statement = connection.createStatement()) {
            ResultSet rows = statement.executeQuery("SELECT * FROM baton.checkpoint");
            for (Checkpoint next = read(rows); next != null; next = read(rows)) {
                all.put(rows.getString("channel"), next);
            }
        } catch (SQLException e) {
            if (!TargetErrors.isMissingTable(e)) {
                throw e;
            }
        }
        return all;
    }

    /** Whether the channel has a checkpoint, which then stays as it is until the open transaction ends. */
    public boolean existsLocked(WriterConnection writer) throws SQLException {
        return read(writer, " FOR SHARE") != null;
    }

    private @Nullable Checkpoint read(WriterConnection writer, String locking) throws SQLException {
        return read(writer.session().query("SELECT * FROM baton.checkpoint WHERE " + row + locking));
    }

    private static @Nullable Checkpoint read(ResultSet found) throws SQLException {
        if (!found.next()) {
            return null;
        }
        BatonSchema.requireKnown(found.getInt("format_version"));
        return new Checkpoint(
                new SourceIdentity(found.getString("source_uuid"), found.getLong("source_server_id")),
                found.getLong("epoch"),
                found.getLong("sequence_number"),
                new Position(
                        GtidSet.parse(found.getString("gtids")),
                        found.getString("source_file"),
                        found.getLong("source_offset")),
                found.getLong("source_file_created"),
                SourceSessions.parse(found.getString("source_sessions")),
                NonAtomicIntent.parse(found.getString("intent")));
    }
}
