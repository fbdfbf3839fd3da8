package dev.baton.copy.source;

import dev.baton.applier.error.StopException;
import dev.baton.copy.target.CopyRecord;
import dev.baton.copy.target.TableCopy;
import dev.baton.filters.TableName;
import java.time.Duration;
import java.util.List;

/** Stops a copy whose rounds no longer get it anywhere. */
final class NoProgressLimit {
    private static final int MOST_FRUITLESS = 10;
    private static final Duration LONGEST = Duration.ofMinutes(1);

    private int fewestLeft = Integer.MAX_VALUE;
    private int fruitless;
    private long lastGain = System.nanoTime();

    /** Returns whether there is less to do than before any earlier round. */
    boolean beforeRound(CopyRecord copy) {
        List<TableName> left = copy.incomplete().stream().map(TableCopy::name).toList();
        if (copy.scope().isSettled() && left.size() < fewestLeft) {
            fewestLeft = left.size();
            restart();
            return true;
        }
        if (++fruitless >= MOST_FRUITLESS && System.nanoTime() - lastGain > LONGEST.toNanos()) {
            throw new StopException(
                    "The copy of " + (left.isEmpty() ? "the schema" : left) + " has been tried " + fruitless
                            + " times. DDL or long transactions on the source keep getting in its way, or the source"
                            + " is behind the target's checkpoint.",
                    "Hold those back until the copy is done, or filter out the tables that they change.");
        }
        return false;
    }

    void restart() {
        fruitless = 0;
        lastGain = System.nanoTime();
    }
}
