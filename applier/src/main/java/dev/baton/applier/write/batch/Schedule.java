package dev.baton.applier.write.batch;

import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.plan.rows.RowChange;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.plan.rows.TargetTable;
import dev.baton.applier.write.batch.ScheduledChange.Shape;
import dev.baton.applier.write.batch.ScheduledChange.Slot;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Row changes, folded and reordered so that they end in the same state as in the source's order, and fail if that
 * would. Two changes of one row, with equal flags and no barrier between them, fold like this:
 *
 * <pre>
 * first \ then   INSERT                       UPDATE that changes no key     DELETE
 * INSERT         both stay (1062)             one INSERT                     both stay (may be 1062)
 * UPDATE         both stay (1062)             one UPDATE                     both stay
 * DELETE         one UPDATE, if in place      both stay (1032)               both stay (1032)
 * </pre>
 *
 * Tables with foreign keys share one group of {@link Waves}; every other table has its own.
 */
final class Schedule {
    private static final TableName RELATED_TABLES = new TableName("", "");

    /** @param recent the last slot of each kind of change, which spares most of them a look-up */
    private record Table(TableRules rules, Cells cells, Waves waves, Map<RowKind, Slot> recent) {}

    private final Batch.Style style;
    private final RowBuffer images = new RowBuffer();
    private final Map<TableName, Waves> groups = new LinkedHashMap<>();
    private final IdentityHashMap<TargetTable, Table> tables = new IdentityHashMap<>();
    private final Map<Shape, Slot> slots = new HashMap<>();
    private final Dependencies dependencies = new Dependencies();
    private long changeCount;

    Schedule(Batch.Style style) {
        this.style = style;
    }

    void add(RowRun run) {
        Table table = tables.get(run.table());
        if (table == null) {
            table = newTable(run.table());
            tables.put(run.table(), table);
        }
        RowChange first = run.changes().get(0);
        Slot slot = slot(
                table,
                run.kind(),
                run.flags(),
                first.before().columns(),
                first.after().columns(),
                table.rules.usesClock() ? run.timestamp() : 0,
                run.zone());
        if (slot.scans() || style.keepsOrder()) {
            addWhole(table, slot, run);
        } else {
            for (RowChange rows : run.changes()) {
                addRow(table, slot, rows, run.timestamp());
            }
        }
    }

    private Table newTable(TargetTable table) {
        TableName group = table.definition().foreignKeys().isEmpty() ? table.name() : RELATED_TABLES;
        return new Table(
                new TableRules(table),
                new Cells(table.layout()),
                groups.computeIfAbsent(group, unused -> new Waves()),
                new EnumMap<>(RowKind.class));
    }

    private Slot slot(
            Table table,
            RowKind kind,
            int flags,
            ColumnSet before,
            ColumnSet after,
            long timestamp,
            @Nullable String zone) {
        Slot slot = table.recent.get(kind);
        if (slot == null || !slot.shape().is(kind, flags, before, after, timestamp, zone)) {
            slot = slots.computeIfAbsent(
                    new Shape(table.rules, kind, flags, before, after, timestamp, zone),
                    shape -> new Slot(
                            shape,
                            slots.size(),
                            table.rules.scans(kind, before),
                            style.trimsBefore() ? table.rules.table().neededBefore(before) : before));
            table.recent.put(kind, slot);
        }
        return slot;
    }

    /** The target scans the table once for each event, so the source's event stays in one piece. */
    private void addWhole(Table table, Slot slot, RowRun run) {
        dependencies.clear();
        if (style.keepsOrder() || table.rules.hasRowKey()) {
            dependencies.markUnknown();
        } else {
            run.changes().forEach(rows -> table.rules.trace(run.kind(), run.flags(), rows, dependencies));
        }
        int wave = table.waves.place(dependencies);
        for (RowChange rows : run.changes()) {
            ScheduledChange change = keep(table, slot, rows, run.timestamp());
            change.wave = wave;
            change.barrier = true;
            add(table, change);
        }
    }

