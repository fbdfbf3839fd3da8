package dev.baton.copy.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.MemberReader;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.filters.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Corrects what SHOW CREATE prints inexactly. Texts here have one character for each byte.
 *
 * @param raw with binary results
 */
record ExactText(RawQuery raw) {
    /** A column's line, up to its default. */
    private static final Pattern DEFAULT = Pattern.compile(
            "\n  (`(?:[^`]++|``)++`) (float|(?:var)?(?:char|binary))\\b[^'\n]*? DEFAULT (" + Sql.STRING + ")");

    /** A column's line, up to its last member, and its default if that is a string. */
    private static final Pattern MEMBERS = Pattern.compile("\n  (`(?:[^`]++|``)++`) (?:enum|set)\\(((?:" + Sql.STRING
            + ",?)++)\\)(?:[^'\n]*? DEFAULT (" + Sql.STRING + "))?");

    /** Characters that stand for themselves in every character set, without ? and the backslash. */
    private static final Pattern PLAIN = Pattern.compile("[ ->A-Z_a-z]*");

    private static final Pattern NOT_ASCII = Pattern.compile("[^\\x00-\\x7F]+");

    private static final String COUNTER = " AUTO_INCREMENT";

    /** The server prints six digits of a FLOAT, and a string as utf8mb3, which does not tell every byte. */
    byte[] withDefaults(TableName table, byte[] sql) throws SQLException {
        Matcher column = DEFAULT.matcher(new String(sql, ISO_8859_1));
        ByteSink out = new ByteSink();
        int done = 0;
        while (column.find()) {
            boolean real = column.group(2).equals("float");
            if (real
                    ? !column.group(3).equals("'0'")
                    : !PLAIN.matcher(column.group(3)).matches()) {
                String name = nameIn(column);
                out.bytes(sql, done, column.start(3)).text(defaultOf(table, name, real));
                done = column.end(3);
            }
        }
        return out.bytes(sql, done, sql.length).toArray();
    }

    /** The server prints a member's characters beyond U+FFFF as question marks. */
    byte[] withMembers(TableDefinition table, byte[] sql) throws SQLException {
        Matcher column = MEMBERS.matcher(new String(sql, ISO_8859_1));
        ByteSink out = new ByteSink();
        int done = 0;
        while (column.find()) {
            int index = table.indexOf(Sql.unquoteName(nameIn(column)));
            ColumnDefinition known = index < 0 ? null : table.columns().get(index);
            if (known != null && !known.exactMembers().equals(known.members())) {
                out.bytes(sql, done, column.start(2))
                        .text(known.exactMembers().stream()
                                .map(member ->
                                        "'" + member.replace("\\", "\\\\").replace("'", "''") + "'")
                                .collect(Collectors.joining(",")));
                done = column.end(2);
                if (column.group(3) != null && column.group(3).contains("?")) {
                    out.bytes(sql, done, column.start(3)).text(defaultOf(table.name(), nameIn(column), false));
                    done = column.end(3);
                }
            }
        }
        return out.bytes(sql, done, sql.length).toArray();
    }

    /** The server prints a member that is not text in hexadecimal, but drops the leading zero of each byte. */
    byte[] withBinaryMembers(TableDefinition table, byte[] sql) throws SQLException {
        String text = new String(sql, ISO_8859_1);
        for (ColumnDefinition column : table.columns()) {
            if (column.members().stream().noneMatch(member -> member.startsWith("x'"))) {
                continue;
            }
            int at = typeOf(column, text);
            ResultSet members =
                    raw.run(MemberReader.query(table.name(), column, "label")).get(0);
            for (int i = 0; members.next(); i++) {
                String exact = "x'" + new String(members.getBytes(1), UTF_8).toLowerCase(Locale.ROOT) + "'";
                String shown = column.members().get(i);
                if (shown.equals(exact.replaceAll("0(\\w)|(\\w\\w)", "$1$2"))) {
                    at = text.indexOf(shown, at);
                    text = text.substring(0, at) + exact + text.substring(at + shown.length());
                    at += exact.length();
                }
            }
        }
        return text.getBytes(ISO_8859_1);
    }

