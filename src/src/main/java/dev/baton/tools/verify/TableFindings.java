package dev.baton.tools.verify;

import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What is known about one target table so far. */
final class TableFindings {
    private final TableName table;
    private final List<VerifyReport.Row> listed = new ArrayList<>();
    private final Map<VerifyReport.Kind, Long> counts = new EnumMap<>(VerifyReport.Kind.class);
    private long rows;
    private VerifyReport.Outcome outcome = VerifyReport.Outcome.EQUAL;
    private String note = "";

    TableFindings(TableName table) {
        this.table = table;
    }

    void addRows(long count) {
        rows += count;
    }

    void count(VerifyReport.Kind kind, long count) {
        counts.merge(kind, count, Long::sum);
    }

    void list(VerifyReport.Row row) {
        listed.add(row);
    }

    int listed() {
        return listed.size();
    }

    long differences() {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    void leaveUndecided(String why) {
        end(VerifyReport.Outcome.UNDECIDED, why);
    }

    void fail(Exception cause) {
        end(
                VerifyReport.Outcome.FAILED,
                cause instanceof SQLException e
                        ? "error " + e.getErrorCode() + ": " + TargetErrors.reason(e) + "."
                        : String.valueOf(cause.getMessage()).replace("\n  ", " "));
    }

    void end(VerifyReport.Outcome how, String why) {
        outcome = how;
        note = why;
    }

    /** Whether comparing it has been given up. */
    boolean hasEnded() {
        return outcome != VerifyReport.Outcome.EQUAL;
    }

    VerifyReport.Table report() {
        return new VerifyReport.Table(
                table,
                differences() > 0 ? VerifyReport.Outcome.DIFFERENT : outcome,
                rows,
                counts.getOrDefault(VerifyReport.Kind.MISSING, 0L),
                counts.getOrDefault(VerifyReport.Kind.EXTRA, 0L),
                counts.getOrDefault(VerifyReport.Kind.CHANGED, 0L),
                List.copyOf(listed),
                note);
    }
}
