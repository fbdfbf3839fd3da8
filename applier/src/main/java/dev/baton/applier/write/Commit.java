package dev.baton.applier.write;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.write.checkpoint.Checkpoint;
import org.jspecify.annotations.Nullable;

/**
 * One commit on the target, and what it covers.
 *
 * @param lastEvent the event behind which reading goes on, if it is known
 */
public record Commit(Checkpoint checkpoint, @Nullable Event lastEvent, int transactions, long rows) {}
