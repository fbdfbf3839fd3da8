package dev.baton.applier.plan;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.TransactionStart;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.rows.MappedTable;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.plan.statements.ShardCopy;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.filters.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the {@link Planner} has decided about a part of the log. A {@link Sink} carries it out. */
public sealed interface Step {
    /** What becomes of a whole transaction. */
    enum Treatment {
        APPLY,
        /** The target has it under its own GTID, and the checkpoint does not say so yet. */
        RECORD,
        /** {@code baton skip} has named it. */
        DISCARD
    }

    /** @param preservedGtid under which the target is to log the transaction, or null for one of its own */
    record Begin(
            TransactionStart start,
            Event first,
            Treatment treatment,
            @Nullable Gtid preservedGtid) implements Step {}

    /** @param echo whether the transaction was first made on the target, and so has no steps */
    record Commit(TransactionEnd end, boolean echo) implements Step {}

    /** The source rolled the open transaction back. It still ends with a {@link Commit}. */
    record Rollback() implements Step {}

    /** The source never finished the open transaction, or sends it again. */
    record Abandon() implements Step {}

    /** From here on, changes were first made on the server with this UUID. */
    record Origin(String uuid) implements Step {}

    /**
     * One rows event.
     *
     * @param runs the changes for the target, in order
     * @param leftOut how many of its rows the filters and rules have left out
     */
    record Rows(MappedTable table, RowsEvent event, String zone, List<RowRun> runs, int leftOut) implements Step {}

    /** Rows that were not converted, because their table {@link MappedTable.Planning#isReady is not ready}. */
    record UnplannedRows(MappedTable table, RowsEvent event, String zone) implements Step {}

    /** A mapped table does not fit the target's. If the sink goes on, its rows come as {@link UnplannedRows}. */
    record RefusedTable(MappedTable table, StopException stop) implements Step {}

    /** At least one of the event's rows cannot be converted. */
    record RefusedRows(MappedTable table, RowsEvent event, StopException stop) implements Step {}

    /**
     * @param context the SETs that its INTVAR, RAND and USER_VAR events stand for
     * @param temporary the temporary tables that its thread had open before it
     * @param alone whether no BEGIN came before it, as for DDL
     * @param nonTransactional a table that it may write and that no rollback restores
     */
    record Statement(
            QueryEvent query,
            StatementPlan.Run plan,
            List<String> context,
            Set<TableName> temporary,
            boolean alone,
            @Nullable TableName nonTransactional)
            implements Step {
        public boolean usesTemporaryTables() {
            return !temporary.isEmpty() || !plan.temporaryCreated().isEmpty();
        }
    }

    record LeftOutStatement(QueryEvent query, StatementPlan.Skip skip, boolean alone) implements Step {}

    /** It can be neither run nor left out. If the sink goes on, the operator has made its change by hand. */
    record RefusedStatement(QueryEvent query, StopException stop, boolean alone) implements Step {}

    /** @param rollsBack whether it is ROLLBACK TO */
    record Savepoint(String name, boolean rollsBack) implements Step {
        public String sql() {
            return (rollsBack ? "ROLLBACK TO " : "SAVEPOINT ") + Sql.name(name);
        }
    }

    /** Some bytes of a prepared XA transaction, to be kept until {@link XaEnd}. Parts count from 0. */
    record XaPart(String xid, int number, byte[] bytes) implements Step {}

    /** What is stored of the transaction is read next, and its steps follow. */
    record XaCommit(String xid) implements Step {}

    /** It was stored under other rules. If the sink goes on, what those let through is applied. */
    record RefusedXaCommit(QueryEvent query, StopException stop) implements Step {}

    record XaEnd(String xid) implements Step {}

    /** @param copy what is now known of a shard's copy, or null if nothing is */
    record ShardCopyChange(TableName name, @Nullable ShardCopy copy) implements Step {}

    /** From this transaction on, the table follows the rules of those names too. There may be none. */
    record Inheritance(TableName table, Set<TableName> names) implements Step {}

    /** Rows of the schema history that must commit with the open transaction, with null for those to delete. */
    record Definitions(Map<TableName, @Nullable String> rows) implements Step {}

    /** The source has restarted, which dropped its temporary tables. It comes between transactions. */
    record SourceRestart() implements Step {}

    /** The source has gone on to another file. It comes between transactions. */
    record Rotate(Event event, String file, long offset) implements Step {}

    /**
     * The log has nothing more just now, and no transaction is open.
     *
     * @param ended whether it never will
     */
    record Idle(boolean ended) implements Step {}
}
