package dev.baton.applier.write.connection;

import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.TargetSession;
import dev.baton.filters.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** baton has to run LOAD DATA with LOCAL, which only warns about a row at which a native replica would stop. */
final class LoadWarnings {
    /** The highest {@code max_error_count}. */
    static final String MOST_KEPT = "65535";

    /** A duplicate, a missing parent, a missing partition, a failed CHECK. */
    private static final Set<Integer> ROW_SKIPPED =
            Set.of(ErrorNumber.DUPLICATE_KEY, 1216, ErrorNumber.NO_PARENT_ROW, 1526, 3819);

    /** NULL for NOT NULL; too few or too many fields; out of range, cut or invalid. */
    private static final Set<Integer> VALUE_ALTERED = Set.of(1048, 1261, 1262, 1263, 1264, 1265, 1292, 1366, 1406);

    private LoadWarnings() {}

    /** To be called right after a load that had neither IGNORE nor REPLACE on the source. */
    static void refuseLosses(TargetSession session, List<TableName> tables) throws SQLException {
        List<? extends ResultSet> results = session.queryAll("SHOW WARNINGS; SHOW COUNT(*) WARNINGS");
        ResultSet warnings = results.get(0);
        long unseen = results.get(1).next() ? results.get(1).getLong(1) : 0;
        boolean strict = unseen > 0 && !tables.isEmpty() && isStrict(session, tables.get(0));
        for (; warnings.next(); unseen--) {
            int number = warnings.getInt(2);
            if (ROW_SKIPPED.contains(number)
                    || (strict && VALUE_ALTERED.contains(number) && !"Note".equals(warnings.getString(1)))) {
                throw new SQLException(warnings.getString(3), "23000", number);
            }
        }
        if (unseen > 0) {
            throw new StopException(
                    "LOAD DATA gave more warnings than the target keeps, so it may have skipped rows.",
                    "Raise max_error_count on the target, up to " + MOST_KEPT
                            + ". Or load the rows there by hand, then skip this transaction.");
        }
    }

    private static boolean isStrict(TargetSession session, TableName table) throws SQLException {
        String sql = """
                SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = %s AND TABLE_NAME = %s
                  AND (FIND_IN_SET('STRICT_ALL_TABLES', @@sql_mode)
                    OR (FIND_IN_SET('STRICT_TRANS_TABLES', @@sql_mode) AND ENGINE = 'InnoDB'))""";
        return session.query(sql.formatted(Sql.text(table.database()), Sql.text(table.table())))
                .next();
    }
}
