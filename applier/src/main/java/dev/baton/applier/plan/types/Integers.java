package dev.baton.applier.plan.types;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.schema.ColumnDefinition;

/** Converts integers between widths and signs, clamping those that do not fit. */
final class Integers implements ValueConverter {
    private final boolean readUnsigned;
    private final boolean signGuessed;
    private final int length;
    private final long min;
    private final long max;

    /** @param signGuessed whether {@code readUnsigned} is a guess, so that a value which depends on it is a loss */
    Integers(boolean readUnsigned, boolean signGuessed, ColumnDefinition target) {
        this.readUnsigned = readUnsigned;
        this.signGuessed = signGuessed;
        length = target.wire().fixedLength();
        boolean unsigned = target.unsigned();
        max = Bits.lowest(8 * length - (unsigned ? 0 : 1));
        min = unsigned ? 0 : ~max;
    }

    @Override
    public boolean convert(byte[] source, int start, int end, ByteSink out) {
        long value = ByteReader.littleEndian(source, start, end - start);
        boolean topBit = source[end - 1] < 0;
        long stored;
        boolean fits;
        if (topBit && !readUnsigned) {
            value = ByteReader.signedLittleEndian(source, start, end - start);
            fits = value >= min;
            stored = fits ? value : min;
        } else {
            fits = Long.compareUnsigned(value, max) <= 0;
            stored = fits ? value : max;
        }
        out.littleEndian(stored, length);
        return fits && !(topBit && signGuessed);
    }
}
