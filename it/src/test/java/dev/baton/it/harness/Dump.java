package dev.baton.it.harness;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * All that users' databases hold, exact to the byte. It leaves out baton's own schema, and the next AUTO_INCREMENT
 * value, which differs between a source and its native replica too.
 *
 * @param sections lines under a title such as {@code table shop.orders} or {@code rows shop.orders}. Rows are sorted, so
 *     they compare as a multiset.
 */
public record Dump(String series, SortedMap<String, List<String>> sections) {
    static final String ROWS = "rows ";

    private static final int LINES_SHOWN = 8;

    /** What follows the type of a JSON document. */
    private static final String INNER_TYPES = "(?<=/'[A-Z ]{4,16});[A-Z ,;]*(?=')";

    /** The rows without the definitions. */
    public Dump rowsOnly() {
        SortedMap<String, List<String>> rows = new TreeMap<>(sections);
        rows.keySet().removeIf(title -> !title.startsWith(ROWS));
        return new Dump(series, rows);
    }

    /** Other series print definitions differently, and 5.7 cannot list the types inside a JSON document. */
    private Dump comparableTo(Dump other) {
        if (series.equals(other.series)) {
            return this;
        }
        Dump rows = rowsOnly();
        if (other.series.equals("5.7")) {
            rows.sections.replaceAll((title, lines) ->
                    lines.stream().map(line -> line.replaceAll(INNER_TYPES, "")).toList());
        }
        return rows;
    }

    /** Fails the test with a list of the differences, if there are any. */
    public void assertEqualTo(Dump expected) {
        assertEqualTo(expected, "The dumps differ");
    }

    public void assertEqualTo(Dump expected, String complaint) {
        String differences = comparableTo(expected).differencesFrom(expected.comparableTo(this));
        if (!differences.isEmpty()) {
            throw new AssertionError(complaint + " (- expected, + found):\n" + differences);
        }
    }

    String differencesFrom(Dump expected) {
        TreeSet<String> titles = new TreeSet<>(sections.keySet());
        titles.addAll(expected.sections.keySet());
        StringBuilder report = new StringBuilder();
        for (String title : titles) {
            List<String> wanted = expected.sections.get(title);
            List<String> found = sections.get(title);
            if (wanted == null || found == null) {
                report.append(found == null ? "- " : "+ ").append(title).append('\n');
            } else if (!wanted.equals(found)) {
                List<String> missing = minus(wanted, found);
                List<String> extra = minus(found, wanted);
                boolean onlyOrderDiffers = missing.isEmpty() && extra.isEmpty();
                report.append(title).append('\n');
                show(report, "  - ", onlyOrderDiffers ? wanted : missing);
                show(report, "  + ", onlyOrderDiffers ? found : extra);
            }
        }
        return report.toString();
    }

    private static List<String> minus(List<String> lines, List<String> others) {
        Map<String, Integer> unmatched = new HashMap<>();
        others.forEach(line -> unmatched.merge(line, 1, Integer::sum));
        List<String> left = new ArrayList<>();
        for (String line : lines) {
            if (unmatched.merge(line, -1, Integer::sum) < 0) {
                left.add(line);
            }
        }
        return left;
    }

    private static void show(StringBuilder report, String prefix, List<String> lines) {
        lines.stream()
                .limit(LINES_SHOWN)
                .forEach(line -> report.append(prefix).append(line).append('\n'));
        if (lines.size() > LINES_SHOWN) {
            report.append(prefix)
                    .append("and ")
                    .append(lines.size() - LINES_SHOWN)
                    .append(" more\n");
        }
    }
}
