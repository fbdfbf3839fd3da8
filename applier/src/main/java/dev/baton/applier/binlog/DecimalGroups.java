package dev.baton.applier.binlog;

/** The groups of up to nine digits that a DECIMAL's binary form consists of. */
public final class DecimalGroups {
    private static final int GROUP = 9;
    private static final int SIGN_BIT = 0x80;
    private static final int[] POWERS = {
        1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000
    };

    private DecimalGroups() {}

    /** The size of the group that follows the first {@code done} digits. */
    public static int digitsAfter(int done, int precision, int scale) {
        int beforePoint = precision - scale - done;
        return beforePoint > 0 ? (beforePoint - 1) % GROUP + 1 : Math.min(GROUP, precision - done);
    }

    public static int powerOfTen(int digits) {
        return POWERS[digits];
    }

    public static boolean isNegative(byte[] bytes, int start) {
        return (bytes[start] & SIGN_BIT) == 0;
    }

    /** The bits that are inverted in a group of so many bytes. */
    public static long mask(boolean negative, boolean first, int length) {
        return (negative ? (1L << (8 * length)) - 1 : 0) ^ (first ? (long) SIGN_BIT << (8 * (length - 1)) : 0);
    }

    /** The group at {@code at} of the value at {@code start}. Stops replication if it has too many digits. */
    public static long read(byte[] bytes, int start, int at, int digits) {
        int length = WireType.decimalLength(digits);
        long group = ByteReader.bigEndian(bytes, at, length) ^ mask(isNegative(bytes, start), at == start, length);
        if (group >= POWERS[digits]) {
            throw ValueChecks.impossible(ColumnType.DECIMAL);
        }
        return group;
    }

    static void check(byte[] bytes, int start, int precision, int scale) {
        for (int done = 0, at = start; done < precision; ) {
            int digits = digitsAfter(done, precision, scale);
            read(bytes, start, at, digits);
            at += WireType.decimalLength(digits);
            done += digits;
        }
    }
}
