package dev.baton.tools.explain;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventHeader;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.plan.rules.RowRules;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.plan.statements.NoTarget;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.plan.statements.StatementPlanner;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.support.Printable;
import dev.baton.filters.Filter;
import dev.baton.filters.TableName;
import dev.baton.filters.Verdict;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Whether a table's rows, or one statement, are replicated.
 *
 * @param subject the table or the statement
 * @param rule the one that decides, or why a statement stops the channel
 * @param target the tables that change on the target
 * @param sql what runs there, if it is not the statement as given
 */
public record FilterExplanation(
        String subject, Outcome verdict, String rule, List<TableName> target, List<String> sql) {
    /** What becomes of the subject. */
    public enum Outcome {
        APPLIED,
        FILTERED,
        REFUSED
    }

    public static FilterExplanation ofTable(TableFilter filter, TableName table) {
        Verdict verdict = filter.decide(table);
        TableName target = filter.destinationOf(table);
        String renamed = target.equals(table) ? "" : ", for its new name " + target;
        return new FilterExplanation(
                table.toString(),
                verdict.applies() ? Outcome.APPLIED : Outcome.FILTERED,
                verdict.reason() + (verdict.applies() ? limits(filter.rowAndColumnRules(), table) : renamed),
                verdict.applies() ? List.of(target) : List.of(),
                List.of());
    }

    private static String limits(RowAndColumnRules rowAndColumnRules, TableName table) {
        RowRules.OfTable rows = rowAndColumnRules.rowsOf(table);
        StringBuilder limits = new StringBuilder(rows.conditions().isEmpty() ? "" : "; --keep-rows tests each row");
        for (RowKind kind : rows.ignored()) {
            limits.append("; --ignore-events leaves out each ")
                    .append(kind.name().toLowerCase(Locale.ROOT));
        }
        rowAndColumnRules
                .describeColumnRules(table)
                .forEach(rule -> limits.append("; ").append(rule));
        return limits.toString();
    }

    /**
     * For a statement that is logged as text.
     *
     * @param database the session's default one, or empty
     */
    public static FilterExplanation ofStatement(TableFilter filter, Semantics semantics, String database, String sql) {
        FormatDescription format = new FormatDescription(NoTarget.INSTANCE.version(), 0, false, 0, false);
        Event event = new Event(new EventHeader(0, EventType.QUERY, 0, 0, 0).build(new byte[0], false), format, "", 0);
        QueryEvent query = new QueryEvent(event, 0, 0, new byte[0], database, sql.getBytes(UTF_8), null);
        StatementPlan plan;
        try {
            plan = new StatementPlanner(filter, semantics, NoTarget.INSTANCE)
                    .plan(query, format.version(), Set.of(), null);
        } catch (StopException e) {
            return new FilterExplanation(sql, Outcome.REFUSED, e.getMessage(), List.of(), List.of());
        }
        if (plan instanceof StatementPlan.Skip skip) {
            return new FilterExplanation(sql, Outcome.FILTERED, skip.reason(), List.of(), List.of());
        }
        StatementPlan.Run run = (StatementPlan.Run) plan;
        List<String> texts =
                run.sql().stream().map(text -> new String(text, UTF_8)).toList();
        return new FilterExplanation(
                sql,
                Outcome.APPLIED,
                reasonToRun(filter.rules(), semantics, database, run.changed()),
                run.changed(),
                texts.equals(List.of(sql)) ? List.of() : texts);
    }

    private static String reasonToRun(Filter rules, Semantics semantics, String database, List<TableName> changed) {
        if (changed.isEmpty()) {
            return "no rule excludes it";
        }
        String tested = semantics == Semantics.NATIVE
                ? rules.rewrite(database)
                : changed.get(0).database();
        Verdict verdict = rules.decide(tested, changed);
        return verdict.applies() ? verdict.reason() : "no rule excludes it";
    }

    public void print(PrintWriter out) {
        List<String> names = target.stream().map(TableName::toString).toList();
        String there = names.isEmpty() || names.equals(List.of(subject)) ? "" : " to " + String.join(", ", names);
        out.println(Printable.of(subject + " is "
                        + switch (verdict) {
                            case APPLIED -> "applied" + there;
                            case FILTERED -> "filtered out";
                            case REFUSED -> "refused";
                        })
                + ": " + Printable.lines(rule));
        sql.forEach(text -> out.println("  The target runs: " + Printable.of(text)));
    }
}