    private void addRow(Table table, Slot slot, RowChange rows, long timestamp) {
        dependencies.clear();
        table.rules.trace(slot.shape().kind(), slot.shape().flags(), rows, dependencies);
        ScheduledChange change = keep(table, slot, rows, timestamp);
        change.barrier = dependencies.isUnknown() || dependencies.isTrailing();
        if (change.barrier || !table.rules.hasRowKey()) {
            change.wave = table.waves.place(dependencies);
            add(table, change);
            return;
        }
        change.order = table.rules.order(change.kind());
        change.row = dependencies.resource(0);
        change.keepsKey = dependencies.isPlain();
        ScheduledChange last = table.waves.openChangeOf(change.row);
        if (change.keepsKey
                && last != null
                && table.waves.firstFreeWave(dependencies, 1) <= last.wave
                && fold(table, last, change)) {
            return;
        }
        change.previous = last;
        change.wave = table.waves.place(dependencies);
        table.waves.setLastChange(change.row, change);
        add(table, change);
    }

    private ScheduledChange keep(Table table, Slot slot, RowChange rows, long timestamp) {
        Row before = slot.keptBefore().size() == rows.before().columns().size()
                ? images.keep(rows.before())
                : images.keep(table.cells.load(rows.before()), slot.keptBefore());
        return new ScheduledChange(slot, before, images.keep(rows.after()), timestamp);
    }

    private void add(Table table, ScheduledChange change) {
        table.waves.add(change);
        changeCount++;
    }

    /** About the memory that it takes, in bytes. */
    long weight() {
        return images.size() + changeCount * ScheduledChange.WEIGHT;
    }

    private boolean fold(Table table, ScheduledChange last, ScheduledChange next) {
        if (last.kind() != RowKind.DELETE || next.kind() != RowKind.INSERT) {
            return overwrite(table, last, next);
        }
        if (!table.rules.replacesInPlace(next.after()) || !follows(table, last, next, next.after())) {
            return false;
        }
        Shape insert = next.shape();
        last.slot = slot(
                table,
                RowKind.UPDATE,
                insert.flags(),
                last.shape().before(),
                insert.after(),
                insert.timestamp(),
                insert.zone());
        last.setAfter(next.after());
        if (last.previous != null && overwrite(table, last.previous, last)) {
            last.cancelled = true;
            table.waves.setLastChange(last.row, last.previous);
        }
        return true;
    }

    /** Lets an insert or update write what the next update would have. */
    private static boolean overwrite(Table table, ScheduledChange last, ScheduledChange next) {
        boolean covers = next.kind() == RowKind.UPDATE
                && last.kind() != RowKind.DELETE
                && next.shape().after().equals(last.shape().after())
                && !next.hasJsonDiffs()
                && !last.hasJsonDiffs();
        if (covers && table.rules.folds() && follows(table, last, next, next.before())) {
            last.setAfter(next.after());
            return true;
        }
        return false;
    }

    private static boolean follows(Table table, ScheduledChange last, ScheduledChange next, Row nextKey) {
        return last.shape().rules().equals(table.rules)
                && last.shape().flags() == next.shape().flags()
                && table.rules.sameRow(last.keyImage(), nextKey);
    }

    /**
     * Sorts the changes into runs.
     *
     * @param earlier schedules that other connections may still be writing; without any, nothing goes early
     * @param early gets the runs that share no row and no lock with them
     */
    void emit(List<Schedule> earlier, List<Write> early, List<Write> late) {
        groups.forEach((name, waves) -> {
            Waves[] others = earlier.stream()
                    .map(other -> other.groups.get(name))
                    .filter(Objects::nonNull)
                    .toArray(Waves[]::new);
            List<ScheduledChange> free = new ArrayList<>();
            List<ScheduledChange> bound = new ArrayList<>();
            for (ScheduledChange change : waves.sorted()) {
                boolean goesEarly = !earlier.isEmpty()
                        && change.wave == 0
                        && change.keepsKey
                        && change.shape().rules().rowsStandAlone()
                        && !mayTouch(others, change.row);
                (goesEarly ? free : bound).add(change);
            }
            Runs.cut(free, early);
            Runs.cut(bound, late);
        });
    }

    private static boolean mayTouch(Waves[] others, long row) {
        for (Waves other : others) {
            if (other.mayTouch(row)) {
                return true;
            }
        }
        return false;
    }
}
