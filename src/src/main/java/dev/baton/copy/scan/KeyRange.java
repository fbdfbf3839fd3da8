package dev.baton.copy.scan;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.baton.applier.binlog.Cells;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.text.CellText;
import dev.baton.applier.schema.types.TextCells;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The rows whose key is at least {@code from} and below {@code to}. A bound has an SQL literal for each of the key's
 * columns, or is empty if the range is open on that side. A literal ends in DESC if its column counts downwards.
 */
public record KeyRange(List<String> from, List<String> to) {

    static final String DESC = " DESC";

    private static final Pattern LITERAL =
            Pattern.compile("(-?\\d+(\\.\\d+)?|'[-\\d:. ]+'|_\\w+ X'\\p{XDigit}*')( DESC)?");

    public static final KeyRange ALL = new KeyRange(List.of(), List.of());

    /** A bound comes back from a table and goes into SQL, so only literals pass. */
    public KeyRange {
        from = List.copyOf(from);
        to = List.copyOf(to);
        if (!Stream.concat(from.stream(), to.stream()).allMatch(LITERAL.asMatchPredicate())) {
            throw new IllegalArgumentException("A key range holds something other than literals");
        }
    }

    public static KeyRange decode(String text) {
        String[] bounds = text.split(";", -1);
        return new KeyRange(literals(bounds[0]), literals(bounds[bounds.length - 1]));
    }

    private static List<String> literals(String bound) {
        return bound.isEmpty() ? List.of() : List.of(bound.split(",", -1));
    }

    public String encode() {
        return String.join(",", from) + ";" + String.join(",", to);
    }

    /** As SQL. The server uses no index for a comparison of rows, so it is spelt out. */
    public String condition(List<ColumnDefinition> key) {
        return compare(key, from, ">", ">=") + " AND " + compare(key, to, "<", "<");
    }

    /** As SQL, the keys above the one that the range starts with. */
    String beyondStart(List<ColumnDefinition> key) {
        return compare(key, from, ">", ">");
    }

    public static boolean descends(String part) {
        return part.endsWith(DESC);
    }

    /** The literal of a bound's part. */
    public static String valueOf(String part) {
        return descends(part) ? part.substring(0, part.length() - DESC.length()) : part;
    }

    private static String compare(List<ColumnDefinition> key, List<String> bound, String strictly, String atLast) {
        String condition = "TRUE";
        for (int i = bound.size() - 1; i >= 0; i--) {
            String name = Sql.name(key.get(i).name());
            String value = valueOf(bound.get(i));
            String operator = i == bound.size() - 1 ? atLast : strictly;
            if (descends(bound.get(i))) {
                operator = (operator.startsWith("<") ? ">" : "<") + operator.substring(1);
            }
            condition = i == bound.size() - 1
                    ? name + operator + value
                    : "(%1$s%2$s%3$s OR %1$s=%3$s AND %4$s)".formatted(name, operator, value, condition);
        }
        return condition;
    }

    /** As SQL, the rows whose key is one of these, each a list of literals. With no columns, it is all rows. */
    public static String among(List<ColumnDefinition> key, Collection<String> tuples) {
        return key.isEmpty() ? "TRUE" : "(" + names(key) + ") IN ((" + String.join("),(", tuples) + "))";
    }

    static String names(List<ColumnDefinition> key) {
        return key.stream().map(column -> Sql.name(column.name())).collect(Collectors.joining(","));
    }

    /** A row's key, as a bound. */
    public static List<String> literals(TableDefinition table, List<ColumnDefinition> key, Cells row) {
        return key.stream()
                .map(column -> literal(column, row, table.indexOf(column.name())))
                .toList();
    }

    /** The literal for a value in an image, in a column that {@link Chunker#isOrdered}. */
    public static String literal(ColumnDefinition column, Cells image, int index) {
        byte[] text;
        if (column.wire().type().isString()) {
            text = Arrays.copyOfRange(image.bytes(), image.contentStart(index), image.end(index));
            text = TextCells.isPadded(column)
                    ? Arrays.copyOf(text, column.wire().size())
                    : text;
        } else {
            text = new CellText(column).read(image, index).text().getBytes(US_ASCII);
        }
        return literal(column, text);
    }

    /** The literal for a value as the server prints it, in a column that {@link Chunker#isOrdered}. */
    static String literal(ColumnDefinition column, byte[] text) {
        return switch (column.wire().type()) {
            case CHAR, VARCHAR -> "_" + column.collation().charset() + " " + Sql.bytes(text);
            case DATE, TIME, DATETIME, TIMESTAMP -> "'" + new String(text, US_ASCII) + "'";
            default -> new String(text, US_ASCII);
        };
    }
}
