package dev.baton.applier.binlog;

import dev.baton.applier.support.Api;
import java.io.IOException;
import java.time.Duration;

/** Where the SQL stage gets its events: a relay log, or files. */
@Api
public interface EventLog {
    SourceIdentity source();

    /** Where the oldest event that is still held stands. A channel with no checkpoint starts here. */
    Position start() throws IOException;

    /** Whether the log once began earlier, so that a channel which starts now would miss something. */
    boolean isPurged() throws IOException;

    /**
     * Reads from the start of a file that lies at or before the position. The reader skips what it already has.
     * Stops replication if the log no longer holds, or never held, the transactions right after the position.
     */
    Cursor open(Position position) throws IOException;

    /** Reads what follows an event that an earlier cursor returned. */
    Cursor openAfter(Event event) throws IOException;

    /** Reads events in order, with verified checksums. A rotate event names the source's file before its events. */
    @Api
    interface Cursor extends EventSource {

        /** Blocks until {@link #poll} may have an event, the log has ended, or the time is up. */
        void await(Duration timeout) throws IOException, InterruptedException;

        /** Whether every event has been returned and no more will come. */
        boolean ended();
    }
}
