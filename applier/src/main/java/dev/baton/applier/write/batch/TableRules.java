package dev.baton.applier.write.batch;

import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.plan.rows.RowChange;
import dev.baton.applier.plan.rows.TargetTable;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.ForeignKey;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.UniqueKey;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the target's definition of a table allows a schedule to do, and what each change of it depends on:
 *
 * <ul>
 *   <li>its row, exclusively, by the key that finds it; without one, the whole value, released and taken
 *   <li>each other unique value that it releases or takes
 *   <li>as a child, each parent that it starts or stops referring to; as a parent, the opposite side of that
 *   <li>if children may be hidden, each indexed value that it deletes or changes
 * </ul>
 */
final class TableRules {
    private record Reference(KeyColumns columns, boolean asParent, ForeignKey key) {}

    /** An index that a hidden foreign key may refer to. Any such key has the first column. */
    private record Index(KeyColumns columns, KeyColumns first) {}

    private final TargetTable table;
    private final @Nullable UniqueKey rowKey;
    private final @Nullable KeyColumns identity;
    private final List<KeyColumns> otherUniqueKeys = new ArrayList<>();
    private final List<Reference> references = new ArrayList<>();
    private final List<Index> referableIndexes = new ArrayList<>();
    private final ColumnSet comparedColumns;
    private final boolean keepsOrder;
    private final boolean folds;
    private final boolean usesClock;
    private final Cells before;
    private final Cells after;

    TableRules(TargetTable table) {
        this.table = table;
        TableDefinition definition = table.definition();
        before = new Cells(table.layout());
        after = new Cells(table.layout());
        rowKey = definition.lookupKey(table.fed());
        identity = rowKey == null ? null : columnsOf(rowKey);
        for (UniqueKey key : definition.uniqueKeys()) {
            if (!key.equals(rowKey)) {
                otherUniqueKeys.add(columnsOf(key));
            }
        }
        for (ForeignKey key : definition.foreignKeys()) {
            addReference(key, key.child(), key.childColumns(), false);
            addReference(key, key.parent(), key.parentColumns(), true);
        }
        if (definition.relatives().mayHaveHiddenChildren()) {
            for (List<Integer> index : definition.relatives().indexes()) {
                long salt = (long) table.name().hashCode() << 32 ^ ~index.get(0);
                referableIndexes.add(new Index(
                        new KeyColumns(definition, index, salt, false, false),
                        new KeyColumns(definition, index.subList(0, 1), salt, false, false)));
            }
        }
        boolean ownCounter = false;
        boolean ownClock = false;
        boolean judgesValues = definition.hasChecks();
        List<Integer> compared = new ArrayList<>();
        for (int index = 0; index < definition.columns().size(); index++) {
            ColumnDefinition column = definition.columns().get(index);
            ColumnType type = column.wire().type();
            boolean fed = table.fed().contains(index);
            ownCounter |= !fed && column.filling() == ColumnDefinition.Filling.AUTO_INCREMENT;
            ownClock |= !fed && column.filling() != ColumnDefinition.Filling.CONSTANT;
            judgesValues |= column.isGenerated() || type == ColumnType.GEOMETRY;
            if (fed && !column.isGenerated() && type != ColumnType.JSON) {
                compared.add(index);
            }
        }
        comparedColumns = ColumnSet.of(compared);
        // Columns of the target's own make the order of inserts, or the choice among duplicates, visible.
        // Cascades through a hidden table do the same for all changes.
        keepsOrder = ownCounter || definition.relatives().belowHiddenTable() || (rowKey == null && !isFedWhole());
        folds = !judgesValues;
        usesClock = ownClock;
    }

    private KeyColumns columnsOf(UniqueKey key) {
        long salt = (long) table.name().hashCode() << 32 ^ key.name().hashCode();
        return new KeyColumns(
                table.definition(), key.columns(), salt, !key.prefixes().isEmpty(), key.hasExpression());
    }

    private void addReference(ForeignKey key, TableName side, List<String> names, boolean asParent) {
        if (!side.equals(table.name())) {
            return;
        }
        List<Integer> columns = names.stream().map(table.definition()::indexOf).toList();
        boolean missing = columns.contains(-1);
        long salt = (long) key.parent().hashCode() << 32 ^ key.parentColumns().hashCode();
        references.add(new Reference(
                new KeyColumns(table.definition(), missing ? List.of() : columns, salt, false, missing),
                asParent,
                key));
    }

    TargetTable table() {
        return table;
    }

    /** Whether the source's clock shows in the rows, through defaults of the target's own columns. */
    boolean usesClock() {
        return usesClock;
    }

    /** Whether a state that a later update overwrites can be left out. Not if the target might refuse that state. */
    boolean folds() {
        return folds;
    }

    /** Whether the target locks nothing but the row itself for a change. */
    boolean rowsStandAlone() {
        return identity != null && otherUniqueKeys.isEmpty() && references.isEmpty() && !keepsOrder;
    }

    /** Whether a delete and an insert of this image equal an update: nothing cascades or falls back to a default. */
    boolean replacesInPlace(Row inserted) {
        return folds
                && rowsStandAlone()
                && !table.definition().relatives().mayHaveHiddenChildren()
                && inserted.columns().size() == table.layout().size();
    }

    private boolean isFedWhole() {
        return table.fed().size() == table.layout().size();
    }

