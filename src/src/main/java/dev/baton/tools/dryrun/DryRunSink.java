package dev.baton.tools.dryrun;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.MergeDryRun;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.plan.Sink;
import dev.baton.applier.plan.Step;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.MappedTable;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.plan.statements.StatementPlan;
import java.io.IOException;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sums up steps instead of carrying them out. */
final class DryRunSink implements Sink {
    private static final String WHOLE = "(whole transactions)";

    final DryRunSchema schema;

    private final ApplierOptions options;
    private final Target target;
    private final Sink observer;
    private final MergeDryRun shards;
    private final ChangeTotals total = new ChangeTotals();
    private final Map<ChangeOutcome, Long> transactions = new EnumMap<>(ChangeOutcome.class);
    private ChangeTotals open = new ChangeTotals();
    private Step.Treatment treatment = Step.Treatment.APPLY;
    private boolean prepares;
    private long alreadyApplied;

    DryRunSink(ApplierOptions options, Target target, DryRunSchema schema, Sink observer) {
        this.observer = observer;
        this.options = options;
        this.target = target;
        this.schema = schema;
        shards = new MergeDryRun(options, schema.filter(), target);
        Stream.of(ChangeOutcome.values()).forEach(outcome -> transactions.put(outcome, 0L));
    }

    @Override
    public void accept(Step step) throws SQLException, IOException {
        observer.accept(step);
        if (step instanceof Step.Begin begin) {
            open = new ChangeTotals();
            treatment = begin.treatment();
            prepares = false;
        } else if (step instanceof Step.Commit commit) {
            commit(commit);
        } else if (step instanceof Step.Rows rows) {
            count(rows.table(), rows.event(), rows.runs(), rows.leftOut());
        } else if (step instanceof Step.UnplannedRows rows) {
            unplanned(rows.table(), rows.event());
        } else if (step instanceof Step.RefusedTable refused) {
            // A mapped table is checked even if it gets no rows.
            MappedTable table = refused.table();
            schema.refuse(table, reasonOf(refused.stop()));
            open.addRows(ChangeOutcome.REFUSED, table, reasonOf(refused.stop()), RowKind.INSERT, 0, table.event());
        } else if (step instanceof Step.RefusedRows refused) {
            convertEach(refused.table(), refused.event());
        } else if (step instanceof Step.Statement statement) {
            statement(statement);
        } else if (step instanceof Step.LeftOutStatement left) {
            add(ChangeOutcome.FILTERED, left.query(), left.alone(), left.skip().reason());
        } else if (step instanceof Step.RefusedStatement refused) {
            add(ChangeOutcome.REFUSED, refused.query(), refused.alone(), reasonOf(refused.stop()));
        } else if (step instanceof Step.RefusedXaCommit refused) {
            add(ChangeOutcome.REFUSED, refused.query(), true, reasonOf(refused.stop()));
        } else if (step instanceof Step.XaPart part) {
            prepares = true;
            schema.store(part);
        } else if (step instanceof Step.XaEnd end) {
            schema.forgetXa(end.xid());
        }
    }

    private void commit(Step.Commit commit) {
        Event last = commit.end().lastEvent();
        if (treatment == Step.Treatment.DISCARD) {
            open.addStatement(ChangeOutcome.FILTERED, WHOLE, "baton skip has named them", last);
        } else if (commit.echo()) {
            open.addStatement(ChangeOutcome.FILTERED, WHOLE, "they were first made on " + target, last);
        }
        if (treatment == Step.Treatment.RECORD) {
            countAlreadyApplied();
        } else if (!prepares || open.outcome() == ChangeOutcome.REFUSED) {
            transactions.merge(open.outcome(), 1L, Long::sum);
            total.addAll(open);
        }
    }

    void countAlreadyApplied() {
        alreadyApplied++;
    }

    private void count(MappedTable table, RowsEvent rows, List<RowRun> runs, int leftOut) {
        for (RowRun run : runs) {
            open.addRows(
                    ChangeOutcome.APPLIED, table, "", run.kind(), run.changes().size(), rows.event());
        }
        if (leftOut > 0 || runs.isEmpty()) {
            String rule = table.converter() == null
                    ? "--replica-skip-errors covers its error"
                    : "a rule on rows, events or columns";
            String reason = table.verdict().applies() ? rule : table.verdict().reason();
            open.addRows(ChangeOutcome.FILTERED, table, reason, rows.kind(), leftOut, rows.event());
        }
    }

    private void unplanned(MappedTable table, RowsEvent rows) {
        String refusal = schema.refusalOf(table);
        open.addRows(
                refusal == null ? ChangeOutcome.UNCHECKED : ChangeOutcome.REFUSED,
                table,
                refusal == null ? "DDL before it defines the table" : refusal,
                rows.kind(),
                table.countRows(rows),
                rows.event());
    }

    /** Finds out which of an event's rows are refused. */
    private void convertEach(MappedTable table, RowsEvent rows) {
        List<Row> images = rows.images(TableMap.parse(table.event()).layout());
        for (int i = 0; i < images.size(); i += 2) {
            try {
                List<RowRun> runs = requireNonNull(table.converter())
                        .convert(rows.kind(), images.subList(i, i + 2), rows.flags(), 0, RowRun.TARGETS_ZONE);
                count(table, rows, runs, runs.isEmpty() ? 1 : 0);
            } catch (StopException e) {
                open.addRows(ChangeOutcome.REFUSED, table, reasonOf(e), rows.kind(), 1, rows.event());
            }
        }
    }

    private void statement(Step.Statement statement) {
        StatementPlan.Run plan = statement.plan();
        try {
            shards.check(plan);
        } catch (StopException e) {
            add(ChangeOutcome.REFUSED, statement.query(), statement.alone(), reasonOf(e));
            return;
        }
        boolean dml = plan.kind() == StatementPlan.Kind.DML;
        if (dml && !plan.changed().isEmpty()) {
            open.addStatement(
                    ChangeOutcome.APPLIED,
                    plan.changed().get(0).toString(),
                    "",
                    statement.query().event());
            return;
        }
        // Only the likes of TRUNCATE are repeatable and leave the definitions as they are.
        if (!dml && (!plan.repeatable() || plan.effectShowsInDefinitions())) {
            schema.redefine(plan.changed());
        }
        add(ChangeOutcome.APPLIED, statement.query(), !dml, "");
    }

    private void add(ChangeOutcome outcome, QueryEvent query, boolean isDdl, String reason) {
        open.addStatement(outcome, StatementSubjects.of(query, isDdl), reason, query.event());
    }

    /** A stop with a cause is the target's failure to answer, which says nothing about the log. */
    private static String reasonOf(StopException stop) {
        if (stop.getCause() instanceof SQLException) {
            throw stop;
        }
        return stop.getMessage();
    }

    DryRunResult result(@Nullable String checkpoint, @Nullable String error) {
        return new DryRunResult(
                options.channel(),
                checkpoint,
                alreadyApplied,
                transactions,
                schema.stillPrepared(),
                total.changes(),
                error);
    }
}
