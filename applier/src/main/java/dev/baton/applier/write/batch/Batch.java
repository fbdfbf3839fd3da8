package dev.baton.applier.write.batch;

import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.plan.rows.TargetTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The steps that go to the target together. Rows are scheduled among themselves; no row passes any other step. */
public final class Batch {
    /** A batch's steps in order: those that can be written before the batches ahead commit, and the rest. */
    public record Steps(List<Write> early, List<Write> late) {}

    /**
     * @param keepsOrder for when a change may fail to happen and the next still run, as under IDEMPOTENT
     * @param trimsBefore whether the writer needs no more of a before image than finds the row
     */
    public record Style(boolean keepsOrder, boolean trimsBefore) {}

    private final Style style;
    private final List<Write> settled = new ArrayList<>();
    private final Set<Write> checks = new LinkedHashSet<>();
    private final Set<TargetTable> tables = Collections.newSetFromMap(new IdentityHashMap<>());
    private Schedule rows;
    private long settledWeight;
    private boolean empty = true;
    private boolean belowHiddenTable;
    private long changes;
    private boolean onlyInserts = true;

    public Batch(Style style) {
        this.style = style;
        rows = new Schedule(style);
    }

    public void add(Write step) {
        if (step instanceof Write.Rows change) {
            // A change to any table may cascade to such a one.
            boolean apart = change.run().table().definition().relatives().belowHiddenTable();
            if (apart != belowHiddenTable) {
                settleRows();
            }
            belowHiddenTable = apart;
            rows.add(change.run());
            tables.add(change.run().table());
            changes += change.run().changes().size();
            onlyInserts &= change.run().kind() == RowKind.INSERT;
        } else if (step instanceof Write.Check) {
            checks.add(step);
        } else {
            settleRows();
            settledWeight += step.weight();
            settled.add(step);
        }
        empty = false;
    }

    private void settleRows() {
        rows.emit(List.of(), settled, settled);
        settledWeight += rows.weight();
        rows = new Schedule(style);
    }

    /** Whether its folds and its order may be wrong if a foreign key that refers to one of its tables is unknown. */
    public boolean reliesOnForeignKeys() {
        return changes > 1 && !onlyInserts;
    }

    /** About the memory that it takes, in bytes. */
    public long weight() {
        return settledWeight + rows.weight();
    }

    public Style style() {
        return style;
    }

    /** How many tables it writes rows to. */
    public int tableCount() {
        return tables.size();
    }

    public boolean isEmpty() {
        return empty;
    }

    /** @param ahead the batches that other connections may still be writing. All must be complete */
    public Steps steps(List<Batch> ahead) {
        boolean overlaps = settled.isEmpty()
                && ahead.stream().allMatch(batch -> batch.settled.isEmpty() && !batch.belowHiddenTable);
        Steps steps = new Steps(new ArrayList<>(), new ArrayList<>(settled));
        rows.emit(overlaps ? ahead.stream().map(batch -> batch.rows).toList() : List.of(), steps.early, steps.late);
        steps.late.addAll(checks);
        return steps;
    }
}
