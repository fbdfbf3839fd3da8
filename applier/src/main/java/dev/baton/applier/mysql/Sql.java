package dev.baton.applier.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.filters.TableName;
import java.util.HexFormat;

/** Quotes names and values so that they stay names and values under any {@code sql_mode}, and reads quoted ones. */
public final class Sql {
    /** A regular expression for a string in either kind of quotes. */
    public static final String STRING = "(?s:'(?:[^'\\\\]++|''|\\\\.)*+'|\"(?:[^\"\\\\]++|\"\"|\\\\.)*+\")";

    private Sql() {}

    public static String name(String identifier) {
        return "`" + identifier.replace("`", "``") + "`";
    }

    public static String name(TableName table) {
        return name(table.database()) + "." + name(table.table());
    }

    /** Takes a name out of backticks, or out of the double quotes of ANSI_QUOTES. Any other stays as it is. */
    public static String unquoteName(String name) {
        String quote = name.isEmpty() ? "" : name.substring(0, 1);
        return name.length() >= 2 && (quote.equals("`") || quote.equals("\""))
                ? name.substring(1, name.length() - 1).replace(quote + quote, quote)
                : name;
    }

    /** Quotes a user@host as the server shows it. Only the user may hold an at sign. */
    public static String account(String shown) {
        int at = shown.lastIndexOf('@');
        return name(shown.substring(0, Math.max(0, at))) + "@" + name(shown.substring(at + 1));
    }

    /** Reads a {@link #STRING} as MySQL does, which leaves the backslash before a wildcard for LIKE. */
    public static String unquoteString(String string) {
        StringBuilder value = new StringBuilder();
        char quote = string.charAt(0);
        for (int i = 1; i < string.length() - 1; ) {
            char next = string.charAt(i++);
            if (next == '\\') {
                char escaped = string.charAt(i++);
                int known = "0bnrtZ".indexOf(escaped);
                value.append(escaped == '%' || escaped == '_' ? "\\" : "");
                value.append(known < 0 ? escaped : "\0\b\n\r\t\032".charAt(known));
            } else {
                value.append(next);
                i += next == quote && string.charAt(i) == quote ? 1 : 0;
            }
        }
        return value.toString();
    }

    public static String text(String value) {
        return "_utf8mb4 " + bytes(value.getBytes(UTF_8));
    }

    public static String bytes(byte[] value) {
        return "X'" + HexFormat.of().formatHex(value) + "'";
    }
}
