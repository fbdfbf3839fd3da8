package dev.baton.applier.mysql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.sql.DataSource;

/** Runs small queries, such as those that read a server's dictionary. */
public final class Queries {
    /** Takes the rows of a result one by one. */
    @FunctionalInterface
    public interface RowHandler {
        void accept(ResultSet row) throws SQLException;
    }

    /** Makes a value of one row. */
    @FunctionalInterface
    public interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    private Queries() {}

    /** Runs the statements of {@code sql} in one round trip, and gives each one's rows to its handler. */
    public static void forEachRow(Connection connection, String sql, List<String> arguments, RowHandler... handlers)
            throws SQLException {
        // The driver could take a question mark in a quoted name for a parameter, so only SQL with arguments is
        // prepared.
        try (Statement statement =
                arguments.isEmpty() ? connection.createStatement() : connection.prepareStatement(sql)) {
            if (statement instanceof PreparedStatement prepared) {
                for (int i = 0; i < arguments.size(); i++) {
                    prepared.setString(i + 1, arguments.get(i));
                }
                prepared.execute();
            } else {
                statement.setEscapeProcessing(false);
                statement.execute(sql);
            }
            for (RowHandler handler : handlers) {
                ResultSet rows = statement.getResultSet();
                while (rows.next()) {
                    handler.accept(rows);
                }
                statement.getMoreResults();
            }
        }
    }

    /** Runs the statements one after another. */
    public static void execute(Connection connection, String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    /** By name. Those that the server lacks are missing. */
    public static Map<String, String> globalVariables(Connection connection, String... names) throws SQLException {
        Map<String, String> variables = new HashMap<>();
        String sql = "SHOW GLOBAL VARIABLES WHERE Variable_name IN (?" + ",?".repeat(names.length - 1) + ")";
        forEachRow(connection, sql, List.of(names), row -> variables.put(row.getString(1), row.getString(2)));
        return variables;
    }

    /** On a connection from the pool. */
    public static List<String> strings(DataSource pool, String sql, String... arguments) throws SQLException {
        return list(pool, sql, row -> row.getString(1), arguments);
    }

    /** On a connection from the pool. */
    public static <T> List<T> list(DataSource pool, String sql, RowMapper<T> mapper, String... arguments)
            throws SQLException {
        try (Connection connection = pool.getConnection()) {
            return list(connection, sql, mapper, arguments);
        }
    }

    /** The first column of each row. */
    public static List<String> strings(Connection connection, String sql, String... arguments) throws SQLException {
        return list(connection, sql, row -> row.getString(1), arguments);
    }

    /** The first column of the first row, which must exist. */
    public static String string(Connection connection, String sql, String... arguments) throws SQLException {
        return strings(connection, sql, arguments).get(0);
    }

    /** On a connection from the pool. */
    public static String string(DataSource pool, String sql, String... arguments) throws SQLException {
        return strings(pool, sql, arguments).get(0);
    }

    /** Whether the query has any row. */
    public static boolean exists(Connection connection, String sql, String... arguments) throws SQLException {
        return !strings(connection, sql, arguments).isEmpty();
    }

    /** A value for each row. */
    public static <T> List<T> list(Connection connection, String sql, RowMapper<T> mapper, String... arguments)
            throws SQLException {
        List<T> values = new ArrayList<>();
        forEachRow(connection, sql, List.of(arguments), row -> values.add(mapper.map(row)));
        return values;
    }

    /** Each row by its columns' labels, in their order, with empty text for NULL. */
    public static List<Map<String, String>> records(Connection connection, String sql) throws SQLException {
        return list(connection, sql, row -> {
            Map<String, String> values = new LinkedHashMap<>();
            for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                values.put(row.getMetaData().getColumnLabel(i), Objects.toString(row.getString(i), ""));
            }
            return values;
        });
    }
}
