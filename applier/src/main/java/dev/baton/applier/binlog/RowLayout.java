package dev.baton.applier.binlog;

import java.util.List;

/** The wire types of a table's columns, prepared for walking row images. Immutable. */
public final class RowLayout {
    private final List<WireType> types;
    private final int[] prefixLengths;
    private final int[] fixedLengths;
    private final ColumnSet all;
    private final ColumnSet jsonColumns;

    public RowLayout(List<WireType> types) {
        this.types = List.copyOf(types);
        prefixLengths = types.stream().mapToInt(WireType::prefixLength).toArray();
        fixedLengths = types.stream().mapToInt(WireType::fixedLength).toArray();
        all = ColumnSet.matching(types.size(), column -> true);
        jsonColumns =
                ColumnSet.matching(types.size(), column -> types.get(column).type() == ColumnType.JSON);
    }

    public int size() {
        return fixedLengths.length;
    }

    public WireType type(int column) {
        return types.get(column);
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

    /** Cuts the next image from an event's bytes, and checks that it lies within them. */
    Row read(byte[] bytes, ByteReader in, ColumnSet columns, ColumnSet jsonDiffs) {
        int start = in.skip((columns.size() + 7) / 8);
        for (int rank = 0; rank < columns.size(); rank++) {
            if (!bit(bytes, start, rank)) {
                in.skip(valueLength(columns.get(rank), bytes, in.position()));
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
