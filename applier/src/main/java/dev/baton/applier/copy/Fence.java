package dev.baton.applier.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.batch.Step;
import dev.baton.applier.checkpoint.Checkpoint;
import dev.baton.applier.checkpoint.CheckpointStore;
import dev.baton.applier.checkpoint.OriginMarker;
import dev.baton.applier.lane.Lane;
import java.sql.SQLException;
import java.util.UUID;

/**
 * The way in which one connection commits for a copy: behind the origin marker, and only while this process owns the
 * channel.
 */
final class Fence {
    /** Something to do on the lane. */
    @FunctionalInterface
    interface Work {
        void run(Lane lane) throws SQLException;

        default Work andThen(Work next) {
            return lane -> {
                run(lane);
                next.run(lane);
            };
        }
    }

    private final CheckpointStore checkpoints;
    private final long epoch;
    private final String origin;
    private final String markerName;

    /** @param connection a number of its own among those that write at once */
    Fence(String channel, Checkpoint owned, int connection) {
        checkpoints = new CheckpointStore(channel);
        epoch = owned.epoch();
        origin = owned.source().uuid();
        // A reader keeps one announced thread for each name.
        markerName = UUID.nameUUIDFromBytes(channel.getBytes(UTF_8)) + "/" + connection;
    }

    void commit(Lane lane, Work work) throws SQLException {
        commit(lane, 0, work);
    }

    /** Does what cannot be rolled back, and then commits the record of it. */
    void commitAfter(Lane lane, Work irreversible, Work record) throws SQLException {
        commit(lane, lane.threadId(), unused -> {});
        irreversible.run(lane);
        lane.flush();
        commit(lane, record);
    }

    private void commit(Lane lane, long thread, Work work) throws SQLException {
        lane.begin(null);
        lane.write(new Step.Own(new OriginMarker(markerName, origin, thread).sql(0, System.nanoTime())));
        work.run(lane);
        checkpoints.reread(lane, epoch);
        lane.commit();
    }
}
