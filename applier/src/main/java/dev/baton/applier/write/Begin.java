package dev.baton.applier.write;

import dev.baton.applier.binlog.Gtid;
import org.jspecify.annotations.Nullable;

/**
 * How a transaction starts on the target.
 *
 * @param gtid under which the target is to log it, or null for one of its own
 * @param origin for its origin marker, or null if nothing may come before its changes
 * @param thread the marker's thread, or 0
 * @param sequence that of the checkpoint with which it will commit
 */
record Begin(@Nullable Gtid gtid, @Nullable String origin, long thread, long sequence) {}
