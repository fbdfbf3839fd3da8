package dev.baton.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One connection. Statements go to the server as written, and values come back as the server prints them. */
public record Session(Connection connection) implements AutoCloseable {
    private static final int NO_SUCH_CONNECTION = 1094;

    public static String quoteName(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    public static String quoteText(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    public void execute(String... statements) {
        for (String sql : statements) {
            try (Statement statement = createStatement()) {
                statement.execute(sql);
            } catch (SQLException e) {
                throw new SqlFailure(sql, e);
            }
        }
    }

    /** Ends another connection, or only its query, if it is still there. */
    public void kill(String connectionOrQuery, String id) {
        try {
            execute("KILL " + connectionOrQuery + " " + id);
        } catch (SqlFailure failure) {
            if (failure.errorNumber() != NO_SUCH_CONNECTION) {
                throw failure;
            }
        }
    }

    /** Runs a text of several statements, in the syntax of {@link Script}. */
    public void run(String script) {
        Script.parse(script).runOn(this);
    }

    /** Each row by column label, in column order. SQL NULL reads as {@code NULL}. */
    public List<Map<String, String>> records(String query) {
        return query(query, result -> {
            Map<String, String> record = new LinkedHashMap<>();
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                record.put(result.getMetaData().getColumnLabel(i), text(result.getBytes(i)));
            }
            return record;
        });
    }

    /** SQL NULL reads as {@code NULL}. */
    public List<List<String>> rows(String query) {
        return rows(query, Session::text);
    }

    List<List<String>> rows(String query, Function<byte @Nullable [], String> format) {
        return query(query, result -> {
            List<String> row = new ArrayList<>();
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                row.add(format.apply(result.getBytes(i)));
            }
            return row;
        });
    }

    /** The first column of every row. */
    public List<String> column(String query) {
        return rows(query).stream().map(row -> row.get(0)).toList();
    }

    /** The whole result as one text, such as {@code 1, a; 2, NULL}. A single value is just that value. */
    public String value(String query) {
        return String.join(
                "; ", rows(query).stream().map(row -> String.join(", ", row)).toList());
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new SqlFailure("closing the connection", e);
        }
    }

    private interface RowReader<T> {
        T read(ResultSet result) throws SQLException;
    }

    private <T> List<T> query(String sql, RowReader<T> reader) {
        try (Statement statement = createStatement()) {
            statement.execute(sql);
            ResultSet result = statement.getResultSet();
            List<T> rows = new ArrayList<>();
            while (result.next()) {
                rows.add(reader.read(result));
            }
            return rows;
        } catch (SQLException e) {
            throw new SqlFailure(sql, e);
        }
    }

    private Statement createStatement() throws SQLException {
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        return statement;
    }

    private static String text(byte @Nullable [] bytes) {
        return bytes == null ? "NULL" : new String(bytes, UTF_8);
    }
}
