package dev.baton.applier.binlog;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** An immutable set of column indexes, in ascending order. */
public final class ColumnSet {
    public static final ColumnSet NONE = new ColumnSet(new BitSet());

    private final BitSet bits;
    private final int[] indexes;

    private ColumnSet(BitSet bits) {
        this.bits = bits;
        indexes = new int[bits.cardinality()];
        for (int i = 0, column = bits.nextSetBit(0); column >= 0; column = bits.nextSetBit(column + 1)) {
            indexes[i++] = column;
        }
    }

    /** Those of the first {@code count} columns that pass the test. */
    public static ColumnSet matching(int count, IntPredicate test) {
        BitSet bits = new BitSet(count);
        for (int column = 0; column < count; column++) {
            bits.set(column, test.test(column));
        }
        return new ColumnSet(bits);
    }

    public static ColumnSet of(Collection<Integer> columns) {
        BitSet bits = new BitSet();
        columns.forEach(bits::set);
        return new ColumnSet(bits);
    }

    public int size() {
        return indexes.length;
    }

    public boolean isEmpty() {
        return indexes.length == 0;
    }

    /** The column at the given rank, from 0 up to {@link #size()}. */
    public int get(int rank) {
        return indexes[rank];
    }

    public boolean contains(int column) {
        return bits.get(column);
    }

    public boolean containsAll(ColumnSet other) {
        if (other.indexes == indexes) {
            return true;
        }
        for (int column : other.indexes) {
            if (!bits.get(column)) {
                return false;
            }
        }
        return true;
    }

    /** Appends the bitmap of the columns from {@code start} up to {@code end}. */
    public void write(ByteSink out, int start, int end) {
        out.bytes(Arrays.copyOf(bits.get(start, end).toByteArray(), (end - start + 7) / 8));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof ColumnSet set && bits.equals(set.bits));
    }

    @Override
    public int hashCode() {
        return bits.hashCode();
    }

    @Override
    public String toString() {
        return bits.toString();
    }
}
