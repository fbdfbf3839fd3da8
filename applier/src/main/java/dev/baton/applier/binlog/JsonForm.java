package dev.baton.applier.binlog;

import dev.baton.applier.error.StopException;

/** MySQL's binary form of JSON: its type codes, and the check that a value has that form. */
public final class JsonForm {
    public static final int SMALL_OBJECT = 0;
    public static final int LARGE_OBJECT = 1;
    public static final int SMALL_ARRAY = 2;
    public static final int LARGE_ARRAY = 3;
    public static final int WORD = 4;
    public static final int INT16 = 5;
    public static final int UINT16 = 6;
    public static final int INT32 = 7;
    public static final int UINT32 = 8;
    public static final int INT64 = 9;
    public static final int UINT64 = 10;
    public static final int DOUBLE = 11;
    public static final int STRING = 12;
    public static final int OPAQUE = 15;

    /** The last operation of a partial update, after replace and insert, and the only one with no value. */
    public static final int REMOVE = 2;

    /** MySQL's own limit is 100. */
    static final int MAX_DEPTH = 128;

    private static final int WORD_COUNT = 3;
    private static final int MAX_DECIMAL_DIGITS = 81;

    private final byte[] bytes;

    /** Damaged offsets can point at the same bytes again and again. Sound ones never cover more than there is. */
    private long unclaimed;

    private JsonForm(byte[] bytes, int length) {
        this.bytes = bytes;
        unclaimed = length;
    }

    /** Stops replication unless the bytes are a document. No bytes stand for JSON's null. */
    public static void check(byte[] bytes, int start, int end) {
        if (start < end) {
            new JsonForm(bytes, end - start).value(bytes[start], start + 1L, end, 0);
        }
    }

    /** The same for the changes of a partial update. */
    static void checkDiffs(byte[] bytes, int start, int end) {
        for (ByteReader in = new ByteReader(bytes, start, end); in.remaining() > 0; ) {
            int operation = in.u8();
            ByteReader path = in.slice(in.packed());
            require(operation <= REMOVE && path.remaining() > 0 && path.u8() == '$');
            if (operation != REMOVE) {
                int value = in.skip(in.packed());
                require(value < in.position());
                check(bytes, value, in.position());
            }
        }
    }

    /** Whether a container's entry holds the value itself, and not its offset. */
    public static boolean isInlined(int type, int offsetSize) {
        return type >= WORD && type <= (offsetSize == 4 ? UINT32 : UINT16);
    }

    /** Seven bits to a byte, the lowest first; the eighth says that more follow. */
    public static long length(ByteReader in) {
        long length = 0;
        for (int shift = 0; shift <= 28; shift += 7) {
            int next = in.u8();
            length |= (next & 0x7FL) << shift;
            if (next < 0x80) {
                return length;
            }
        }
        throw malformed();
    }

    public static StopException malformed() {
        return ByteReader.damaged("it holds a malformed JSON value");
    }

    private void value(int type, long offset, int end, int depth) {
        require(offset < end);
        int at = (int) offset;
        switch (type) {
            case SMALL_OBJECT, LARGE_OBJECT -> container(at, end, true, type == LARGE_OBJECT ? 4 : 2, depth + 1);
            case SMALL_ARRAY, LARGE_ARRAY -> container(at, end, false, type == LARGE_ARRAY ? 4 : 2, depth + 1);
            case WORD -> require((bytes[at] & 0xFF) < WORD_COUNT);
            case INT16, UINT16 -> require(end - at >= 2);
            case INT32, UINT32 -> require(end - at >= 4);
            case INT64, UINT64 -> require(end - at >= 8);
            case DOUBLE -> require(Double.isFinite(Double.longBitsToDouble(number(at, 8, end))));
            case STRING -> content(new ByteReader(bytes, at, end));
            case OPAQUE -> opaque(new ByteReader(bytes, at, end));
            default -> throw malformed();
        }
    }

    private void container(int base, int outerEnd, boolean isObject, int offsetSize, int depth) {
        if (depth > MAX_DEPTH) {
            throw ByteReader.damaged("it holds JSON that is nested more than " + MAX_DEPTH + " deep");
        }
        long count = claim(number(base, offsetSize, outerEnd));
        long size = number(base + offsetSize, offsetSize, outerEnd);
        long header = 2L * offsetSize + count * ((isObject ? offsetSize + 2 : 0) + 1 + offsetSize);
        require(header <= size && size <= outerEnd - base);
        int end = base + (int) size;
        int entry = base + 2 * offsetSize;
        for (int i = 0; isObject && i < count; i++, entry += offsetSize + 2) {
            long offset = number(entry, offsetSize, end);
            require(offset >= header && offset + claim(number(entry + offsetSize, 2, end)) <= size);
        }
        for (int i = 0; i < count; i++, entry += 1 + offsetSize) {
            int type = bytes[entry];
            if (isInlined(type, offsetSize)) {
                value(type, entry + 1L, end, depth);
            } else {
                long offset = number(entry + 1, offsetSize, end);
                require(offset >= header);
                value(type, base + offset, end, depth);
            }
        }
    }

    /** The server trusts the decimals and temporals in here as it does those in columns. */
    private void opaque(ByteReader in) {
        int code = in.u8();
        int start = content(in);
        int length = in.position() - start;
        if (code == ColumnType.DECIMAL.code()) {
            require(length > 2);
            int precision = bytes[start] & 0xFF;
            int scale = bytes[start + 1] & 0xFF;
            require(precision > 0 && precision <= MAX_DECIMAL_DIGITS && scale <= precision);
            require(length - 2 == WireType.decimalLength(precision - scale) + WireType.decimalLength(scale));
            DecimalGroups.check(bytes, start + 2, precision, scale);
        } else if (code == ColumnType.OLD_TIMESTAMP.code()
                || (code >= ColumnType.DATE.code() && code <= ColumnType.OLD_DATETIME.code())) {
            require(length == Long.BYTES);
            long packed = ByteReader.littleEndian(bytes, start, length);
            require((Math.abs(packed) & 0xFFFFFF) < 1_000_000);
            require(
                    code == ColumnType.OLD_TIME.code()
                            ? ValueChecks.isClock(Math.abs(packed) >> 24, 1023)
                            : ValueChecks.isDateTime(packed >> 24));
        }
    }

    /** Moves past a length and as many bytes, and returns where those start. */
    private int content(ByteReader in) {
        long length = claim(length(in));
        require(length <= in.remaining());
        return in.skip(length);
    }

    private long number(int at, int size, int end) {
        require(end - at >= size);
        return ByteReader.littleEndian(bytes, at, size);
    }

    private long claim(long count) {
        unclaimed -= count;
        require(unclaimed >= 0);
        return count;
    }

    private static void require(boolean sound) {
        if (!sound) {
            throw malformed();
        }
    }
}
