package dev.baton.applier.binlog;

import java.util.List;

/** The wire types of a table's columns, prepared for walking row images. Immutable. */
public final class RowLayout {
    private final List<WireType> types;
    private final int[] prefixLengths;
    private final int[] fixedLengths;
    private final boolean[] checked;
    private final ColumnSet all;
    private final ColumnSet jsonColumns;

    public RowLayout(List<WireType> types) {
        this.types = List.copyOf(types);
        prefixLengths = types.stream().mapToInt(WireType::prefixLength).toArray();
        fixedLengths = types.stream().mapToInt(WireType::fixedLength).toArray();
        checked = new boolean[types.size()];
        for (int column = 0; column < checked.length; column++) {
            checked[column] = ValueChecks.concerns(types.get(column).type());
        }
        all = ColumnSet.matching(types.size(), column -> true);
        jsonColumns =
                ColumnSet.matching(types.size(), column -> types.get(column).type() == ColumnType.JSON);
    }

    public int size() {
        return fixedLengths.length;
    }

    public ColumnSet all() {
        return all;
    }

    public ColumnSet jsonColumns() {
        return jsonColumns;
    }

    int prefixLength(int column) {
        return prefixLengths[column];
    }

    /** The bytes of the value at {@code offset}, with its length prefix. */
    long valueLength(int column, byte[] bytes, int offset) {
        int prefix = prefixLengths[column];
        if (prefix == 0) {
            return fixedLengths[column];
        }
        return offset + prefix > bytes.length ? prefix : prefix + ByteReader.littleEndian(bytes, offset, prefix);
    }

    /** Cuts the next image from an event's bytes, and checks that it lies within them and holds possible values. */
    Row read(byte[] bytes, ByteReader in, ColumnSet columns, ColumnSet jsonDiffs) {
        boolean hasDiffs = !jsonDiffs.isEmpty();
        int start = in.skip((columns.size() + 7) / 8);
        for (int rank = 0; rank < columns.size(); rank++) {
            if (!bit(bytes, start, rank)) {
                int column = columns.get(rank);
                int content = in.skip(valueLength(column, bytes, in.position())) + prefixLengths[column];
                if (hasDiffs && jsonDiffs.contains(column)) {
                    JsonForm.checkDiffs(bytes, content, in.position());
                } else if (checked[column]) {
                    ValueChecks.check(types.get(column), bytes, content, in.position());
                }
            }
        }
        return new Row(columns, jsonDiffs, bytes, start, in.position());
    }

    ColumnSet readColumns(byte[] bytes, ByteReader in) {
        int start = in.skip((size() + 7) / 8);
        for (int column = 0; column < size(); column++) {
            if (!bit(bytes, start, column)) {
                return ColumnSet.matching(size(), i -> bit(bytes, start, i));
            }
        }
        return all;
    }

    static boolean bit(byte[] bytes, int start, int index) {
        return (bytes[start + (index >> 3)] >> (index & 7) & 1) != 0;
    }
}
