package dev.baton.applier.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.error.StopException;
import dev.baton.applier.target.Lane;
import dev.baton.applier.target.Sql;
import dev.baton.applier.target.TargetSession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.UUID;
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

    public CheckpointStore(String channel) {
        this.channel = channel;
        row = "channel = " + Sql.text(channel);
        lockName = "'baton." + UUID.nameUUIDFromBytes(channel.getBytes(UTF_8)) + "'";
    }

    /** The checkpoint as last committed, or null if the channel is new. */
    public @Nullable Checkpoint peek(Lane lane) throws SQLException {
        return read(lane, "");
    }

    /**
     * Takes the channel's lock, under which DDL runs. The server finishes a statement whose client has gone, and this
     * waits for that.
     *
     * @return false if {@code cancelled} became true first
     */
    public boolean lock(Lane lane, BooleanSupplier cancelled) throws SQLException {
        for (int tries = 0; !cancelled.getAsBoolean(); tries++) {
            ResultSet got = lane.session().query("SELECT GET_LOCK(" + lockName + ", " + LOCK_WAIT_SECONDS + ")");
            if (got.next() && got.getBoolean(1)) {
                return true;
            }
            if (tries == 0) {
                LOG.info("Channel {} waits for a statement that an earlier connection is still running", channel);
            }
        }
        return false;
    }

    public void unlock(Lane lane) throws SQLException {
        lane.session().execute("DO RELEASE_ALL_LOCKS()");
    }

    /** Makes this process the channel's only writer. The channel's lock must be held. */
    public Checkpoint takeOver(Lane lane, Checkpoint ifNew) throws SQLException {
        lane.begin(null);
        lane.session()
                .queue("INSERT INTO baton.checkpoint SET " + row + ", " + assignments(ifNew)
                        + " ON DUPLICATE KEY UPDATE epoch = epoch + 1");
        Checkpoint owned = requireNonNull(read(lane, ""));
        lane.commit();
        return owned;
    }

    /** The checkpoint once any commit in flight has ended. Stops if another process has taken the channel over. */
    public Checkpoint reread(Lane lane, long epoch) throws SQLException {
        Checkpoint current = read(lane, " FOR UPDATE");
        if (current == null || current.epoch() != epoch) {
            throw new StopException(
                    "Another baton has taken over channel " + channel + " on this target, or its checkpoint was"
                            + " replaced.",
                    "Run one baton for each channel, and give each source a channel name of its own.");
        }
        return current;
    }

    /** Queues the move to this checkpoint from the one before it. If that is not in place, the flush fails. */
    public void advance(Lane lane, Checkpoint next) throws SQLException {
        TargetSession session = lane.session();
        session.begin()
                .text("UPDATE baton.checkpoint SET " + assignments(next) + " WHERE " + row + " AND epoch = "
                        + next.epoch() + " AND sequence_number = " + (next.sequence() - 1));
        session.end(1);
    }

    private static String assignments(Checkpoint checkpoint) {
        Intent intent = checkpoint.intent();
        return "format_version = " + BatonSchema.FORMAT_VERSION
                + ", source_uuid = " + Sql.text(checkpoint.source().uuid())
                + ", source_server_id = " + checkpoint.source().serverId()
                + ", epoch = " + checkpoint.epoch()
                + ", sequence_number = " + checkpoint.sequence()
                + ", gtids = " + Sql.text(checkpoint.position().gtids().toString())
                + ", source_file = " + Sql.text(checkpoint.position().file())
                + ", source_offset = " + checkpoint.position().offset()
                + ", source_file_created = " + checkpoint.fileCreated()
                + ", source_sessions = " + Sql.text(checkpoint.sessions().encode())
                + ", intent = " + (intent == null ? "NULL" : Sql.text(intent.encode()));
    }

    private @Nullable Checkpoint read(Lane lane, String locking) throws SQLException {
        ResultSet found = lane.session().query("SELECT * FROM baton.checkpoint WHERE " + row + locking);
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
                Intent.parse(found.getString("intent")));
    }
}
