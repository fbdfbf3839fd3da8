package dev.baton.io.source;

import dev.baton.applier.binlog.Boundary;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.TransactionReader;
import dev.baton.applier.error.StopException;
import java.io.IOException;

/** Turns a {@link Start} into a place in the source's log, with the GTIDs that come before it. */
final class StartFinder {
    private final Source source;
    private final long replicaId;
    private boolean usedConnection;

    StartFinder(Source source, long replicaId) {
        this.source = source;
        this.replicaId = replicaId;
    }

    /** Whether the connection has been turned into a stream, so that another is needed. */
    boolean usedConnection() {
        return usedConnection;
    }

    Boundary find(Start start) throws IOException {
        if (start instanceof Start.At at) {
            return scanTo(at.file(), at.offset());
        } else if (start instanceof Start.Latest || start instanceof Start.Copy) {
            Position end = source.end();
            return source.gtidMode().endsWith("PERMISSIVE")
                    ? scanTo(end.file(), end.offset())
                    : new Boundary(end, !source.hasGtidsOn());
        } else if (start instanceof Start.Gtids gtids) {
            return byGtids(gtids.present());
        } else if (start instanceof Start.After after) {
            Position checkpoint = after.checkpoint();
            if (checkpoint.file().isEmpty()) {
                return byGtids(checkpoint.gtids());
            }
            return new Boundary(
                    checkpoint, !source.hasGtidsOn() || checkpoint.gtids().isEmpty());
        }
        return scanTo("", EventReader.MAGIC_LENGTH);
    }

    private Boundary byGtids(GtidSet present) {
        if (!source.hasGtidsOn()) {
            throw new StopException(
                    "A GTID set names no place on a source with gtid_mode=" + source.gtidMode() + ".",
                    "Set gtid_mode=ON there, or use --start=FILE:POS.");
        }
        return new Boundary(new Position(present, "", 0), false);
    }

    /** Reads the file up to the offset: that yields the GTIDs, and shows whether a transaction starts there. */
    private Boundary scanTo(String file, long offset) throws IOException {
        usedConnection = true;
        EventStream stream = EventStream.from(source, replicaId, file, EventReader.MAGIC_LENGTH);
        EventStream.Opening opening = stream.opening();
        String name = opening.place().file();
        GtidSet before = opening.previousGtids() == null ? GtidSet.EMPTY : opening.previousGtids();
        EventStream.FileStart events = stream.new FileStart(opening.format(), offset);
        TransactionReader log = new TransactionReader(events, new Position(before.union(source.purged()), name, 0));
        while (log.nextTransaction()) {
            // Reading adds up the GTIDs.
        }
        long reached = offset == EventReader.MAGIC_LENGTH ? offset : events.reached;
        if (reached < offset) {
            throw new StopException(
                    name + " ends at offset " + reached + ", before " + offset + ".",
                    "Give --start a position from SHOW BINARY LOG STATUS or SHOW BINLOG EVENTS.");
        }
        if (reached != offset || log.isOpen()) {
            throw new StopException(
                    "No transaction starts at " + name + ":" + offset + ".",
                    "Give --start the position of a transaction's first event, which SHOW BINLOG EVENTS lists.");
        }
        return new Boundary(new Position(log.position().gtids(), name, offset), true);
    }
}
