package dev.baton.applier.write.rows.sql;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.TargetSession;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.plan.rows.TargetTable;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.regex.Pattern;

/** Keeps values that a replica computes in a run's time zone from being computed in another. */
final class Zones {
    private static final String IS_UTC = """
            SELECT COUNT(*) = 2 FROM (SELECT TIMESTAMP'2020-01-01 00:00:00' AS t UNION SELECT TIMESTAMP'2020-07-01 00:00:00') AS seasons
            WHERE CONVERT_TZ(t, '+00:00', %s) = t""";
    private static final Pattern CLOCK = Pattern.compile("(?i)\\b(now|cur(date|time)|sysdate|\\w*unix\\w*)\\(");

    private final TargetSession session;
    private final IdentityHashMap<TableDefinition, String> harmlessZones = new IdentityHashMap<>();

    Zones(TargetSession session) {
        this.session = session;
    }

    /** As SQL. */
    static String of(RowRun run) {
        return Objects.requireNonNullElse(run.zone(), RowRun.TARGETS_ZONE);
    }

    /** Stops unless the table's own expressions give the same in UTC, in which its TIMESTAMP values are sent. */
    void requireSameInUtc(RowRun run) throws SQLException {
        TargetTable table = run.table();
        TableDefinition definition = table.definition();
        if (of(run).equals(harmlessZones.get(definition))) {
            return;
        }
        for (int i = 0; i < definition.columns().size(); i++) {
            ColumnDefinition column = definition.columns().get(i);
            boolean computed = column.isGenerated()
                    || (column.filling() == ColumnDefinition.Filling.EXPRESSION
                            && !table.fed().contains(i));
            if (computed && dependsOnZone(definition, column) && !isUtc(of(run))) {
                throw new StopException(
                        "Column " + column.name() + " of " + table.name() + " is computed in a local time zone,"
                                + " but plain SQL can send the table's TIMESTAMP values exactly only in UTC.",
                        TableSql.USE_ROWS_WRITER);
            }
        }
        harmlessZones.put(definition, of(run));
    }

    void clear() {
        harmlessZones.clear();
    }

    /** Whether the column's line in SHOW CREATE TABLE names the clock or a TIMESTAMP column. */
    private static boolean dependsOnZone(TableDefinition table, ColumnDefinition computed) {
        return table.fingerprint()
                .lines()
                .filter(line -> line.startsWith("  " + Sql.name(computed.name()) + " "))
                .anyMatch(line -> CLOCK.matcher(line).find()
                        || table.columns().stream()
                                .anyMatch(column -> column.wire().type() == ColumnType.TIMESTAMP
                                        && line.contains(Sql.name(column.name()))));
    }

    private boolean isUtc(String zone) throws SQLException {
        ResultSet answer = session.query(IS_UTC.formatted(zone));
        return answer.next() && answer.getBoolean(1);
    }
}
