package dev.baton.channel.status;

import dev.baton.applier.binlog.Bookmark;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.TransactionStart;
import dev.baton.io.relay.RelayLog;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What the relay log holds that the target lacks.
 *
 * @param transactions null if they have no GTIDs, by which to count them
 * @param next the oldest of them
 */
public record Backlog(
        @Nullable Long transactions, long bytes, @Nullable TransactionStart next) {
    public static final Backlog NONE = new Backlog(0L, 0, null);

    /** Reads no more than the start of the oldest transaction, given a bookmark. */
    public static Backlog measure(RelayLog relay, Position applied, @Nullable Bookmark bookmark) throws IOException {
        if (!relay.isStarted()) {
            return NONE;
        }
        Position received = relay.received();
        if (received.equals(applied)) {
            return NONE;
        }
        try (Unapplied unapplied = new Unapplied(relay, applied, bookmark)) {
            TransactionStart next = unapplied.next();
            if (next == null) {
                return NONE;
            }
            long count = Math.max(
                    1, received.gtids().minus(unapplied.applied().gtids()).size());
            return new Backlog(next.gtid() == null ? null : count, relay.bytesFrom(unapplied.first()), next);
        }
    }
}