    /** Whether the target finds rows with such a before image by a scan. */
    boolean scans(RowKind kind, ColumnSet beforeColumns) {
        return kind != RowKind.INSERT
                && (rowKey == null
                        || (beforeColumns.size() < table.fed().size()
                                && table.definition().lookupKey(beforeColumns) == null));
    }

    boolean hasRowKey() {
        return identity != null;
    }

    /** Adds what the change depends on. If the table has a row key, the row comes first. */
    void trace(RowKind kind, int flags, RowChange change, Dependencies dependencies) {
        if (keepsOrder) {
            dependencies.markUnknown();
            return;
        }
        before.load(change.before());
        after.load(change.after());
        boolean whole = kind != RowKind.UPDATE || (identity != null && identity.changes(before, after));
        if (identity == null) {
            traceValue(kind, dependencies);
        } else {
            identity.trace(kind == RowKind.INSERT ? after : before, Dependencies.EXCLUSIVE, dependencies);
            if (kind == RowKind.UPDATE && whole) {
                identity.trace(after, Dependencies.EXCLUSIVE, dependencies);
            }
        }
        for (KeyColumns key : otherUniqueKeys) {
            if (whole || key.changes(before, after)) {
                traceKey(key, kind, Dependencies.RELEASES, Dependencies.TAKES, dependencies);
            }
        }
        for (Reference reference : references) {
            if (whole || reference.columns.changes(before, after)) {
                int mode = reference.asParent ? Dependencies.RELEASES : Dependencies.TAKES;
                traceKey(reference.columns, kind, mode, mode, dependencies);
                if (reference.asParent && cascades(reference.key, kind, flags)) {
                    traceCascade(reference.key, kind, flags, dependencies);
                }
            }
        }
        for (int i = 0; i < referableIndexes.size() && kind == RowKind.UPDATE; i++) {
            if (referableIndexes.get(i).columns.changes(before, after)) {
                traceKey(
                        referableIndexes.get(i).first,
                        kind,
                        Dependencies.EXCLUSIVE,
                        Dependencies.EXCLUSIVE,
                        dependencies);
            }
        }
        dependencies.settle();
        for (int i = 0; i < referableIndexes.size() && kind == RowKind.DELETE; i++) {
            referableIndexes.get(i).first.trace(before, Dependencies.TAKES, dependencies);
        }
        for (int i = 0; i < references.size() && kind == RowKind.UPDATE; i++) {
            if (!references.get(i).asParent && hasLoggedDeletes(references.get(i).key, flags)) {
                // The parent's delete takes this row along, so even an update that keeps the parent depends on it.
                references.get(i).columns.trace(before, Dependencies.TAKES, dependencies);
            }
        }
    }

    /**
     * A cascade changes rows that no image names. But where the source has logged its own deletes of the children, it
     * finds only those that the target has in excess, and a later change can meet these only through the parent's key.
     */
    private static void traceCascade(ForeignKey key, RowKind kind, int flags, Dependencies dependencies) {
        if (kind == RowKind.DELETE && hasLoggedDeletes(key, flags)) {
            dependencies.markTrailing();
        } else {
            dependencies.markUnknown();
        }
    }

    private static boolean hasLoggedDeletes(ForeignKey key, int flags) {
        return key.cascadesDelete() && !key.childIsParent() && (flags & RowsEvent.FLAG_SQL_LAYER_FOREIGN_KEYS) != 0;
    }

    private static boolean cascades(ForeignKey key, RowKind kind, int flags) {
        return (flags & RowsEvent.FLAG_NO_FOREIGN_KEY_CHECKS) == 0
                && (kind == RowKind.DELETE ? key.cascadesDelete() : kind == RowKind.UPDATE && key.cascadesUpdate());
    }

    private void traceKey(KeyColumns key, RowKind kind, int beforeMode, int afterMode, Dependencies dependencies) {
        if (kind != RowKind.INSERT) {
            key.trace(before, beforeMode, dependencies);
        }
        if (kind != RowKind.DELETE) {
            key.trace(after, afterMode, dependencies);
        }
    }

    private void traceValue(RowKind kind, Dependencies dependencies) {
        if (kind != RowKind.INSERT) {
            traceValue(before, Dependencies.RELEASES, dependencies);
        }
        if (kind != RowKind.DELETE) {
            traceValue(after, Dependencies.TAKES, dependencies);
        }
    }

    private void traceValue(Cells image, int mode, Dependencies dependencies) {
        if (!image.row().columns().containsAll(table.fed())) {
            dependencies.markUnknown();
            return;
        }
        long hash = table.name().hashCode();
        for (int rank = 0; rank < comparedColumns.size(); rank++) {
            int column = comparedColumns.get(rank);
            if (!image.isNull(column)) {
                hash = KeyColumns.mix(hash, image, column, false);
            } else if (!table.definition().columns().get(column).nullable()) {
                dependencies.markUnknown();
            }
        }
        dependencies.add(hash, mode);
    }

    /** Where the row that was traced last sorts. Only for known dependencies. */
    long order(RowKind kind) {
        return identity == null ? 0 : identity.order(kind == RowKind.INSERT ? after : before);
    }

    /** Whether the two images hold the same row key, byte for byte. Equal hashes do not prove that. */
    boolean sameRow(Row one, Row other) {
        return identity != null && identity.same(before.load(one), after.load(other));
    }
}
