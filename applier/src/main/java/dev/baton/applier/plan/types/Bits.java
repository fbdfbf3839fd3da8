package dev.baton.applier.plan.types;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.WireType;

/** Converts between BIT widths. A value that does not fit becomes all ones. */
record Bits(WireType to) implements ValueConverter {
    static long lowest(int count) {
        return -1L >>> (Long.SIZE - count);
    }

    @Override
    public boolean convert(byte[] source, int start, int end, ByteSink out) {
        long value = ByteReader.bigEndian(source, start, end - start);
        long max = lowest(to.size());
        boolean fits = (value & ~max) == 0;
        out.bigEndian(fits ? value : max, to.fixedLength());
        return fits;
    }
}
