package dev.baton.applier.write.batch;

import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A row change with its place in a schedule. Folding rewrites it. There are many, so each is a single object. */
final class ScheduledChange {
    /** With its share of the lists and tables that lead to it. */
    static final int WEIGHT = 150;

    /** What the changes of one run have in common. The timestamp is 0 unless the table uses the clock. */
    record Shape(
            TableRules rules,
            RowKind kind,
            int flags,
            ColumnSet before,
            ColumnSet after,
            long timestamp,
            @Nullable String zone) {
        boolean is(
                RowKind otherKind,
                int otherFlags,
                ColumnSet otherBefore,
                ColumnSet otherAfter,
                long time,
                @Nullable String otherZone) {
            return kind == otherKind
                    && flags == otherFlags
                    && timestamp == time
                    && Objects.equals(zone, otherZone)
                    && before.equals(otherBefore)
                    && after.equals(otherAfter);
        }
    }

    /**
     * A shape, numbered in order of appearance so that changes can be sorted by it.
     *
     * @param keptBefore the columns of the before image that the writer gets
     */
    record Slot(Shape shape, int number, boolean scans, ColumnSet keptBefore) {}

    Slot slot;
    int wave;
    long order;
    final long timestamp;

    /** The hash of its row, if {@link #keepsKey}. */
    long row;

    /** Whether its row is known, and has the same key before and after. */
    boolean keepsKey;

    /** Whether its place is bound to the source's order, so that it may share a row or a value with its neighbours. */
    boolean barrier;

    boolean cancelled;

    /** The change to the same row before it. */
    @Nullable
    ScheduledChange previous;

    private final byte[] before;
    private final int beforeStart;
    private final int beforeEnd;
    private byte[] after = Row.NONE.bytes();
    private int afterStart;
    private int afterEnd;
    private ColumnSet jsonDiffs = ColumnSet.NONE;

    ScheduledChange(Slot slot, Row keptBefore, Row keptAfter, long timestamp) {
        this.slot = slot;
        this.timestamp = timestamp;
        before = keptBefore.bytes();
        beforeStart = keptBefore.start();
        beforeEnd = keptBefore.end();
        setAfter(keptAfter);
    }

    void setAfter(Row image) {
        after = image.bytes();
        afterStart = image.start();
        afterEnd = image.end();
        jsonDiffs = image.jsonDiffs();
    }

    Row before() {
        return new Row(slot.keptBefore, ColumnSet.NONE, before, beforeStart, beforeEnd);
    }

    Row after() {
        return new Row(slot.shape.after, jsonDiffs, after, afterStart, afterEnd);
    }

    boolean hasJsonDiffs() {
        return !jsonDiffs.isEmpty();
    }

    Shape shape() {
        return slot.shape;
    }

    RowKind kind() {
        return slot.shape.kind;
    }

    /** An image with the key that the row has after this change. */
    Row keyImage() {
        return keepsKey && kind() != RowKind.INSERT ? before() : after();
    }

    static int compare(ScheduledChange one, ScheduledChange other) {
        if (one.wave != other.wave) {
            return Integer.compare(one.wave, other.wave);
        }
        return one.slot.number != other.slot.number
                ? Integer.compare(one.slot.number, other.slot.number)
                : Long.compare(one.order, other.order);
    }
}
