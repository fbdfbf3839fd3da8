package dev.baton.applier.pace;

import java.util.List;

/**
 * All that an operator wants of an SQL stage just now.
 *
 * @param ends where the stage is done
 * @param holds where it waits for other orders
 * @param skips the transactions to discard
 */
public record Orders(Pace pace, boolean paused, List<Until> ends, List<Until> holds, List<Upcoming> skips) {
    public static final Orders NONE = new Orders(Pace.FULL, false, List.of(), List.of(), List.of());

    boolean discards(Upcoming transaction) {
        for (Upcoming skip : skips) {
            if (skip.isSameAs(transaction)) {
                return true;
            }
        }
        return false;
    }
}
