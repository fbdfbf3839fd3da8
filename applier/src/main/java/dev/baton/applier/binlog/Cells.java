package dev.baton.applier.binlog;

import java.util.Arrays;

/** Finds the values in one row image after another. It is reused to spare allocation, so it is for one thread. */
public final class Cells {
    private static final int NULL = -1;

    private final RowLayout layout;
    private final int[] starts;
    private final int[] ends;
    private Row row = Row.NONE;

    public Cells(RowLayout layout) {
        this.layout = layout;
        starts = new int[layout.size()];
        ends = new int[layout.size()];
    }

    public Cells load(Row image) {
        row = image;
        ColumnSet columns = image.columns();
        byte[] bytes = image.bytes();
        int offset = image.start() + (columns.size() + 7) / 8;
        for (int rank = 0; rank < columns.size(); rank++) {
            int column = columns.get(rank);
            if (RowLayout.bit(bytes, image.start(), rank)) {
                starts[column] = NULL;
            } else {
                starts[column] = offset;
                offset += (int) layout.valueLength(column, bytes, offset);
                ends[column] = offset;
            }
        }
        return this;
    }

    public Row row() {
        return row;
    }

    public byte[] bytes() {
        return row.bytes();
    }

    /** Whether the image has the column. The methods below are only for those that it has. */
    public boolean has(int column) {
        return row.columns().contains(column);
    }

    public boolean isNull(int column) {
        return starts[column] == NULL;
    }

    /** Where the value starts in {@link #bytes()}, with its length prefix. */
    public int start(int column) {
        return starts[column];
    }

    /** Where the value starts in {@link #bytes()}, after its length prefix. */
    public int contentStart(int column) {
        return starts[column] + layout.prefixLength(column);
    }

    public int end(int column) {
        return ends[column];
    }

    /** Whether both images hold NULL, or the same bytes, in this column. */
    public boolean sameValue(int column, Cells other) {
        if (isNull(column) || other.isNull(column)) {
            return isNull(column) == other.isNull(column);
        }
        return Arrays.equals(
                bytes(), starts[column], ends[column], other.bytes(), other.start(column), other.end(column));
    }

    /** Whether an update from that image to this one may change the column. Either may lack it. */
    public boolean mayChange(int column, Cells before) {
        return has(column) && !(before.has(column) && before.sameValue(column, this));
    }

    /** Appends an image of some of this one's columns. */
    public void writeImage(ColumnSet columns, ByteSink out) {
        int nullBits = out.size();
        out.zeros((columns.size() + 7) / 8);
        for (int rank = 0; rank < columns.size(); rank++) {
            int column = columns.get(rank);
            if (isNull(column)) {
                setNullBit(out, nullBits, rank);
            } else {
                out.bytes(bytes(), starts[column], ends[column]);
            }
        }
    }

    /** Marks a column as NULL in the image that is being built from {@code imageStart} on. */
    public static void setNullBit(ByteSink out, int imageStart, int rank) {
        out.array()[imageStart + (rank >> 3)] |= (byte) (1 << (rank & 7));
    }
}
