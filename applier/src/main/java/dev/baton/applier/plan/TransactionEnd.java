package dev.baton.applier.plan;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.Gtid;
import org.jspecify.annotations.Nullable;

/**
 * A source transaction that has been read to its end.
 *
 * @param file with {@code offset}, where it ends in the source's log
 * @param quiet whether it is some baton's bookkeeping, which must not cause more bookkeeping in a ring
 */
public record TransactionEnd(
        @Nullable Gtid gtid, String file, long offset, Event lastEvent, SourceSessions sessions, boolean quiet) {}
