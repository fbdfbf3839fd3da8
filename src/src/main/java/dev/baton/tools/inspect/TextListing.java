package dev.baton.tools.inspect;

import dev.baton.applier.schema.text.CellValue;
import dev.baton.applier.support.Printable;
import dev.baton.text.Figures;
import dev.baton.text.TextTable;
import java.io.PrintWriter;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Lists for people. */
public final class TextListing implements Listing {
    private static final String MARGIN = " ".repeat(12);

    private final PrintWriter out;
    private String file = "";

    public TextListing(PrintWriter out) {
        this.out = out;
    }

    @Override
    public void event(ListedEvent entry) {
        if (!entry.file().equals(file)) {
            line((file.isEmpty() ? "" : "\n") + Printable.of(entry.file()));
            file = entry.file();
        }
        String offset = Long.toString(entry.offset());
        String type = (entry.compressed() ? "+ " : "") + entry.type();
        line((" ".repeat(Math.max(0, 10 - offset.length())) + offset + "  " + entry.time() + "  " + type
                        + " ".repeat(Math.max(2, 16 - type.length()))
                        + Printable.lines(entry.info().replace("\t", "    ")).replace("\n", "\n" + MARGIN + "| "))
                .stripTrailing());
    }

    @Override
    public void row(@Nullable Map<String, CellValue> before, @Nullable Map<String, CellValue> after) {
        if (before != null) {
            image(after == null ? "delete  " : "update  ", before);
        }
        if (after != null) {
            image(before == null ? "insert  " : "    to  ", after);
        }
    }

    private void image(String verb, Map<String, CellValue> image) {
        StringJoiner values = new StringJoiner(", ", MARGIN + verb, "");
        image.forEach((column, value) -> values.add(Printable.of(column) + "=" + value));
        line(values.toString());
    }

    /** Not println, which would flush each line. */
    private void line(String text) {
        out.print(text);
        out.print('\n');
    }

    @Override
    public void end(Summary summary, @Nullable String error) {
        if (summary.events() == 0) {
            return;
        }
        out.println((file.isEmpty() ? "" : "\n") + Figures.counted(summary.events(), "event") + ", "
                + (summary.transactions() == 0 ? "" : Figures.counted(summary.transactions(), "transaction") + ", ")
                + Figures.counted(summary.rows(), "row change") + ", " + Figures.counted(summary.bytes(), "byte")
                + (summary.firstTime() == null ? "" : ", from " + summary.firstTime() + " to " + summary.lastTime()));
        if (summary.unfinishedTransactions() > 0) {
            out.println("Not counted, as the log lacks the end: "
                    + Figures.counted(summary.unfinishedTransactions(), "transaction"));
        }
        if (!summary.busiestTables().isEmpty()) {
            out.println("\nBusiest tables (" + summary.busiestTables().size() + " of " + summary.tables() + ")");
            TextTable table = new TextTable("Table", "Inserts", "Updates", "Deletes", "Bytes");
            summary.busiestTables()
                    .forEach(each ->
                            table.add(each.table(), each.inserts(), each.updates(), each.deletes(), each.bytes()));
            table.print(out, "  ");
        }
        if (!summary.largestTransactions().isEmpty()) {
            out.println("\nLargest transactions");
            TextTable table = new TextTable("Bytes", "Rows", "Time", "Start", "GTID", "Tables");
            for (Summary.Transaction each : summary.largestTransactions()) {
                table.add(
                        each.bytes(),
                        each.rows(),
                        each.time(),
                        each.file().substring(each.file().lastIndexOf('/') + 1) + ":" + each.offset(),
                        Objects.requireNonNullElse(each.gtid(), "-"),
                        String.join(", ", each.tables()));
            }
            table.print(out, "  ");
        }
    }
}
