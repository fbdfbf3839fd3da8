package dev.baton.applier.preview;

import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.Forecast;
import dev.baton.applier.statement.StatementContext;
import dev.baton.applier.statement.StatementPlan;
import dev.baton.applier.statement.StatementPlanner;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Plans statements as the applier does, and tallies the result instead of running it. */
final class StatementPreview {
    private static final int LONGEST_SUBJECT = 60;

    /** What follows could be a password or its hash. */
    private static final Pattern SECRET = Pattern.compile("(?is)\\b(IDENTIFIED|PASSWORD)\\b.*");

    private final StatementPlanner planner;
    private final Forecast shards;
    private final RowsPreview rows;

    StatementPreview(StatementPlanner planner, Forecast shards, RowsPreview rows) {
        this.shards = shards;
        this.planner = planner;
        this.rows = rows;
    }

    /** @param alone whether no BEGIN came before it, as for DDL */
    void statement(QueryEvent query, int version, boolean alone, Tally tally) {
        StatementPlan plan;
        try {
            plan = planner.plan(query, version, Set.of(), "unread");
            if (plan instanceof StatementPlan.Run run) {
                shards.check(run);
            }
        } catch (StopException e) {
            tally.addStatement(Fate.REFUSED, subject(query, alone), RowsPreview.verdictOf(e), query.event());
            return;
        }
        if (plan instanceof StatementPlan.Skip skip) {
            tally.addStatement(Fate.FILTERED, subject(query, alone), skip.reason(), query.event());
        } else if (plan instanceof StatementPlan.Run run && run.kind() == StatementPlan.Kind.DML) {
            String subject = run.changed().isEmpty()
                    ? subject(query, false)
                    : run.changed().get(0).toString();
            tally.addStatement(Fate.APPLIED, subject, "", query.event());
        } else if (plan instanceof StatementPlan.Run run) {
            // Only the likes of TRUNCATE are both.
            boolean keepsDefinitions = run.repeatable() && !run.effectShowsInDefinitions();
            rows.redefine(keepsDefinitions ? List.of() : run.changed());
            tally.addStatement(Fate.APPLIED, subject(query, true), "", query.event());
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
