package dev.baton.applier;

import dev.baton.applier.binlog.Position;

/**
 * How far the SQL stage has come.
 *
 * @param committed the checkpoint on the target; the log before it is no longer needed
 * @param transactions how many this process has committed
 * @param rows how many row changes those held, after filters
 * @param sourceCommitMicros when the source committed the last of them, or 0
 */
public record Progress(Position committed, long transactions, long rows, long sourceCommitMicros) {}
