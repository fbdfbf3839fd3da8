package dev.baton.applier.write.rows.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.rows.TargetTable;

/** Writes single-row statements for a person to run on the target, behind {@link #PREAMBLE}. For one thread. */
public final class RepairSql {
    /** Makes a client's session read values as they are written here, and keeps a delete from cascading. */
    public static final String PREAMBLE = """
            SET character_set_client = binary, collation_connection = utf8mb4_bin, time_zone = '+00:00',
              sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES', foreign_key_checks = 0;""";

    private final TableSql table;

    public RepairSql(TargetTable target) {
        if (target.definition().hasTriggers()) {
            throw new StopException(
                    "No repair is printed, since SQL would fire the triggers of " + target.name() + ".",
                    "Drop them on the target for the time of the repair.");
        }
        table = new TableSql(target);
    }

    public String insert(Row row) {
        if (table.writable(column -> row.columns().contains(column.index())).isEmpty()) {
            return "INSERT INTO " + table.name() + " () VALUES ();";
        }
        return assign(new ByteSink().text("INSERT INTO " + table.name()), row, "");
    }

    /** The row holds its key. */
    public String update(Row row) {
        ByteSink out = new ByteSink();
        // The server does not write a row whose only change is between equal JSON values, such as 1 and 1.0.
        for (ColumnSql document : table.writable(
                column -> column.type() == ColumnType.JSON && row.columns().contains(column.index()))) {
            out.text("UPDATE %1$s SET %2$s=JSON_ARRAY(%2$s)%3$s;\n"
                    .formatted(table.name(), document.name(), where(row)));
        }
        return assign(out.text("UPDATE " + table.name()), row, where(row));
    }

    public String delete(Row row) {
        return "DELETE FROM " + table.name() + where(row) + ";";
    }

    private String assign(ByteSink out, Row row, String where) {
        Cells cells = table.loadAfter(row);
        String separator = " SET ";
        for (ColumnSql column : table.writable(candidate -> cells.has(candidate.index()))) {
            column.store(out.text(separator + column.name() + "="), cells);
            separator = ",";
        }
        return new String(out.toArray(), UTF_8) + where + ";";
    }

    private String where(Row row) {
        ByteSink out = new ByteSink().text(" WHERE ");
        table.lookup(out, table.loadBefore(row), table.definition().lookupKey(row.columns()));
        return new String(out.text(" LIMIT 1").toArray(), UTF_8);
    }
}