    /** The server omits the word NULL, without which AUTO_INCREMENT means NOT NULL. */
    static byte[] withNullableCounter(TableDefinition table, byte[] sql) {
        StringBuilder text = new StringBuilder(new String(sql, ISO_8859_1));
        for (ColumnDefinition column : table.columns()) {
            if (column.nullable() && column.filling() == ColumnDefinition.Filling.AUTO_INCREMENT) {
                int at = text.indexOf(COUNTER, typeOf(column, text.toString()));
                if (at >= 0) {
                    text.insert(at + COUNTER.length(), " NULL");
                }
            }
        }
        return text.toString().getBytes(ISO_8859_1);
    }

    /** Where the column's line goes on behind its name, or the text's end if DDL has taken it meanwhile. */
    private static int typeOf(ColumnDefinition column, String text) {
        String start = "\n  " + new String(Sql.name(column.name()).getBytes(UTF_8), ISO_8859_1) + " ";
        int at = text.indexOf(start);
        return at < 0 ? text.length() : at + start.length();
    }

    private static String nameIn(Matcher column) {
        return new String(column.group(1).getBytes(ISO_8859_1), UTF_8);
    }

    /** DEFAULT() in a select list needs a row. In a constant condition it is worked out before any is read. */
    private String defaultOf(TableName table, String column, boolean real) throws SQLException {
        String literal = real ? "CONCAT('''', DEFAULT(%s) * 1e0, '''')" : "CONCAT('0x', HEX(DEFAULT(%s)))";
        ResultSet value = raw.run("SET @exact = NULL; SELECT 1 FROM " + Sql.name(table) + " WHERE LENGTH(@exact := "
                        + literal.formatted(column) + ") < 0; SELECT @exact")
                .get(2);
        byte[] text = value.next() ? value.getBytes(1) : null;
        if (text == null) {
            throw new SQLException(
                    "It does not show the default of " + column, "HY000", ErrorNumber.DEFINITION_CHANGED);
        }
        return new String(text, UTF_8);
    }

    /** The body of a stored program comes in its client's character set, but what stands before that in UTF-8. */
    byte[] inOneCharset(SourceObjects.Entry program, String charset, byte[] sql) throws SQLException {
        String text = new String(sql, ISO_8859_1);
        if (charset.startsWith("utf8")
                || charset.equals("binary")
                || !NOT_ASCII.matcher(text).find()) {
            return sql;
        }
        ByteSink out = new ByteSink();
        int done = 0;
        for (Matcher run = NOT_ASCII.matcher(header(program)); run.find(); ) {
            int at = text.indexOf(run.group(), done);
            if (at >= 0) {
                String utf8 = Sql.bytes(run.group().getBytes(ISO_8859_1));
                out.bytes(sql, done, at)
                        .bytes(value("SELECT CONVERT(_utf8mb4 " + utf8 + " USING " + Sql.name(charset) + ")"));
                done = at + run.group().length();
            }
        }
        return out.bytes(sql, done, sql.length).toArray();
    }

    /** The parts that the server prints in UTF-8, in their order. */
    private String header(SourceObjects.Entry program) throws SQLException {
        String query = switch (program.type()) {
            case TRIGGER -> "EVENT_OBJECT_TABLE) FROM information_schema.TRIGGERS";
            case EVENT -> "EVENT_COMMENT) FROM information_schema.EVENTS";
            default -> "DTD_IDENTIFIER, ROUTINE_COMMENT) FROM information_schema.ROUTINES";
        };
        boolean routine = query.endsWith("ROUTINES");
        String kind = routine ? "ROUTINE" : program.type().name();
        String sql = "SELECT CONCAT_WS(' ', DEFINER, %1$s_NAME, %2$s WHERE %1$s_SCHEMA = %3$s AND %1$s_NAME = %4$s"
                .formatted(
                        kind,
                        query,
                        Sql.text(program.name().database()),
                        Sql.text(program.name().table()));
        return new String(value(sql + (routine ? " AND ROUTINE_TYPE = '" + program.type() + "'" : "")), ISO_8859_1);
    }

    private byte[] value(String query) throws SQLException {
        ResultSet row = raw.run(query).get(0);
        return row.next() ? row.getBytes(1) : new byte[0];
    }
}
