package dev.baton.tools.dryrun;

import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.MergeDryRun;
import dev.baton.applier.plan.statements.StatementContext;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.plan.statements.StatementPlanner;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Plans statements as the applier does, and tallies the result instead of running it. */
final class StatementPreview {
    private static final int LONGEST_SUBJECT = 60;

    /** What follows could be a password or its hash. */
    private static final Pattern SECRET = Pattern.compile("(?is)\\b(IDENTIFIED|PASSWORD)\\b.*");

    private final StatementPlanner planner;
    private final MergeDryRun shards;
    private final RowsPreview rows;

    StatementPreview(StatementPlanner planner, MergeDryRun shards, RowsPreview rows) {
        this.shards = shards;
        this.planner = planner;
        this.rows = rows;
    }

    /** @param alone whether no BEGIN came before it, as for DDL */
    void statement(QueryEvent query, int version, boolean alone, ChangeTotals tally) {
        StatementPlan plan;
        try {
            plan = planner.plan(query, version, Set.of(), "unread");
            if (plan instanceof StatementPlan.Run run) {
                shards.check(run);
            }
        } catch (StopException e) {
            tally.addStatement(ChangeOutcome.REFUSED, subject(query, alone), RowsPreview.verdictOf(e), query.event());
            return;
        }
        if (plan instanceof StatementPlan.Skip skip) {
            tally.addStatement(ChangeOutcome.FILTERED, subject(query, alone), skip.reason(), query.event());
        } else if (plan instanceof StatementPlan.Run run && run.kind() == StatementPlan.Kind.DML) {
            String subject = run.changed().isEmpty()
                    ? subject(query, false)
                    : run.changed().get(0).toString();
            tally.addStatement(ChangeOutcome.APPLIED, subject, "", query.event());
        } else if (plan instanceof StatementPlan.Run run) {
            // Only the likes of TRUNCATE are both.
            boolean keepsDefinitions = run.repeatable() && !run.effectShowsInDefinitions();
            rows.redefine(keepsDefinitions ? List.of() : run.changed());
            tally.addStatement(ChangeOutcome.APPLIED, subject(query, true), "", query.event());
        }
    }

    /** The start of DDL. DML holds values, and is too much to list, so it goes by its first word. */
    private static String subject(QueryEvent query, boolean isDdl) {
        String text = StatementContext.text(query).strip();
        text = text.substring(0, Math.min(text.length(), 10 * LONGEST_SUBJECT));
        text = SECRET.matcher(text).replaceFirst("$1 …").replaceAll("\\s+", " ");
        if (!isDdl) {
            return text.replaceFirst("^(?:/\\*.*?\\*/ ?)*+(\\w*).*", "$1 …");
        }
        return text.codePointCount(0, text.length()) <= LONGEST_SUBJECT
                ? text
                : text.substring(0, text.offsetByCodePoints(0, LONGEST_SUBJECT - 1)) + "…";
    }
}
