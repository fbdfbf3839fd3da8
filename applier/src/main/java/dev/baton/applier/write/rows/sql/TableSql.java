package dev.baton.applier.write.rows.sql;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.rows.TargetTable;
import dev.baton.applier.schema.ColumnDefinition.Filling;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.UniqueKey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A table's columns, prepared for writing SQL, and the condition that finds a row in it. For one thread. */
final class TableSql {
    static final String USE_ROWS_WRITER =
            "Use --writer=rows, for which the target's account needs REPLICATION_APPLIER and the target no replica_skip_errors.";

    private final TableDefinition definition;
    private final String name;
    private final List<ColumnSql> columns = new ArrayList<>();
    private final List<ColumnSql> enums;
    private final ColumnSet writable;
    private final boolean evaluatesExpressions;
    private final boolean hasGeneratedNotNull;
    private final Cells before;
    private final Cells after;

    TableSql(TargetTable table) {
        definition = table.definition();
        name = Sql.name(table.name());

        for (int i = 0; i < definition.columns().size(); i++) {
            columns.add(new ColumnSql(table.name(), i, definition.columns().get(i)));
        }
        writable = ColumnSet.matching(
                columns.size(), i -> !definition.columns().get(i).isGenerated());
        evaluatesExpressions = definition.hasChecks() || writable.size() < columns.size();
        hasGeneratedNotNull =
                definition.columns().stream().anyMatch(column -> column.isGenerated() && !column.nullable());
        enums = writable(column -> column.type() == ColumnType.ENUM);
        before = new Cells(table.layout());
        after = new Cells(table.layout());
    }

    TableDefinition definition() {
        return definition;
    }

    /** Whether it has a generated column, a CHECK or an index on an expression. */
    boolean evaluatesExpressions() {
        return evaluatesExpressions;
    }

    boolean hasGeneratedNotNull() {
        return hasGeneratedNotNull;
    }

    /** Quoted. */
    String name() {
        return name;
    }

    ColumnSql column(int index) {
        return columns.get(index);
    }

    /** Those columns that pass the test and are not generated. */
    List<ColumnSql> writable(Predicate<ColumnSql> test) {
        List<ColumnSql> chosen = new ArrayList<>();
        for (ColumnSql column : columns) {
            if (writable.contains(column.index()) && test.test(column)) {
                chosen.add(column);
            }
        }
        return chosen;
    }

    /** Whether an image of these columns decides the whole row. */
    boolean isCoveredBy(ColumnSet image) {
        return image.containsAll(writable);
    }

    /** Valid until the next before image is loaded. */
    Cells loadBefore(Row image) {
        return before.load(image);
    }

    /** Valid until the next after image is loaded. */
    Cells loadAfter(Row image) {
        return after.load(image);
    }

    int countEnumZeros(Cells cells) {
        int count = 0;
        for (int i = 0; i < enums.size(); i++) {
            count += enums.get(i).isEnumZero(cells) ? 1 : 0;
        }
        return count;
    }

    /** Appends the condition that finds the image's row: by the key if there is one, else by every byte. */
    void lookup(ByteSink out, Cells image, @Nullable UniqueKey key) {
        if (key == null) {
            scan(out, image, null);
            return;
        }
        for (int i = 0; i < key.columns().size(); i++) {
            int index = key.columns().get(i);
            Integer prefix = key.prefixes().get(index);
            out.text(i == 0 ? "" : " AND ");
            if (prefix == null || image.isNull(index)) {
                column(index).matchKey(out, image);
            } else {
                column(index).matchPrefix(out, image, prefix);
            }
        }
    }

    /** Appends the condition that a row has the image's bytes, leaving one column to the caller. */
    void scan(ByteSink out, Cells image, @Nullable ColumnSql except) {
        ColumnSet present = image.row().columns();
        // A generated column follows from the others, and the target may compute it in its own way.
        boolean covered = isCoveredBy(present);
        out.text("TRUE");
        for (int rank = 0; rank < present.size(); rank++) {
            ColumnSql column = column(present.get(rank));
            Filling filling = column.definition().filling();
            if (!column.equals(except) && filling != Filling.VIRTUAL && !(covered && filling == Filling.STORED)) {
                column.matchExactly(out.text(" AND "), image);
            }
        }
    }

    /** Whether the update leaves the key's value as it is, and no other unique key could refuse it. */
    boolean keepsOnlyKey(@Nullable UniqueKey key, Cells old, Cells changed) {
        if (key == null || definition.uniqueKeys().size() > 1) {
            return definition.uniqueKeys().isEmpty();
        }
        for (int column : key.columns()) {
            if (!writable.contains(column) || (changed.has(column) && !old.sameValue(column, changed))) {
                return false;
            }
        }
        return true;
    }
}
