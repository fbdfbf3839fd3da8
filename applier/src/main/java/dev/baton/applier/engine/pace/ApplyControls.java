package dev.baton.applier.engine.pace;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.TransactionStart;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * All that an operator wants of an SQL stage just now.
 *
 * @param ends where the stage is done
 * @param holds where it waits for other orders
 * @param skips the transactions to discard
 */
public record ApplyControls(
        RateLimits pace, boolean paused, List<Until> ends, List<Until> holds, List<TransactionStart> skips) {
    public static final ApplyControls NONE = new ApplyControls(RateLimits.FULL, false, List.of(), List.of(), List.of());

    /** Whether a stopping point of either kind keeps the transaction out. */
    public boolean stopsBefore(TransactionStart next, Supplier<GtidSet> done) {
        return Stream.concat(ends.stream(), holds.stream()).anyMatch(until -> until.isReached(done, next, 0));
    }

    public boolean discards(TransactionStart transaction) {
        for (TransactionStart skip : skips) {
            if (skip.isSameAs(transaction)) {
                return true;
            }
        }
        return false;
    }
}
