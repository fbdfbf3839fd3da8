package dev.baton.applier.binlog.value;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.DecimalGroups;
import dev.baton.applier.binlog.WireType;
import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * DECIMAL's binary form: big-endian groups of nine digits, counted outwards from the point. A negative value has every
 * bit inverted, and then every value has its first bit flipped.
 */
public final class Decimals {
    public static final int MAX_PRECISION = 65;

    private static final int LONG_DIGITS = 18;

    private Decimals() {}

    public static BigDecimal read(byte[] bytes, int offset, int precision, int scale) {
        boolean negative = DecimalGroups.isNegative(bytes, offset);
        long small = 0;
        BigInteger large = BigInteger.ZERO;
        int at = offset;
        for (int done = 0; done < precision; ) {
            int digits = DecimalGroups.digitsAfter(done, precision, scale);
            long group = DecimalGroups.read(bytes, offset, at, digits);
            if (precision <= LONG_DIGITS) {
                small = small * DecimalGroups.powerOfTen(digits) + group;
            } else {
                large = large.multiply(BigInteger.valueOf(DecimalGroups.powerOfTen(digits)))
                        .add(BigInteger.valueOf(group));
            }
            at += WireType.decimalLength(digits);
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
            int digits = DecimalGroups.digitsAfter(done, precision, scale);
            int length = WireType.decimalLength(digits);
            long group = Integer.parseInt(text, done, done + digits, 10);
            out.bigEndian(group ^ DecimalGroups.mask(value.signum() < 0, done == 0, length), length);
            done += digits;
        }
    }
}
