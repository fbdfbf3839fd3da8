package dev.baton.copy.source;

import dev.baton.applier.error.StopException;
import dev.baton.applier.support.Clock;
import dev.baton.copy.target.CopyRecord;
import dev.baton.copy.target.TableCopy;
import dev.baton.filters.TableName;
import java.time.Duration;
import java.util.List;

/** Stops a copy whose rounds no longer get it anywhere. */
final class NoProgressLimit {
    private static final int MOST_ROUNDS = 10;
    private static final Duration LONGEST = Duration.ofMinutes(1);

    private final Clock clock;
    private int fewestLeft = Integer.MAX_VALUE;
    private int rounds;
    private long lastProgress;

    NoProgressLimit(Clock clock) {
        this.clock = clock;
        restart();
    }

    /** Returns whether there is less to do than before any earlier round. */
    boolean beforeRound(CopyRecord copy) {
        List<TableName> left = copy.incomplete().stream().map(TableCopy::name).toList();
        if (copy.scope().isSettled() && left.size() < fewestLeft) {
            fewestLeft = left.size();
            restart();
            return true;
        }
        if (++rounds >= MOST_ROUNDS && clock.nanos() - lastProgress > LONGEST.toNanos()) {
            throw new StopException(
                    "The copy of " + (left.isEmpty() ? "the schema" : left) + " has been tried " + rounds
                            + " times. DDL or long transactions on the source keep getting in its way, or the source"
                            + " is behind the target's checkpoint.",
                    "Hold those back until the copy is done, or filter out the tables that they change.");
        }
        return false;
    }

    void restart() {
        rounds = 0;
        lastProgress = clock.nanos();
    }
}
