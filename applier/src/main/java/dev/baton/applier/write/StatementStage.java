package dev.baton.applier.write;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.Sink;
import dev.baton.applier.plan.Step;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.support.Printable;
import dev.baton.filters.TableName;
import java.io.IOException;
import java.sql.SQLException;
import java.util.function.IntPredicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deals with what can go wrong with a statement, whichever later stage runs it: a refusal, a lost temporary table, and
 * an error that may be skipped.
 */
public final class StatementStage implements Sink {
    private static final Logger LOG = LoggerFactory.getLogger(StatementStage.class);

    private final IntPredicate skipErrors;
    private final TemporaryTables temporaryTables;
    private final Committer committer;
    private final InDoubtAnswer answer;
    private final Sink next;

    public StatementStage(
            IntPredicate skipErrors,
            TemporaryTables temporaryTables,
            Committer committer,
            InDoubtAnswer answer,
            Sink next) {
        this.skipErrors = skipErrors;
        this.temporaryTables = temporaryTables;
        this.committer = committer;
        this.answer = answer;
        this.next = next;
    }

    @Override
    public void accept(Step step) throws SQLException, IOException {
        if (step instanceof Step.Statement statement) {
            temporaryTables.update(statement, !needsLostTable(statement) && run(statement));
        } else if (step instanceof Step.RefusedStatement refused) {
            answer.leaveOut(refused.query(), refused.stop());
        } else if (step instanceof Step.RefusedXaCommit refused) {
            answer.requireApplied(refused.stop());
        } else if (!(step instanceof Step.LeftOutStatement left)) {
            next.accept(step);
        } else if (left.skip().noteworthy()) {
            LOG.info(
                    "Left out the statement at {}: {}",
                    left.query().event().location(),
                    Printable.of(left.skip().reason()));
        }
    }

    /** Stops, or returns true if the operator has said to pass over what needs temporary tables that are gone. */
    private boolean needsLostTable(Step.Statement statement) {
        StatementPlan.Run plan = statement.plan();
        TableName lost = temporaryTables.lostBy(statement);
        if (lost == null || !statement.query().event().hasFlag(Event.FLAG_THREAD_SPECIFIC)) {
            return false;
        }
        boolean onlyDrops = plan.kind() == StatementPlan.Kind.TEMPORARY
                && plan.temporaryCreated().isEmpty()
                && plan.temporaryDropped().contains(lost);
        return onlyDrops
                || answer.ask(() -> new StopException(
                        "This statement may need the temporary table " + lost + ", which the target lost when baton's"
                                + " connection ended.",
                        "Make its changes by hand and go on with --in-doubt=applied, or run it regardless with"
                                + " --in-doubt=retry. A source with binlog_format=ROW logs no temporary tables."));
    }

    /** Returns false if an error was skipped. */
    private boolean run(Step.Statement statement) throws IOException {
        StatementPlan.Run plan = statement.plan();
        try {
            committer.useTimestampDefaults(plan.settings().get(StatementPlan.TIMESTAMP_DEFAULTS));
            next.accept(statement);
            for (String omission : plan.tableEffects().omissions()) {
                LOG.info(
                        "Left out of the statement at {}: {}",
                        statement.query().event().location(),
                        Printable.of(omission));
            }
            return true;
        } catch (SQLException e) {
            String action = plan.changed().isEmpty()
                    ? "A statement"
                    : "A statement that changes " + plan.changed().get(0);
            if (TargetErrors.isTransient(e) || !skipErrors.test(e.getErrorCode())) {
                throw TargetErrors.stop(action, e);
            }
            LOG.warn("Skipped error {}: {} failed: {}", e.getErrorCode(), action, TargetErrors.reason(e));
            return false;
        }
    }
}
