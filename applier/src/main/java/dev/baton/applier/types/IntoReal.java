package dev.baton.applier.types;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.schema.ColumnDefinition;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Converts DECIMAL, FLOAT or DOUBLE to FLOAT or DOUBLE. A value is unharmed if converting it back gives the source's. */
final class IntoReal implements ValueConverter {
    private static final double NOT_ROUNDED = 0;

    private final WireType from;
    private final WireType to;
    private final boolean unsigned;
    private final double stepsPerOne;
    private final double max;

    IntoReal(WireType from, ColumnDefinition target) {
        this.from = from;
        to = target.wire();
        unsigned = target.unsigned();
        double typeMax = to.type() == ColumnType.FLOAT ? Float.MAX_VALUE : Double.MAX_VALUE;
        Integer scale = target.scale();
        stepsPerOne = scale == null ? NOT_ROUNDED : powerOfTen(scale);
        max = scale == null ? typeMax : Math.min(typeMax, powerOfTen(target.precision() - scale) - 1 / stepsPerOne);
    }

    @Override
    public boolean convert(byte[] source, int start, int end, ByteSink out) {
        if (from.type() == ColumnType.DECIMAL) {
            BigDecimal value = Decimals.read(source, start, from.size(), from.scale());
            double stored = fit(value.doubleValue());
            Reals.write(to, stored, out);
            return new BigDecimal(stored)
                                    .setScale(from.scale(), RoundingMode.HALF_UP)
                                    .compareTo(value)
                            == 0
                    || Reals.shortest(stored).compareTo(value) == 0;
        }
        double value = Reals.read(from, source, start);
        double stored = fit(value);
        if (from.equals(to) && isOnlyRoundedAgain(value, stored)) {
            stored = value;
        }
        Reals.write(to, stored, out);
        return Reals.narrow(from, stored) == value;
    }

    /** What the column stores. To round to (M,D), MySQL splits the value at its floor, in double arithmetic. */
    private double fit(double value) {
        double result = unsigned && value < 0 ? 0 : value;
        if (stepsPerOne != NOT_ROUNDED) {
            double floor = Math.floor(result);
            result = floor + Math.rint((result - floor) * stepsPerOne) / stepsPerOne;
        }
        return Reals.narrow(to, Math.max(-max, Math.min(max, result)));
    }

    /** That rounding can move its own result by a last bit, and the source's column may have the same (M,D). */
    private boolean isOnlyRoundedAgain(double value, double stored) {
        double lastBit = Math.ulp(value < 0 ? Math.min(value, -1) : value);
        return !(unsigned && value < 0) && Math.abs(stored - value) <= 2 * lastBit;
    }

    private static double powerOfTen(int exponent) {
        return BigDecimal.TEN.pow(exponent).doubleValue();
    }
}
