package dev.baton.applier.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.mysql.Sql;
import dev.baton.filters.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** How names and lists stand in this package's tables. */
final class StoredNames {
    /** The one character that no name can hold. */
    private static final String SEPARATOR = "\0";

    private StoredNames() {}

    /** The condition for the rows about a table of the target. */
    static String of(TableName target) {
        return "target_database = " + Sql.text(target.database()) + " AND target_table = " + Sql.text(target.table());
    }

    static String values(String... values) {
        return "(" + String.join(", ", values) + ")";
    }

    static String sql(TableName name) {
        return Sql.text(name.database()) + ", " + Sql.text(name.table());
    }

    static String sql(List<String> names) {
        return Sql.text(String.join(SEPARATOR, names));
    }

    static String text(ResultSet row, String column) throws SQLException {
        return new String(row.getBytes(column), UTF_8);
    }

    static TableName name(ResultSet row, String side) throws SQLException {
        return new TableName(text(row, side + "_database"), text(row, side + "_table"));
    }

    static List<String> names(ResultSet row, String column) throws SQLException {
        String text = text(row, column);
        return text.isEmpty() ? List.of() : List.of(text.split(SEPARATOR, -1));
    }
}
