package dev.baton.verify;

import dev.baton.applier.target.TargetErrors;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What is known about one target table so far. */
final class TableFindings {
    private final TableName table;
    private final List<Report.Row> listed = new ArrayList<>();
    private final Map<Report.Kind, Long> counts = new EnumMap<>(Report.Kind.class);
    private long rows;
    private Report.Outcome outcome = Report.Outcome.EQUAL;
    private String note = "";

    TableFindings(TableName table) {
        this.table = table;
    }

    void addRows(long count) {
        rows += count;
    }

    void count(Report.Kind kind, long count) {
        counts.merge(kind, count, Long::sum);
    }

    void list(Report.Row row) {
        listed.add(row);
    }

    int listed() {
        return listed.size();
    }

    long differences() {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    void leaveUndecided(String why) {
        end(Report.Outcome.UNDECIDED, why);
    }

    void fail(Exception cause) {
        end(
                Report.Outcome.FAILED,
                cause instanceof SQLException e
                        ? "error " + e.getErrorCode() + ": " + TargetErrors.reason(e) + "."
                        : String.valueOf(cause.getMessage()).replace("\n  ", " "));
    }

    void end(Report.Outcome how, String why) {
        outcome = how;
        note = why;
    }

    /** Whether comparing it has been given up. */
    boolean hasEnded() {
        return outcome != Report.Outcome.EQUAL;
    }

    Report.Table report() {
        return new Report.Table(
                table,
                differences() > 0 ? Report.Outcome.DIFFERENT : outcome,
                rows,
                counts.getOrDefault(Report.Kind.MISSING, 0L),
                counts.getOrDefault(Report.Kind.EXTRA, 0L),
                counts.getOrDefault(Report.Kind.CHANGED, 0L),
                List.copyOf(listed),
                note);
    }
}
