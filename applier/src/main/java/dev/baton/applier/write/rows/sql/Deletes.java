package dev.baton.applier.write.rows.sql;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.plan.rows.RowChange;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.schema.UniqueKey;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Writes one run of deletes. */
final class Deletes {
    /** Keeps the range optimizer well within its default memory, beyond which it scans the table. */
    private static final int MAX_LISTED = 2000;

    /** The server tests each row that it finds against the alternatives one by one. */
    private static final int MAX_ALTERNATIVES = 50;

    private final Statements statements;
    private final TableSql table;
    private final RowRun run;
    private final @Nullable UniqueKey key;
    private final String head;

    Deletes(Statements statements, TableSql table, RowRun run) {
        this.statements = statements;
        this.table = table;
        this.run = run;
        key = table.definition().lookupKey(run.changes().get(0).before().columns());
        head = "DELETE FROM " + table.name() + " WHERE ";
    }

    void write() throws SQLException {
        boolean maySkip =
                statements.idempotent() && !table.definition().foreignKeys().isEmpty();
        if (key != null && run.distinct() && run.changes().size() > 1 && !maySkip) {
            deleteTogether(key);
            return;
        }
        for (RowChange change : run.changes()) {
            if (maySkip) {
                statements.alone(() -> delete(change));
            } else {
                delete(change);
            }
        }
    }

    private void delete(RowChange change) throws SQLException {
        ByteSink out = statements.begin().text(head);
        table.lookup(out, table.loadBefore(change.before()), key);
        out.text(" LIMIT 1");
        statements.end(1);
    }

    private void deleteTogether(UniqueKey by) throws SQLException {
        ColumnSql first = table.column(by.columns().get(0));
        ColumnType type = first.type();
        boolean listed = by.columns().size() == 1 && by.prefixes().isEmpty() && (type.isInteger() || type.isString());
        RowList rows = listed
                ? new RowList(statements, head + first.name() + " IN (", ",", ")", MAX_LISTED, 1)
                : new RowList(statements, head, " OR ", "", MAX_ALTERNATIVES, 1);
        for (RowChange change : run.changes()) {
            Cells before = table.loadBefore(change.before());
            if (listed) {
                first.sought(rows.beginRow(), before);
            } else {
                table.lookup(rows.beginRow(), before, by);
            }
            rows.endRow();
        }
        rows.finish();
    }
}
