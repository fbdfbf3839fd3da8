package dev.baton.copy.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.plan.OriginMarker;
import dev.baton.applier.write.batch.Write;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.applier.write.checkpoint.CheckpointStore;
import dev.baton.applier.write.connection.WriterConnection;
import java.sql.SQLException;
import java.util.UUID;

/**
 * The way in which one connection commits for a copy: behind the origin marker, and only while this process owns the
 * channel.
 */
final class CopyCommitter {
    /** Something to do on the lane. */
    @FunctionalInterface
    interface Work {
        void run(WriterConnection writerConnection) throws SQLException;

        default Work andThen(Work next) {
            return writerConnection -> {
                run(writerConnection);
                next.run(writerConnection);
            };
        }
    }

    private final CheckpointStore checkpoints;
    private final long epoch;
    private final String origin;
    private final String markerName;

    /** @param connection a number of its own among those that write at once */
    CopyCommitter(String channel, Checkpoint owned, int connection) {
        checkpoints = new CheckpointStore(channel);
        epoch = owned.epoch();
        origin = owned.source().uuid();
        // A reader keeps one announced thread for each name.
        markerName = UUID.nameUUIDFromBytes(channel.getBytes(UTF_8)) + "/" + connection;
    }

    void commit(WriterConnection writerConnection, Work work) throws SQLException {
        commit(writerConnection, 0, work);
    }

    /** Does what cannot be rolled back, and then commits the record of it. */
    void commitAfter(WriterConnection writerConnection, Work irreversible, Work record) throws SQLException {
        commit(writerConnection, writerConnection.threadId(), unused -> {});
        irreversible.run(writerConnection);
        writerConnection.flush();
        commit(writerConnection, record);
    }

    private void commit(WriterConnection writerConnection, long thread, Work work) throws SQLException {
        writerConnection.begin(null);
        writerConnection.write(new Write.Own(new OriginMarker(markerName, origin, thread).sql(0, System.nanoTime())));
        work.run(writerConnection);
        checkpoints.reread(writerConnection, epoch);
        writerConnection.commit();
    }
}
