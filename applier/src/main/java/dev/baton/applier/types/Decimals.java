package dev.baton.applier.types;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.WireType;
import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * DECIMAL's binary form: big-endian groups of nine digits, counted outwards from the point. A negative value has every
 * bit inverted, and then every value has its first bit flipped.
 */
public final class Decimals {
    private static final int GROUP = 9;
    private static final int LONG_DIGITS = 18;
    private static final int SIGN_BIT = 0x80;
    private static final int[] POWERS = {
        1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000
    };

    private Decimals() {}

    public static BigDecimal read(byte[] bytes, int offset, int precision, int scale) {
        boolean negative = (bytes[offset] & SIGN_BIT) == 0;
        long small = 0;
        BigInteger large = BigInteger.ZERO;
        int at = offset;
        for (int done = 0; done < precision; ) {
            int digits = groupDigits(done, precision, scale);
            int length = WireType.decimalLength(digits);
            long group = ByteReader.bigEndian(bytes, at, length) ^ mask(negative, at == offset, length);
            if (group >= POWERS[digits]) {
                throw ByteReader.damaged("it holds an impossible DECIMAL value");
            }
            if (precision <= LONG_DIGITS) {
                small = small * POWERS[digits] + group;
            } else {
                large = large.multiply(BigInteger.valueOf(POWERS[digits])).add(BigInteger.valueOf(group));
            }
            at += length;
            done += digits;
        }
        BigDecimal value = precision <= LONG_DIGITS ? BigDecimal.valueOf(small, scale) : new BigDecimal(large, scale);
        return negative ? value.negate() : value;
    }

    /** @throws ArithmeticException if the value does not fit */
    public static void write(BigDecimal value, int precision, int scale, ByteSink out) {
        String unscaled = value.setScale(scale).unscaledValue().abs().toString();
        if (unscaled.length() > precision) {
            throw new ArithmeticException("The value has more than " + precision + " digits");
        }
        String text = "0".repeat(precision - unscaled.length()) + unscaled;
        for (int done = 0; done < precision; ) {
            int digits = groupDigits(done, precision, scale);
            int length = WireType.decimalLength(digits);
            long group = Integer.parseInt(text, done, done + digits, 10);
            out.bigEndian(group ^ mask(value.signum() < 0, done == 0, length), length);
            done += digits;
        }
    }

    /** The size of the group that follows the first {@code done} digits. */
    private static int groupDigits(int done, int precision, int scale) {
        int beforePoint = precision - scale - done;
        return beforePoint > 0 ? (beforePoint - 1) % GROUP + 1 : Math.min(GROUP, precision - done);
    }

    private static long mask(boolean negative, boolean first, int length) {
        return (negative ? (1L << (8 * length)) - 1 : 0) ^ (first ? (long) SIGN_BIT << (8 * (length - 1)) : 0);
    }
}
