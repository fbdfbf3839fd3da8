package dev.baton.applier.binlog;

import static dev.baton.applier.binlog.ByteReader.bigEndian;
import static dev.baton.applier.binlog.ByteReader.littleEndian;

import dev.baton.applier.error.StopException;

/**
 * Refuses values that no server could have logged. The target copies a row image into its tables and indexes largely
 * unchecked. What a server can hold passes: zero dates, ill-formed text, and an ENUM index beyond the members.
 */
public final class ValueChecks {
    private static final int MAX_YEAR = 9999;
    private static final int MAX_TIME_HOUR = 838;
    private static final int MAX_VECTOR_BYTES = 16_383 * Float.BYTES;
    /** By the bytes that a fraction takes. */
    private static final int[] FRACTION_LIMITS = {1, 100, 10_000, 1_000_000};

    private static final int POINT = 1;
    private static final int LINE = 2;
    private static final int POLYGON = 3;
    private static final int COLLECTION = 7;
    private static final int POINT_BYTES = 2 * Double.BYTES;

    private ValueChecks() {}

    /** Whether some bytes are no value of the type. */
    static boolean concerns(ColumnType type) {
        return switch (type) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, YEAR, BIT, ENUM, SET, BLOB, OLD_TIMESTAMP -> false;
            default -> true;
        };
    }

    /** Stops replication unless the bytes, which lack their length prefix, are a value of the type. */
    public static void check(WireType wire, byte[] bytes, int start, int end) {
        switch (wire.type()) {
            case CHAR, VARCHAR -> {
                if (end - start > wire.size()) {
                    throw ByteReader.damaged("it holds " + (end - start) + " bytes for a column of " + wire.size());
                }
            }
            case DECIMAL -> DecimalGroups.check(bytes, start, wire.size(), wire.scale());
            case JSON -> JsonForm.check(bytes, start, end);
            default -> {
                if (!isPossible(wire.type(), bytes, start, end - start)) {
                    throw impossible(wire.type());
                }
            }
        }
    }

    static StopException impossible(ColumnType type) {
        return ByteReader.damaged("it holds an impossible " + type + " value");
    }

    private static boolean isPossible(ColumnType type, byte[] bytes, int start, int length) {
        return switch (type) {
            case FLOAT -> Float.isFinite(Float.intBitsToFloat((int) littleEndian(bytes, start, length)));
            case DOUBLE -> Double.isFinite(Double.longBitsToDouble(littleEndian(bytes, start, length)));
            case DATE -> {
                long date = littleEndian(bytes, start, length);
                yield date >> 9 <= MAX_YEAR && (date >> 5 & 15) <= 12;
            }
            case TIME -> {
                long size = Math.abs(bigEndian(bytes, start, length) - (1L << (8 * length - 1)));
                int fractionBits = 8 * (length - 3);
                yield isClock(size >> fractionBits, MAX_TIME_HOUR)
                        && (size & ((1L << fractionBits) - 1)) < FRACTION_LIMITS[length - 3];
            }
            case DATETIME ->
                isDateTime(bigEndian(bytes, start, 5) - (1L << 39)) && isFraction(bytes, start + 5, length - 5);
            case TIMESTAMP -> isFraction(bytes, start + 4, length - 4);
            case OLD_TIME -> isClockInDigits(Math.abs(ByteReader.signedLittleEndian(bytes, start, 3)), MAX_TIME_HOUR);
            case OLD_DATETIME -> isDateTimeInDigits(littleEndian(bytes, start, length));
            case VECTOR -> length % Float.BYTES == 0 && length <= MAX_VECTOR_BYTES;
            case GEOMETRY -> length == 0 || isGeometry(new ByteReader(bytes, start, start + length));
            default -> true;
        };
    }

    /** From the lowest bit: 6 of seconds, 6 of minutes, then the hours. */
    static boolean isClock(long clock, int maxHour) {
        return clock >= 0 && clock >> 12 <= maxHour && (clock >> 6 & 63) < 60 && (clock & 63) < 60;
    }

    /** Above 17 bits of clock: 5 of the day, then the month plus 13 times the year. */
    static boolean isDateTime(long packed) {
        return packed >= 0 && packed >> 22 < (MAX_YEAR + 1) * 13 && isClock(packed & 0x1FFFF, 23);
    }

    private static boolean isFraction(byte[] bytes, int start, int length) {
        return bigEndian(bytes, start, length) < FRACTION_LIMITS[length];
    }

    private static boolean isClockInDigits(long clock, int maxHour) {
        return clock / 10_000 <= maxHour && clock / 100 % 100 < 60 && clock % 100 < 60;
    }

    private static boolean isDateTimeInDigits(long digits) {
        long date = digits / 1_000_000;
        return digits >= 0
                && date / 10_000 <= MAX_YEAR
                && date / 100 % 100 <= 12
                && date % 100 <= 31
                && isClockInDigits(digits % 1_000_000, 23);
    }

    /** An SRID, then WKB. A collection's parts follow it, so counting them needs no recursion. */
    private static boolean isGeometry(ByteReader in) {
        in.skip(4);
        for (long pending = 1; pending > 0; pending--) {
            int order = in.u8();
            long kind = count(in, order);
            if (order > 1 || kind < POINT || kind > COLLECTION) {
                return false;
            } else if (kind == POINT) {
                in.skip(POINT_BYTES);
            } else if (kind > POLYGON) {
                pending += count(in, order);
            } else {
                for (long lines = kind == LINE ? 1 : count(in, order); lines > 0; lines--) {
                    in.skip(count(in, order) * POINT_BYTES);
                }
            }
        }
        return in.remaining() == 0;
    }

    private static long count(ByteReader in, int order) {
        long value = in.unsigned(4);
        return order == 0 ? Integer.toUnsignedLong(Integer.reverseBytes((int) value)) : value;
    }
}
