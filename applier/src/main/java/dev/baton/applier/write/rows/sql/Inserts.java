package dev.baton.applier.write.rows.sql;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.TargetSession;
import dev.baton.applier.plan.rows.RowChange;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.schema.ColumnDefinition.Filling;
import dev.baton.applier.schema.ForeignKey;
import dev.baton.applier.schema.UniqueKey;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Writes INSERT statements for after images of one set of columns. */
final class Inserts {
    private final Statements statements;
    private final TableSql table;
    private final ColumnSet image;
    private final List<ColumnSql> given;
    private final String into;

    /** The start of each row: its parenthesis, and the values of the columns that the image lacks. */
    private final byte[] rowStart;

    Inserts(Statements statements, TableSql table, RowRun run) {
        this.statements = statements;
        this.table = table;
        image = run.changes().get(0).after().columns();
        given = table.writable(column -> image.contains(column.index()));
        StringJoiner names = new StringJoiner(",");
        StringJoiner filled = new StringJoiner(",");
        // These come first, since a replica computes default expressions before the image's values are in place.
        for (ColumnSql column : table.writable(column -> !image.contains(column.index()))) {
            names.add(column.name());
            filled.add(filling(column, Zones.of(run)));
        }
        given.forEach(column -> names.add(column.name()));
        into = "INTO " + table.name() + " (" + names + ") VALUES ";
        rowStart = new ByteSink()
                .text("(" + filled + (filled.length() == 0 || given.isEmpty() ? "" : ","))
                .toArray();
    }

    private static String filling(ColumnSql column, String zone) {
        Filling filling = column.definition().filling();
        if (filling == Filling.CURRENT_TIMESTAMP && column.type() == ColumnType.DATETIME) {
            return "CONVERT_TZ(UTC_TIMESTAMP(),'+00:00'," + zone + ")";
        }
        if (filling == Filling.CONSTANT
                && column.definition().nullable()
                && column.definition().defaultValue() == null) {
            // After DROP DEFAULT the server refuses the word DEFAULT.
            return "NULL";
        }
        return filling == Filling.NOTHING ? column.zero() : filling == Filling.AUTO_INCREMENT ? "NULL" : "DEFAULT";
    }

    void write(RowRun run) throws SQLException {
        if (!statements.idempotent()) {
            writeAll(run.changes(), "INSERT ", "");
        } else if (table.definition().foreignKeys().isEmpty()
                && table.isCoveredBy(image)
                && !(cascades(run.flags()) && mayBeReferenced())) {
            // Whether REPLACE cascades to a hidden child depends on the server.
            statements.checkForeignKeys(false);
            writeAll(run.changes(), "REPLACE ", "");
        } else {
            for (RowChange change : run.changes()) {
                statements.alone(() -> replace(change, run.flags()));
            }
        }
    }

    /** Statements that overwrite rows by their key. The server counts 2 for a row only if it was there and changed. */
    RowList overwrites() {
        return new RowList(statements, "INSERT " + into, ",", onDuplicateKey(), Integer.MAX_VALUE, 2);
    }

    void appendRow(ByteSink out, Cells cells) {
        out.bytes(rowStart);
        for (int i = 0; i < given.size(); i++) {
            given.get(i).store(i == 0 ? out : out.u8(','), cells);
        }
        out.u8(')');
    }

    private void writeAll(List<RowChange> changes, String verb, String tail) throws SQLException {
        RowList rows = new RowList(statements, verb + into, ",", tail, Integer.MAX_VALUE, 1);
        for (RowChange change : changes) {
            Cells cells = table.loadAfter(change.after());
            int enumZeros = table.countEnumZeros(cells);
            if (enumZeros == 0) {
                appendRow(rows.beginRow(), cells);
                rows.endRow();
            } else {
                rows.finish();
                ByteSink out = statements.begin().text(verb + into);
                appendRow(out, cells);
                out.text(tail);
                statements.end(1, enumZeros);
            }
        }
        rows.finish();
    }

