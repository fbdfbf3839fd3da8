package dev.baton.applier.write.checkpoint;

import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.plan.SourceSessions;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A channel's row on the target. It commits with the changes it covers, so it is the truth.
 *
 * @param epoch rises with each process that takes the channel over
 * @param sequence rises with each commit
 * @param fileCreated when the source opened the position's file, or 0 if unknown
 * @param intent set while the next transaction does something that cannot commit with this row
 */
public record Checkpoint(
        SourceIdentity source,
        long epoch,
        long sequence,
        Position position,
        long fileCreated,
        SourceSessions sessions,
        @Nullable NonAtomicIntent intent) {
    /** Where a new channel starts. */
    public static Checkpoint atStartOf(EventLog log) throws IOException {
        return new Checkpoint(log.source(), 1, 0, log.start(), 0, SourceSessions.NONE, null);
    }
}
