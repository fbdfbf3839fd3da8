package dev.baton.applier.write.batch;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.plan.Step;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.plan.statements.StatementPlan;
import java.util.List;

/** Something to do on the target, inside a transaction. */
public sealed interface Write {
    /** What the objects of a step, or of one of its rows, take beyond their bytes. */
    int OVERHEAD = 200;

    /** About the memory that it keeps alive, in bytes. */
    default long weight() {
        return OVERHEAD;
    }

    /** Row changes. */
    record Rows(RowRun run) implements Write {
        @Override
        public long weight() {
            long weight = OVERHEAD;
            for (int i = 0; i < run.changes().size(); i++) {
                weight += OVERHEAD + run.changes().get(i).length();
            }
            return weight;
        }
    }

    /**
     * One of the source's statements.
     *
     * @param context the SETs that its INTVAR, RAND and USER_VAR events stand for
     * @param usesTemporaryTables whether its thread has or gets temporary tables
     */
    record Replay(QueryEvent query, StatementPlan.Run plan, List<String> context, boolean usesTemporaryTables)
            implements Write {

        @Override
        public long weight() {
            // The event, the logged text and the planned one; then the settings.
            return 3L * query.event().bytes().length
                    + 10 * OVERHEAD
                    + context.stream().mapToLong(String::length).sum();
        }

        public static Replay of(Step.Statement statement) {
            return new Replay(
                    statement.query(), statement.plan(), statement.context(), statement.usesTemporaryTables());
        }

        public Replay with(StatementPlan.Run other) {
            return new Replay(query, other, context, usesTemporaryTables);
        }

        /** The thread id under which it runs on a connection with this id. */
        public long threadOn(long connection) {
            boolean readsOwnId =
                    plan.kind() == StatementPlan.Kind.DML && query.event().hasFlag(Event.FLAG_THREAD_SPECIFIC);
            return usesTemporaryTables || readsOwnId ? query.threadId() : connection;
        }
    }

    /** Matters only to a transaction that later rolls back to it, and such a one never shares a batch. */
    record Savepoint(String name) implements Write {}

    /** A query that fails if the steps before it must not commit. A batch runs it once, behind all its other steps. */
    record Check(String sql) implements Write {}

    /** A statement that baton wrote. */
    record Own(String sql) implements Write {
        @Override
        public long weight() {
            return OVERHEAD + (long) sql.length();
        }
    }
}
