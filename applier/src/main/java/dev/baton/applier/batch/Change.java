package dev.baton.applier.batch;

import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.plan.RowChange;
import org.jspecify.annotations.Nullable;

/** A row change with its place in a schedule. Folding rewrites it. */
final class Change {
    /** What the changes of one run have in common. The timestamp is 0 unless the table uses the clock. */
    record Shape(TableRules rules, RowKind kind, int flags, ColumnSet before, ColumnSet after, long timestamp) {
        boolean is(RowKind otherKind, int otherFlags, ColumnSet otherBefore, ColumnSet otherAfter, long time) {
            return kind == otherKind
                    && flags == otherFlags
                    && timestamp == time
                    && before.equals(otherBefore)
                    && after.equals(otherAfter);
        }
    }

    /** A shape, numbered in order of appearance so that changes can be sorted by it. */
    record Slot(Shape shape, int number, boolean scans) {}

    Slot slot;
    RowChange rows;
    int wave;
    long order;
    long timestamp;

    /** The hash of its row, if {@link #keepsKey}. */
    long row;

    /** Whether its row is known, and has the same key before and after. */
    boolean keepsKey;

    /** Whether it must keep its place between all earlier and all later changes of its tables. */
    boolean barrier;

    boolean cancelled;

    /** The change to the same row before it. */
    @Nullable
    Change previous;

    Change(Slot slot, RowChange rows, long timestamp) {
        this.slot = slot;
        this.rows = rows;
        this.timestamp = timestamp;
    }

    Shape shape() {
        return slot.shape;
    }

    RowKind kind() {
        return slot.shape.kind;
    }

    /** An image with the key that the row has after this change. */
    Row keyImage() {
        return keepsKey && kind() != RowKind.INSERT ? rows.before() : rows.after();
    }

    static int compare(Change one, Change other) {
        if (one.wave != other.wave) {
            return Integer.compare(one.wave, other.wave);
        }
        return one.slot.number != other.slot.number
                ? Integer.compare(one.slot.number, other.slot.number)
                : Long.compare(one.order, other.order);
    }
}
