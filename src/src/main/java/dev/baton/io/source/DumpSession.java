package dev.baton.io.source;

import dev.baton.applier.binlog.Boundary;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.RotateEvent;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.schema.sql.Dialect;
import dev.baton.io.relay.RelayAppender;
import dev.baton.io.relay.RelayWriter;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One connection's work: asks for the log where the relay log ends, and copies what comes. */
final class DumpSession {
    private static final int EVENTS_BETWEEN_CHECKS = 1024;

    /** What the source held when this session began, if that was asked for. */
    final @Nullable Position sourceEnd;

    private final RelayAppender relay;
    private final boolean byGtids;
    private final EventStream stream;
    private final EventStream.Opening opening;
    private final AddedChecksums checksums;
    private RotateEvent nextFile;
    private long lastHeartbeat = -1;

    /** @param reached whether the channel has reached that place in this server's own log */
    private DumpSession(
            Source source, RelayWriter relay, long replicaId, Boundary from, boolean reached, boolean findEnd)
            throws IOException {

        this.relay = relay.appender();
        checksums = new AddedChecksums(relay);
        byGtids = source.hasGtidsOn() && !from.byOffset() && !(reached && hasAnonymousAfter(source, from.position()));
        sourceEnd = findEnd ? end(source, byGtids) : null;
        Position position = from.position();
        stream = byGtids
                ? EventStream.without(source, replicaId, position.gtids())
                : EventStream.from(source, replicaId, position.file(), position.offset());
        opening = stream.opening();
        nextFile = opening.place();
        source.connection().packets.beforeWaiting(this.relay::publish);
    }

    /**
     * Whether GTIDs were off for a while since then. Asked by GTID, the source may pass over those transactions in
     * silence. Each change of {@code gtid_mode} starts a file, so a file's first transaction tells.
     */
    private static boolean hasAnonymousAfter(Source source, Position place) throws IOException {
        for (String file : source.connection().column("SHOW BINARY LOGS")) {
            if (place.filesUntil(file).orElse(0) > 0) {
                String sql = "SHOW BINLOG EVENTS IN " + Dialect.typed().string(file) + " LIMIT 3";
                if (source.connection().records(sql).stream()
                        .anyMatch(event -> "Anonymous_Gtid".equals(event.get("Event_type")))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** In the terms that the stream is asked for. */
    private static Position end(Source source, boolean byGtids) throws IOException {
        if (byGtids) {
            return new Position(source.executed(), "", 0);
        }
        Position end = source.end();
        return new Position(GtidSet.EMPTY, end.file(), end.offset());
    }

    /**
     * Starts the relay log afresh, once the source has shown that it has what follows the start.
     *
     * @param reached whether the start is a place in this server's own log that the channel has reached before
     */
    static DumpSession begin(
            Source source, RelayWriter relay, long replicaId, Boundary start, boolean reached, boolean findEnd)
            throws IOException {
        DumpSession session = new DumpSession(source, relay, replicaId, start, reached, findEnd);
        if (reached && session.byGtids) {
            Continuity.checkNothingLost(start.position(), session.opening, source);
        }
        RotateEvent place = session.opening.place();
        Position position = new Position(start.position().gtids(), place.file(), place.offset());
        relay.begin(
                source.identity(),
                new Boundary(position, start.byOffset()),
                AddedChecksums.announcedIn(session.opening.format()));
        return session;
    }

    static DumpSession resume(Source source, RelayWriter relay, long replicaId, boolean findEnd) throws IOException {
        SourceIdentity known = relay.source();
        Continuity.checkServer(known, relay.received(), source);
        boolean sameServer = known.isSameServer(source.identity());
        DumpSession session = new DumpSession(source, relay, replicaId, relay.received(), sameServer, findEnd);
        EventStream.Opening opening = session.opening;
        boolean sameFile = sameServer && Continuity.isSameFile(relay, opening);
        if (sameServer && !sameFile) {
            Continuity.checkNothingLost(relay, opening, source, session.byGtids);
        }
        relay.resume(source.identity());
        if (!sameFile) {
            session.relay.enterFile(opening.place(), AddedChecksums.announcedIn(opening.format()));
        }
        return session;
    }

    /**
     * Copies one event or more. Whole transactions are published before it ever waits for the network.
     *
     * @return whether the last one started a new relay file
     */
    boolean copySome() throws IOException {
        boolean rotated;
        int count = 0;
        do {
            rotated = copy(stream.next());
        } while (!rotated && !stream.isDrained() && ++count < EVENTS_BETWEEN_CHECKS);

        return rotated;
    }

    /** One that moves on only stands in for transactions that were not asked for. */
    private void heartbeat(long offset) {
        relay.skipTo(offset);
        if (offset == lastHeartbeat) {
            relay.noteIdle();
        }
        lastHeartbeat = offset;
    }

    private boolean copy(Event event) throws IOException {
        switch (event.type()) {
            case EventType.ROTATE -> nextFile = RotateEvent.parse(event);
            case EventType.FORMAT_DESCRIPTION -> relay.enterFile(nextFile, AddedChecksums.announcedIn(event));
            case EventType.HEARTBEAT -> heartbeat(event.endPosition());
            case EventType.PREVIOUS_GTIDS, EventType.STOP -> relay.skipTo(event.endPosition());
            default -> {
                if (EventType.isGtid(event.type()) && relay.inTransaction()) {
                    relay.abandon();
                }
                checksums.copy(event, stream);
                return relay.endEvent(event);
            }
        }
        return false;
    }
}
