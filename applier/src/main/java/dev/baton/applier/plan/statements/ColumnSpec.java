package dev.baton.applier.plan.statements;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.schema.source.SourceTable;
import dev.baton.applier.schema.sql.ColumnSyntax;
import dev.baton.applier.schema.sql.Cursor;
import dev.baton.applier.schema.sql.Dialect;
import dev.baton.applier.schema.sql.Element;
import dev.baton.applier.schema.sql.SqlText;
import dev.baton.applier.schema.sql.Token;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/**
 * A column as a statement defines it. Words are in upper case, and what the statement leaves out is empty.
 *
 * @param arguments the lengths in brackets, or the members
 * @param filling its default, with ON UPDATE and the expression of a generated column
 */
public record ColumnSpec(
        String type,
        List<String> arguments,
        boolean unsigned,
        boolean nullable,
        String charset,
        String collation,
        String filling) {
    private static final List<String> INTEGERS = List.of("TINYINT", "SMALLINT", "MEDIUMINT", "INT", "BIGINT");
    private static final List<String> TEXTS = List.of("CHAR", "VARCHAR", "TINYTEXT", "TEXT", "MEDIUMTEXT", "LONGTEXT");
    private static final List<String> BLOBS =
            List.of("BINARY", "VARBINARY", "TINYBLOB", "BLOB", "MEDIUMBLOB", "LONGBLOB");
    private static final long[] LOB_BYTES = {(1L << 8) - 1, (1L << 16) - 1, (1L << 24) - 1, (1L << 32) - 1};
    private static final int FIRST_LOB = 2;
    private static final int WIDEST_CHARACTER = 4;
    private static final int DEFAULT_PRECISION = 10;
    private static final Set<String> NOW_SYNONYMS = Set.of("CURRENT_TIMESTAMP", "NOW", "LOCALTIME", "LOCALTIMESTAMP");
    private static final String DEFAULT_NOW = "DEFAULT NOW";
    private static final String EXPRESSION = "DEFAULT (";
    private static final String AUTO_INCREMENT = "AUTO_INCREMENT";

    /** The columns of a table by their names in lower case, each with its character set. */
    public static Map<String, ColumnSpec> allOf(String showCreateTable, int version) {
        SqlText text = new SqlText(showCreateTable.getBytes(UTF_8), Dialect.own(version));
        String charset = "";
        for (Cursor in = text.cursor(); !in.atEnd(); in.take()) {
            charset = in.accept("CHARSET", "=") ? in.current().key() : charset;
        }
        Map<String, ColumnSpec> columns = new HashMap<>();
        for (Element element : Element.of(text)) {
            if (element.isColumn()) {
                columns.put(element.columnName(), of(element).inTable(charset));
            }
        }
        columns.put("", new ColumnSpec("", List.of(), false, true, charset, "", ""));
        return columns;
    }

    /** Without its default. */
    static ColumnSpec of(SourceTable.Column column) {
        SqlText text = new SqlText(column.type().sqlType() + " COLLATE "
                + Sql.name(column.type().collation().name()) + (column.nullable() ? "" : " NOT NULL"));
        return of(new ColumnSyntax(text, text.cursor()), text);
    }

    static ColumnSpec of(Element element) {
        return of(element.column(), element.text());
    }

    private static ColumnSpec of(ColumnSyntax column, SqlText text) {
        String charset = column.charset().isEmpty() ? column.collation().replaceFirst("_.*", "") : column.charset();
        return new ColumnSpec(
                column.type().toUpperCase(Locale.ROOT),
                column.arguments(),
                column.unsigned(),
                column.nullable(true),
                charset.toUpperCase(Locale.ROOT),
                column.collation().toUpperCase(Locale.ROOT),
                filling(column, text));
    }

    private static String filling(ColumnSyntax column, SqlText text) {
        StringJoiner parts = new StringJoiner(" ");
        List<Token> value = column.defaultValue();
        if (!value.isEmpty() && !value.get(0).is("NULL")) {
            parts.add(value.get(0).in(NOW_SYNONYMS) ? DEFAULT_NOW : "DEFAULT " + unquoted(text.keyOf(value)));
        }
        if (!column.onUpdate().isEmpty()) {
            parts.add("UPDATE " + unquoted(text.keyOf(column.onUpdate())));
        }
        if (!column.expression().isEmpty()) {
            parts.add("AS " + unquoted(text.keyOf(column.expression())));
        }
        return (column.autoIncrement() ? parts.add(AUTO_INCREMENT) : parts).toString();
    }

    private static String unquoted(String text) {
        return text.replace("'", "").replace(" ", "");
    }

    /** With the table's character set, unless it names one. */
    public ColumnSpec inTable(String tableCharset) {
        boolean text = TEXTS.contains(type) || hasMembers();
        String own = charset.isEmpty() && text ? tableCharset : charset;
        return new ColumnSpec(type, arguments, unsigned, nullable, own, collation, filling);
    }

    /** Whether rows that are there when it is added get a value that depends on the moment, or on the row. */
    public boolean computesDefault() {
        return filling.contains(DEFAULT_NOW) || filling.contains(EXPRESSION);
    }

    public boolean counts() {
        return filling.contains(AUTO_INCREMENT);
    }

    /** Whether the bytes of a logged value can mean something else than they did under the old definition. */
    public boolean reinterprets(ColumnSpec old) {
        return unsigned != old.unsigned || !charset.equals(old.charset) || (hasMembers() && !holdsValuesOf(old));
    }

    /** Whether every row that suits the old definition suits this one, and ends up the same. */
    public boolean widens(ColumnSpec old) {
        return !reinterprets(old)
                && holdsValuesOf(old)
                && (nullable || !old.nullable)
                && collation.equals(old.collation)
                && filling.equals(old.filling);
    }

    /** Whether a strict ALTER from the old definition either fails or leaves each value as it is. */
    boolean neverAlters(ColumnSpec old) {
        boolean integers = INTEGERS.contains(type) && INTEGERS.contains(old.type);
        boolean sameType = new ColumnSpec(type, arguments, unsigned, true, charset, collation, filling).widens(old);
        // A NULL that goes into a TIMESTAMP becomes the present time.
        return integers || (sameType && !type.equals("TIMESTAMP"));
    }

    private boolean hasMembers() {
        return type.equals("ENUM") || type.equals("SET");
    }

    private boolean holdsValuesOf(ColumnSpec old) {
        if (INTEGERS.contains(type) && INTEGERS.contains(old.type)) {
            return INTEGERS.indexOf(type) >= INTEGERS.indexOf(old.type);
        }
        for (List<String> family : List.of(TEXTS, BLOBS)) {
            int rank = family.indexOf(type);
            int oldRank = family.indexOf(old.type);
            // A fixed length pads or strips its values.
            if (rank > 0 && oldRank >= 0) {
                int factor = rank >= FIRST_LOB && oldRank < FIRST_LOB ? WIDEST_CHARACTER : 1;
                return capacity(rank) >= factor * old.capacity(oldRank);
            }
        }
        if (!type.equals(old.type)) {
            return false;
        }
        return switch (type) {
            case "ENUM", "SET" -> Collections.indexOfSubList(arguments, old.arguments) == 0;
            case "DECIMAL" ->
                number(1, 0) >= old.number(1, 0)
                        && number(0, DEFAULT_PRECISION) - number(1, 0)
                                >= old.number(0, DEFAULT_PRECISION) - old.number(1, 0);
            case "CHAR", "BIT" -> number(0, 1) >= old.number(0, 1);
            case "TIME", "DATETIME", "TIMESTAMP" -> number(0, 0) >= old.number(0, 0);
            default -> arguments.equals(old.arguments);
        };
    }

    private long capacity(int rank) {
        return rank < FIRST_LOB ? number(0, 1) : number(0, LOB_BYTES[rank - FIRST_LOB]);
    }

    private long number(int index, long otherwise) {
        return index < arguments.size() && arguments.get(index).matches("\\d{1,18}")
                ? Long.parseLong(arguments.get(index))
                : otherwise;
    }
}
