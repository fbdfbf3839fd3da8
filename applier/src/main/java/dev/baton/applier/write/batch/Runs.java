package dev.baton.applier.write.batch;

import dev.baton.applier.plan.rows.RowChange;
import dev.baton.applier.plan.rows.RowRun;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;

/** Cuts sorted changes into the runs that a writer takes. */
final class Runs {
    private Runs() {}

    static void cut(List<ScheduledChange> changes, List<Write> steps) {
        int next = 0;
        while (next < changes.size()) {
            int start = next;
            ScheduledChange first = changes.get(start);
            while (next < changes.size() && joins(first, changes.get(next))) {
                next++;
            }
            ScheduledChange.Shape shape = first.shape();
            boolean distinct = !first.barrier && shape.rules().hasRowKey();
            steps.add(new Write.Rows(new RowRun(
                    shape.rules().table(),
                    shape.kind(),
                    shape.flags(),
                    first.timestamp,
                    shape.zone(),
                    view(changes, start, next),
                    distinct)));
        }
    }

    /** A scan applies an event's rows in the table's order, so only rows found by key can span waves. */
    private static boolean joins(ScheduledChange first, ScheduledChange next) {
        return first.slot.number() == next.slot.number()
                && (first.wave == next.wave || (first.barrier && next.barrier && !first.slot.scans()));
    }

    /** Makes each row's objects only while it is written. */
    private static List<RowChange> view(List<ScheduledChange> changes, int start, int end) {
        return new AbstractList<>() {
            @Override
            public RowChange get(int index) {
                ScheduledChange change = changes.get(start + Objects.checkIndex(index, end - start));
                return new RowChange(change.before(), change.after());
            }

            @Override
            public int size() {
                return end - start;
            }
        };
    }
}
