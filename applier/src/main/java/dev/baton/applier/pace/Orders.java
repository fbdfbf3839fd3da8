package dev.baton.applier.pace;

import dev.baton.applier.binlog.GtidSet;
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
public record Orders(Pace pace, boolean paused, List<Until> ends, List<Until> holds, List<Upcoming> skips) {
    public static final Orders NONE = new Orders(Pace.FULL, false, List.of(), List.of(), List.of());

    /** Whether a stopping point of either kind keeps the transaction out. */
    public boolean stopsBefore(Upcoming next, Supplier<GtidSet> done) {
        return Stream.concat(ends.stream(), holds.stream()).anyMatch(until -> until.isReached(done, next, 0));
    }

    public boolean discards(Upcoming transaction) {
        for (Upcoming skip : skips) {
            if (skip.isSameAs(transaction)) {
                return true;
            }
        }
        return false;
    }
}
