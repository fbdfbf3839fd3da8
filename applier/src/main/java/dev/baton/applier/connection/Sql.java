package dev.baton.applier.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.filters.TableName;
import java.util.HexFormat;

/** Writes names and values into SQL so that they stay names and values under any {@code sql_mode}. */
public final class Sql {
    private Sql() {}

    public static String name(String identifier) {
        return "`" + identifier.replace("`", "``") + "`";
    }

    public static String name(TableName table) {
        return name(table.database()) + "." + name(table.table());
    }

    public static String text(String value) {
        return "_utf8mb4 " + bytes(value.getBytes(UTF_8));
    }

    public static String bytes(byte[] value) {
        return "X'" + HexFormat.of().formatHex(value) + "'";
    }
}
