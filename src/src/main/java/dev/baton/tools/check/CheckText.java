package dev.baton.tools.check;

import dev.baton.applier.support.Printable;
import dev.baton.channel.checks.Finding;
import dev.baton.text.Figures;
import dev.baton.text.TextTable;
import dev.baton.tools.explain.OutcomeText;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Prints a check for people. A table in which nothing differs takes one line. */
public final class CheckText {
    private CheckText() {}

    public static void print(CheckReport report, PrintWriter out) {
        out.println(Printable.of("Channel " + report.channel() + ": " + report.source() + " to " + report.target()));
        out.println("\nSettings and privileges" + (report.findings().isEmpty() ? ": ok" : ""));
        print(report.findings(), out);
        boolean apart = true;
        for (CheckReport.Table table : report.tables()) {
            boolean plain = table.findings().isEmpty() && isPlain(table);
            out.print(apart || !plain ? "\n" : "");
            print(table, plain, out);
            apart = !plain;
        }
        Map<Boolean, Long> counts = CheckReport.all(report.findings(), report.tables())
                .collect(Collectors.partitioningBy(Finding::fails, Collectors.counting()));
        out.println("\n" + Figures.counted(report.tables().size(), "table") + " checked"
                + (report.filteredTables() == 0 ? "" : ", " + report.filteredTables() + " filtered out") + ": "
                + Figures.counted(counts.getOrDefault(true, 0L), "problem") + ", "
                + Figures.counted(counts.getOrDefault(false, 0L), "warning") + ".");
        if (!report.replicaTypeConversions().isEmpty()) {
            out.println("The types need --replica-type-conversions=" + report.replicaTypeConversions() + ".");
        }
    }

    private static boolean isPlain(CheckReport.Table table) {
        return table.masks().isEmpty() && table.columns().stream().allMatch(CheckText::isPlain);
    }

    private static boolean isPlain(CheckReport.Column column) {
        return column.name().equals(column.targetName()) && column.sourceType().equals(column.targetType());
    }

    private static void print(CheckReport.Table table, boolean plain, PrintWriter out) {
        String title = table.source() + (table.target().equals(table.source()) ? "" : " -> " + table.target());
        boolean equal = !table.columns().isEmpty() && isPlain(table);
        out.println(Printable.of(title)
                + (plain ? ": ok," : equal ? ":" : "")
                + (equal ? " " + Figures.counted(table.columns().size(), "equal column") : "")
                + (table.created() ? " (the first copy creates it)" : ""));
        if (!equal && !table.columns().isEmpty()) {
            TextTable columns = new TextTable("Column", "Source", "Target", "Verdict", "Needs");
            for (CheckReport.Column column : table.columns()) {
                boolean renamed = column.targetName() != null && !column.name().equals(column.targetName());
                columns.add(
                        column.name() + (renamed ? " -> " + column.targetName() : ""),
                        OutcomeText.shortened(column.sourceType()),
                        OutcomeText.shortened(Objects.requireNonNullElse(column.targetType(), "-")),
                        table.masks()
                                .getOrDefault(
                                        column.name(),
                                        column.verdict() == null
                                                ? "left out"
                                                : column.verdict().name().toLowerCase(Locale.ROOT)),
                        column.needs() == null ? "" : column.needs());
            }
            columns.print(out, "  ");
        }
        print(table.findings(), out);
    }

    private static void print(List<Finding> findings, PrintWriter out) {
        for (Finding finding : findings) {
            out.println("  " + (finding.fails() ? "PROBLEM  " : "warning  ")
                    + (finding.error() == 0 ? "" : "error " + finding.error() + ": ")
                    + Printable.lines(finding.message()).replace("\n", "\n           "));
            out.println("           Fix: " + Printable.of(finding.fix()));
        }
    }
}
