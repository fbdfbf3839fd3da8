package dev.baton.applier.batch;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The steps that go to the target together. Rows are scheduled among themselves; no row passes any other step. */
public final class Batch {
    /** A batch's steps in order: those that can be written before the batch ahead commits, and the rest. */
    public record Steps(List<Step> early, List<Step> late) {}

    private final boolean keepsOrder;
    private final List<Step> settled = new ArrayList<>();
    private Schedule rows;
    private boolean empty = true;

    /** @param keepsOrder whether each table's changes must stay unfolded and in the source's order */
    public Batch(boolean keepsOrder) {
        this.keepsOrder = keepsOrder;
        rows = new Schedule(keepsOrder);
    }

    public void add(Step step) {
        if (step instanceof Step.Rows change) {
            rows.add(change.run());
        } else {
            rows.emit(null, settled, settled);
            rows = new Schedule(keepsOrder);
            settled.add(step);
        }
        empty = false;
    }

    public boolean isEmpty() {
        return empty;
    }

    /** @param ahead the batch that another connection is writing, if any. Both must be complete */
    public Steps steps(@Nullable Batch ahead) {
        boolean overlaps = ahead != null && ahead.settled.isEmpty() && settled.isEmpty();
        Steps steps = new Steps(new ArrayList<>(), new ArrayList<>(settled));
        rows.emit(ahead != null && overlaps ? ahead.rows : null, steps.early, steps.late);
        return steps;
    }
}