    /**
     * As a replica does under IDEMPOTENT: deletes each conflicting row, and takes the columns that the image lacks from
     * the last of them. That one is therefore overwritten instead, unless its deletion has to cascade.
     */
    private void replace(RowChange change, int flags) throws SQLException {
        boolean checks = (flags & RowsEvent.FLAG_NO_FOREIGN_KEY_CHECKS) == 0;
        boolean cascades = cascades(flags) && mayBeReferenced();
        Cells cells = table.loadAfter(change.after());
        List<UniqueKey> keys = new ArrayList<>(table.definition().uniqueKeys());
        keys.removeIf(key -> !canConflict(key, cells));
        UniqueKey overwritten = null;
        if (!table.isCoveredBy(image)) {
            while (overwritten == null && !keys.isEmpty()) {
                UniqueKey last = keys.remove(keys.size() - 1);
                overwritten = keys.isEmpty() || conflicts(last, cells) ? last : null;
            }
        }
        statements.checkForeignKeys(cascades);
        for (UniqueKey key : keys) {
            ByteSink out = statements.begin().text("DELETE FROM " + table.name() + " WHERE ");
            table.lookup(out, cells, key);
            if (overwritten != null) {
                table.lookup(out.text(" AND NOT ("), cells, overwritten);
                out.u8(')');
            }
            statements.end(TargetSession.ANY_COUNT);
        }
        if (cascades && overwritten != null && conflicts(overwritten, cells)) {
            reinsert(overwritten, cells);
            return;
        }
        statements.checkForeignKeys(checks);
        writeAll(List.of(change), "INSERT ", given.isEmpty() ? "" : onDuplicateKey());
    }

    private static boolean cascades(int flags) {
        return (flags & (RowsEvent.FLAG_NO_FOREIGN_KEY_CHECKS | RowsEvent.FLAG_SQL_LAYER_FOREIGN_KEYS)) == 0;
    }

    /** Deletes the row, so that this cascades, and inserts the image with the row's values of the other columns. */
    private void reinsert(UniqueKey key, Cells cells) throws SQLException {
        StringJoiner values = new StringJoiner(",");
        StringJoiner variables = new StringJoiner(",");
        StringJoiner exact = new StringJoiner(" AND ", " AND NOT (", ")").add("TRUE");
        for (ColumnSql column : table.writable(column -> !image.contains(column.index()))) {
            values.add(column.name() + (column.type().hasMembers() ? "+0" : ""));
            variables.add("@baton_" + column.index());
            exact.add(survivesAsText(column));
        }
        ByteSink out = statements.begin().text("SELECT 1 FROM " + table.name() + " WHERE ");
        table.lookup(out, cells, key);
        out.text(exact.toString());
        if (statements.findsRow()) {
            throw new StopException(
                    "An insert replaces a row of " + table.name()
                            + ", which has a value that plain SQL cannot carry over.",
                    TableSql.USE_ROWS_WRITER);
        }
        for (String verb : List.of("SELECT " + values + " INTO " + variables, "DELETE")) {
            table.lookup(statements.begin().text(verb + " FROM " + table.name() + " WHERE "), cells, key);
            statements.end(TargetSession.ANY_COUNT);
        }
        out = statements.begin().text("INSERT " + into + "(" + variables);
        for (ColumnSql column : given) {
            column.store(out.u8(','), cells);
        }
        out.u8(')');
        statements.end(1, table.countEnumZeros(cells));
    }

    /** A condition on the column's value. A variable holds a document or an instant only as text. */
    private static String survivesAsText(ColumnSql column) {
        String condition = switch (column.type()) {
            case JSON -> "CAST(CAST(%1$s AS CHAR CHARSET utf8mb4) AS JSON) <=> %1$s";
            case TIMESTAMP -> "(%1$s = 0 OR UNIX_TIMESTAMP(CONCAT(%1$s)) <=> UNIX_TIMESTAMP(%1$s))";
            default -> "TRUE";
        };
        return condition.formatted(column.name());
    }

    private boolean conflicts(UniqueKey key, Cells cells) throws SQLException {
        table.lookup(statements.begin().text("SELECT 1 FROM " + table.name() + " WHERE "), cells, key);
        return statements.findsRow();
    }

    private boolean mayBeReferenced() {
        for (ForeignKey key : table.definition().foreignKeys()) {
            if (key.parent().equals(table.definition().name())) {
                return true;
            }
        }
        return table.definition().relatives().mayHaveHiddenChildren();
    }

    private static boolean canConflict(UniqueKey key, Cells cells) {
        for (int column : key.columns()) {
            if (!cells.has(column) || cells.isNull(column)) {
                return false;
            }
        }
        return !key.hasExpression();
    }

    private String onDuplicateKey() {
        StringJoiner assignments = new StringJoiner(",", " ON DUPLICATE KEY UPDATE ", "");
        for (ColumnSql column : table.writable(column -> true)) {
            if (image.contains(column.index())) {
                // As text, a SET would lose an empty member, and a repeated member would become the first.
                String asNumber = column.type().hasMembers() ? "|0" : "";
                assignments.add(column.name() + "=VALUES(" + column.name() + ")" + asNumber);
            } else if (column.definition().updatesToNow()) {
                assignments.add(column.name() + "=" + column.name());
            }
        }
        return assignments.toString();
    }
}
