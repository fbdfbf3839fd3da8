package dev.baton.applier.write.rows.sql;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.TargetSession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;

/** Checks from its warnings that a statement which ran without a strict {@code sql_mode} altered no value. */
final class StoreWarnings {
    /** Deprecated syntax, a statement unsafe for the target's own log, and an index that a comparison cannot use. */
    private static final Set<Integer> UNRELATED = Set.of(1287, 1592, 1739);

    private final TableSql table;
    private final int enumZeros;

    /** A set, since the server can warn twice about one value. */
    private final Set<String> alterations = new HashSet<>();

    private int shown;

    /** @param enumZeros how many ENUM error values the statement stores, each with a warning */
    StoreWarnings(TableSql table, int enumZeros) {
        this.table = table;
        this.enumZeros = enumZeros;
    }

    /** For right behind the statement. */
    void queueCheck(TargetSession session) throws SQLException {
        session.queue("SHOW WARNINGS", this::read);
        session.queue("SHOW COUNT(*) WARNINGS", count -> {
            // Each warning beyond the server's max_error_count may be of an altered value.
            if (alterations.size() + count.getInt(1) - shown > enumZeros) {
                throw new StopException(
                        "A row of " + table.name() + " has a value that plain SQL cannot store.",
                        TableSql.USE_ROWS_WRITER);
            }
        });
    }

    private void read(ResultSet warning) throws SQLException {
        shown++;
        String message = warning.getString("Message");
        if (!UNRELATED.contains(warning.getInt("Code"))
                && (!table.evaluatesExpressions()
                        || !table.writable(column -> isAbout(column, message)).isEmpty())) {
            alterations.add(message);
        }
    }

    /** A TIME that {@link JsonSql} cannot put into a document is the one such warning that names no column. */
    private static boolean isAbout(ColumnSql column, String message) {
        return message.contains("olumn '" + column.definition().name() + "'")
                || (column.type() == ColumnType.JSON && message.startsWith("Truncated incorrect time value"));
    }
}
