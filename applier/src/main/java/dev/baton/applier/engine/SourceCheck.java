package dev.baton.applier.engine;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.binlog.GtidEvent;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.error.StopException;
import dev.baton.applier.write.checkpoint.Checkpoint;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Refuses another source under a known channel name. */
public final class SourceCheck {
    private SourceCheck() {}

    /** Also refuses a new channel whose log has lost its start. */
    public static void verifyStart(String channel, @Nullable Checkpoint known, EventLog log) throws IOException {
        if (known != null) {
            verify(channel, known, log);
        } else if (log.isPurged()) {
            throw new StopException(
                    "The target has no checkpoint for channel " + channel
                            + ", but its relay log has been applied before and its start is purged.",
                    "Check --target. To feed a new target, use a new --relay-dir with the --start that suits it.");
        }
    }

    /** A server that shares GTIDs with the checkpoint has taken over from the old source, and passes. */
    private static void verify(String channel, Checkpoint checkpoint, EventLog log) throws IOException {
        if (!checkpoint.source().isSameServer(log.source()) && !sharesHistory(checkpoint.position(), log)) {
            throw new StopException(
                    "Channel " + channel + " on this target belongs to source " + checkpoint.source()
                            + ", and this log is from " + log.source() + ".",
                    "Give this source a channel name of its own.");
        }
    }

    private static boolean sharesHistory(Position applied, EventLog log) throws IOException {
        if (applied.gtids().isEmpty()) {
            return false;
        }
        GtidSet before = log.start().gtids();
        if (!before.isEmpty()) {
            return before.overlaps(applied.gtids());
        }
        try (EventLog.Cursor cursor = log.open(applied)) {
            for (Event event = cursor.poll(); event != null; event = cursor.poll()) {
                if (event.type() == EventType.PREVIOUS_GTIDS
                        && GtidSet.of(event).overlaps(applied.gtids())) {
                    return true;
                }
                if (EventType.isGtid(event.type())) {
                    Gtid gtid = GtidEvent.parse(event).gtid();
                    return gtid != null && applied.gtids().contains(gtid);
                }
            }
            return false;
        }
    }
}
