package dev.baton.io.source;

import dev.baton.applier.binlog.Boundary;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.io.relay.RelayWriter;
import java.io.IOException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether a server's log goes on where a channel stands. */
final class Continuity {
    static final String LOST_REMEDY = "The source lost transactions that baton has received, in a crash, a restore or"
            + " a reset of its logs. Use a source that has them, or load the target afresh as a new channel.";

    private static final Logger LOG = LoggerFactory.getLogger(Continuity.class);

    private Continuity() {}

    /** Another server may take over only by GTID, and only if it has some of the channel's transactions. */
    static void checkServer(SourceIdentity known, Boundary place, Source source) throws Behind {
        if (known.isSameServer(source.identity())) {
            return;
        }
        GtidSet received = place.position().gtids();
        if (place.byOffset() || !source.hasGtidsOn() || !received.overlaps(source.executed())) {
            throw new StopException(
                    "This channel replicates " + known + ", but the source is now another server, " + source.identity()
                            + ", and no GTIDs show that it continues the same history.",
                    "Point the channel at its own source, or give this server a new channel name.");
        }
        GtidSet lacking = received.minus(source.executed());
        if (!lacking.isEmpty()) {
            throw new Behind("the new source, " + source.identity() + ", lacks transactions that baton has received: "
                    + lacking);
        }
        LOG.info("The source changed from {} to {}, which shares its history.", known, source.identity());
    }

    /** A replica that has just been promoted may still be applying them, so this is worth waiting for a little. */
    static final class Behind extends IOException {
        private static final long serialVersionUID = 1L;

        Behind(String message) {
            super(message);
        }

        StopException asStop() {
            return new StopException(
                    ErrorNumber.SOURCE_CANNOT_SEND_LOG,
                    "After a failover, " + getMessage() + ".",
                    "Let it catch up, use a source that has them, or load the target afresh as a new channel. If they changed"
                            + " nothing that is replicated, commit empty transactions under their GTIDs there.");
        }
    }

    /** Whether the stream opens in the very file that the relay log ends in. A reset reuses names, but not times. */
    static boolean isSameFile(RelayWriter relay, EventStream.Opening opening) {
        Event known = relay.format();
        return opening.place().file().equals(relay.received().position().file())
                && opening.format().timestamp() == known.timestamp()
                && opening.format().serverId() == known.serverId();
    }

    /**
     * For a stream that opens in another file. The source's own check misses a loss once it has given the lost numbers
     * to new transactions.
     */
    static void checkNothingLost(RelayWriter relay, EventStream.Opening opening, Source source, boolean byGtids) {
        String file = opening.place().file();
        if (!byGtids) {
            throw lost("The source's " + file + " is not the file of that name that baton was reading.");
        }
        if (relay.format().serverId() == opening.format().serverId()) {
            requireEarlier(relay.lastGtid(), opening, source);
            requireEarlier(lastOwn(relay.received().position(), source), opening, source);
        }
    }

    /** The same for a checkpoint in this server's log, of which no relay log is left. */
    static void checkNothingLost(Position checkpoint, EventStream.Opening opening, Source source) {
        if (checkpoint.filesUntil(opening.place().file()).orElse(0) != 0) {
            requireEarlier(lastOwn(checkpoint, source), opening, source);
        }
    }

    private static @Nullable Gtid lastOwn(Position place, Source source) {
        UUID uuid = UUID.fromString(source.identity().uuid());
        long number = place.gtids().lastNumberOf(uuid);
        return number == 0 ? null : new Gtid(uuid, "", number);
    }

    private static void requireEarlier(@Nullable Gtid received, EventStream.Opening opening, Source source) {
        GtidSet previous = opening.previousGtids();
        if (received != null
                && previous != null
                && !previous.contains(received)
                && !source.purged().contains(received)) {
            throw lost("baton has received " + received + ", but the source's logs before "
                    + opening.place().file() + " no longer have it.");
        }
    }

    static StopException lost(String why) {
        return new StopException(ErrorNumber.SOURCE_CANNOT_SEND_LOG, why, LOST_REMEDY);
    }
}
