package dev.baton.applier.binlog.value;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.WireType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** FLOAT and DOUBLE values, both as doubles. */
public final class Reals {
    /** Decimal text of up to so many digits survives a trip through a double. */
    private static final int SURE_DIGITS = 15;

    private Reals() {}

    public static double read(WireType wire, byte[] bytes, int offset) {
        long bits = ByteReader.littleEndian(bytes, offset, wire.fixedLength());
        double value =
                wire.type() == ColumnType.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
        if (!Double.isFinite(value)) {
            throw ByteReader.damaged("it holds a " + wire.type() + " that is no number");
        }
        return value;
    }

    public static void write(WireType wire, double value, ByteSink out) {
        long bits =
                wire.type() == ColumnType.FLOAT ? Float.floatToIntBits((float) value) : Double.doubleToLongBits(value);
        out.littleEndian(bits, wire.fixedLength());
    }

    /** The nearest value that the type has. */
    public static double narrow(WireType wire, double value) {
        return wire.type() == ColumnType.FLOAT ? (float) value : value;
    }

    /** The fewest digits that read back as this double, which {@code Double.toString} misses before Java 19. */
    public static BigDecimal shortest(double value) {
        BigDecimal exact = new BigDecimal(value);
        for (int digits = SURE_DIGITS; ; digits++) {
            BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
            if (rounded.doubleValue() == value) {
                return rounded;
            }
        }
    }
}
