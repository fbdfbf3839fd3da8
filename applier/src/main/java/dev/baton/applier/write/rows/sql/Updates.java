package dev.baton.applier.write.rows.sql;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.plan.rows.RowChange;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.schema.UniqueKey;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one run of updates. */
final class Updates {
    private final Statements statements;
    private final TableSql table;
    private final RowRun run;
    private final ColumnSet image;
    private final @Nullable UniqueKey key;
    private final List<ColumnSql> assigned;

    /** Columns that are assigned to themselves: those with ON UPDATE, or any one so that there is an assignment. */
    private final List<ColumnSql> kept;

    Updates(Statements statements, TableSql table, RowRun run) {
        this.statements = statements;
        this.table = table;
        this.run = run;
        RowChange first = run.changes().get(0);
        image = first.after().columns();
        key = table.definition().lookupKey(first.before().columns());
        assigned = table.writable(column -> image.contains(column.index()));
        kept = table.writable(column ->
                assigned.isEmpty() || (column.definition().updatesToNow() && !image.contains(column.index())));
    }

    void write() throws SQLException {
        if (image.isEmpty()) {
            return;
        }
        for (RowChange change : mayOverwrite() ? overwrite() : run.changes()) {
            Cells before = table.loadBefore(change.before());
            Cells after = table.loadAfter(change.after());
            boolean maySkip = statements.idempotent()
                    && !(table.definition().foreignKeys().isEmpty() && table.keepsOnlyKey(key, before, after));
            if (maySkip || !change.after().jsonDiffs().isEmpty()) {
                statements.alone(() -> update(before, after));
            } else {
                update(before, after);
            }
        }
    }

    /** An overwrite inserts a missing row. Its count shows that, but the row must then be rolled back. */
    private boolean mayOverwrite() {
        return run.distinct()
                && run.changes().size() > 1
                && !statements.idempotent()
                && key != null
                && table.definition().transactional()
                && table.isCoveredBy(image)
                && run.changes().get(0).before().columns().containsAll(image);
    }

    /** Sends the changes that can share statements, and returns the others. */
    private List<RowChange> overwrite() throws SQLException {
        Inserts inserts = new Inserts(statements, table, run);
        RowList rows = inserts.overwrites();
        List<RowChange> others = new ArrayList<>();
        for (RowChange change : run.changes()) {
            Cells before = table.loadBefore(change.before());
            Cells after = table.loadAfter(change.after());
            if (change.after().jsonDiffs().isEmpty()
                    && table.keepsOnlyKey(key, before, after)
                    && (changesPlainValue(before, after) || changedDocument(before, after) != null)
                    && table.countEnumZeros(after) == 0) {
                inserts.appendRow(rows.beginRow(), after);
                rows.endRow();
            } else {
                others.add(change);
            }
        }
        rows.finish();
        return others;
    }

    private void update(Cells before, Cells after) throws SQLException {
        ColumnSql wrapped = wrapIfUnchanged(before, after);
        ByteSink out = beginUpdate();
        if (wrapped != null) {
            out.text(wrapped.name() + "=" + unwrapped(wrapped) + ",");
        }
        for (ColumnSql column : assigned) {
            if (isDiff(column, after)) {
                column.storeDiffs(out, after);
            } else {
                column.store(out.text(column.name()).u8('='), after);
                out.u8(',');
            }
        }
        out.truncate(out.size() - 1);
        out.text(" WHERE ");
        if (key == null && wrapped != null && before.has(wrapped.index())) {
            table.scan(out, before, wrapped);
            wrapped.matchJson(out.text(" AND "), unwrapped(wrapped), before);
        } else {
            table.lookup(out, before, key);
        }
        out.text(" LIMIT 1");
        statements.end(1, table.countEnumZeros(after));
    }

    /**
     * The server does not write a row whose only change is between equal JSON values, such as 1 and 1.0. Where it would
     * take this update so, one document is first wrapped in an array. Returns that column.
     */
    private @Nullable ColumnSql wrapIfUnchanged(Cells before, Cells after) throws SQLException {
        ColumnSql document = changedDocument(before, after);
        if (document == null || changesPlainValue(before, after)) {
            return null;
        }
        ByteSink out = beginUpdate().text(document.name() + "=JSON_ARRAY(" + document.name() + ") WHERE ");
        table.lookup(out, before, key);
        for (ColumnSql column : assigned) {
            if (column.type() != ColumnType.JSON) {
                column.matchExactly(out.text(" AND "), after);
            } else if (!isDiff(column, after)) {
                column.matchKey(out.text(" AND "), after);
            }
        }
        out.text(" LIMIT 1");
        return statements.endAndCount() > 0 ? document : null;
    }

    private static String unwrapped(ColumnSql document) {
        return "JSON_EXTRACT(" + document.name() + ",_utf8mb4'$[0]')";
    }

    /** Ends with a comma, or before the first assignment. */
    private ByteSink beginUpdate() {
        ByteSink out = statements.begin().text("UPDATE ").text(table.name()).text(" SET ");
        for (ColumnSql column : kept) {
            out.text(column.name() + "=" + column.name() + ",");
        }
        return out;
    }

    /** Whether the images show a change that the server is sure to see as one. */
    private boolean changesPlainValue(Cells before, Cells after) {
        for (ColumnSql column : assigned) {
            int index = column.index();
            if (before.has(index)
                    && !before.sameValue(index, after)
                    && (column.type() != ColumnType.JSON || before.isNull(index) || after.isNull(index))) {
                return true;
            }
        }
        return false;
    }

    /** A JSON column that gets a whole document, which the before image does not show it to have already. */
    private @Nullable ColumnSql changedDocument(Cells before, Cells after) {
        for (ColumnSql column : assigned) {
            int index = column.index();
            if (column.type() == ColumnType.JSON
                    && !after.isNull(index)
                    && !isDiff(column, after)
                    && !(before.has(index) && before.sameValue(index, after))) {
                return column;
            }
        }
        return null;
    }

    private static boolean isDiff(ColumnSql column, Cells after) {
        return after.row().jsonDiffs().contains(column.index()) && !after.isNull(column.index());
    }
}
