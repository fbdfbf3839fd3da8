package dev.baton.applier.merge;

import dev.baton.applier.plan.statements.Clause;
import dev.baton.applier.schema.sql.Dialect;
import java.util.List;
import java.util.Map;

/**
 * One clause in the history of a table.
 *
 * @param number counts the table's changes
 * @param digest while it is running, that of the table's definition before
 */
record TableChange(int number, Clause clause, Timing timing, State state, String digest, Origin origin) {
    /** When it runs on the target. */
    enum Timing {
        /** With the first shard: the rows of the others suit the table afterwards too. */
        FIRST,
        /** With the last shard. */
        LAST,
        /** Likewise, and until then an insert that leaves the column out would get the wrong default. */
        LAST_DEFAULT,
        /** Likewise, and until then the rows of the shards that have made it cannot be read. */
        LAST_OPAQUE
    }

    enum State {
        PENDING,
        RUNNING,
        DONE
    }

    /**
     * The statement that first brought a change. Its changes run together where they can.
     *
     * @param statement the number of its first change
     * @param before the shard's columns before it
     */
    record Origin(
            int statement,
            String shard,
            String text,
            List<String> before,
            Dialect dialect,
            Map<String, String> settings) {}

    boolean isDone() {
        return state == State.DONE;
    }

    TableChange in(State next, String nextDigest) {
        return new TableChange(number, clause, timing, next, nextDigest, origin);
    }

    TableChange timed(Timing next) {
        return new TableChange(number, clause, next, state, digest, origin);
    }
}
