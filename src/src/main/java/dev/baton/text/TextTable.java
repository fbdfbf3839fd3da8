package dev.baton.text;

import dev.baton.applier.support.Printable;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;

/** Rows in aligned columns. Numbers stand to the right, and no cell can act on the terminal. */
public final class TextTable {
    private final List<List<String>> rows = new ArrayList<>();
    private final BitSet numeric = new BitSet();

    public TextTable(String... headings) {
        rows.add(List.of(headings));
    }

    public void add(Object... cells) {
        List<String> row = new ArrayList<>();
        for (Object cell : cells) {
            if (cell instanceof Number) {
                numeric.set(row.size());
            }
            row.add(Printable.of(cell.toString()));
        }
        rows.add(row);
    }

    public void print(PrintWriter out, String indent) {
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : rows) {
            Arrays.setAll(widths, i -> Math.max(widths[i], width(row.get(i))));
        }
        for (List<String> row : rows) {
            StringJoiner line = new StringJoiner("  ", indent, "");
            for (int i = 0; i < widths.length; i++) {
                String padding = " ".repeat(widths[i] - width(row.get(i)));
                line.add(numeric.get(i) ? padding + row.get(i) : row.get(i) + padding);
            }
            out.println(line.toString().stripTrailing());
        }
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length());
    }
}
