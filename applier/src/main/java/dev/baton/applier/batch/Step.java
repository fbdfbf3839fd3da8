package dev.baton.applier.batch;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.plan.RowRun;
import dev.baton.applier.statement.StatementPlan;
import java.util.List;

/** Something to do on the target, inside a transaction. */
public sealed interface Step {
    /** Row changes. */
    record Rows(RowRun run) implements Step {}

    /**
     * One of the source's statements.
     *
     * @param context the SETs that its INTVAR, RAND and USER_VAR events stand for
     * @param usesTemporaryTables whether its thread has or gets temporary tables
     */
    record Replay(QueryEvent query, StatementPlan.Run plan, List<String> context, boolean usesTemporaryTables)
            implements Step {

        /** The thread id under which it runs on a connection with this id. */
        public long threadOn(long connection) {
            boolean readsOwnId =
                    plan.kind() == StatementPlan.Kind.DML && query.event().hasFlag(Event.FLAG_THREAD_SPECIFIC);
            return usesTemporaryTables || readsOwnId ? query.threadId() : connection;
        }
    }

    /** Matters only to a transaction that later rolls back to it, and such a one never shares a batch. */
    record Savepoint(String name) implements Step {}

    /** A statement that baton wrote. */
    record Own(String sql) implements Step {}
}
