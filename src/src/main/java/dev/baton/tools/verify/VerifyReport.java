package dev.baton.tools.verify;

import dev.baton.applier.schema.text.CellValue;
import dev.baton.applier.support.Printable;
import dev.baton.filters.TableName;
import dev.baton.text.Figures;
import java.io.PrintWriter;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** The result of a comparison. */
public record VerifyReport(boolean equal, List<Table> tables) {
    /** How the comparison of a table ended. */
    public enum Outcome {
        EQUAL,
        DIFFERENT,
        /** What differed could not be told from lag. */
        UNDECIDED,
        FAILED,
        /** The rules leave nothing to compare. */
        SKIPPED
    }

    /** How a row differs, as seen on the target. */
    public enum Kind {
        MISSING,
        EXTRA,
        CHANGED
    }

    /**
     * @param rows how many the sources gave
     * @param differences the first of them
     */
    public record Table(
            TableName table,
            Outcome outcome,
            long rows,
            long missing,
            long extra,
            long changed,
            List<Row> differences,
            String note) {}

    /**
     * @param key all compared columns if the table has no key
     * @param columns those that have changed
     */
    public record Row(Kind kind, Map<String, CellValue> key, List<String> columns) {}

    public void print(PrintWriter out) {
        for (Table table : tables) {
            String counts = table.outcome != Outcome.DIFFERENT
                    ? ""
                    : ": %s missing on the target, %s extra, %s changed"
                            .formatted(table.missing, table.extra, table.changed);
            out.println(Printable.of(table.table + ": " + Figures.counted(table.rows, "row") + ", "
                    + table.outcome.name().toLowerCase(Locale.ROOT) + counts));
            table.differences.forEach(row -> out.println("  " + Printable.of(describe(row))));
            if (!table.note.isEmpty()) {
                out.println("  " + Printable.of(table.note));
            }
        }
        Map<Outcome, Long> counts = new EnumMap<>(Outcome.class);
        tables.forEach(table -> counts.merge(table.outcome, 1L, Long::sum));
        StringJoiner summary = new StringJoiner(", ", Figures.counted(tables.size(), "table") + ": ", ".");
        counts.forEach(
                (outcome, count) -> summary.add(count + " " + outcome.name().toLowerCase(Locale.ROOT)));
        out.println(summary);
    }

    private static String describe(Row row) {
        StringJoiner key = new StringJoiner(", ");
        row.key.forEach((column, value) -> key.add(column + "=" + value));
        return "%-8s%s".formatted(row.kind.name().toLowerCase(Locale.ROOT), key)
                + (row.columns.isEmpty() ? "" : " (in " + String.join(", ", row.columns) + ")");
    }
}
