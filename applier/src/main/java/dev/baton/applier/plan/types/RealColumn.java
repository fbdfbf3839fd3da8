package dev.baton.applier.plan.types;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.value.Reals;
import dev.baton.applier.schema.ColumnDefinition;
import java.math.BigDecimal;

/** What a FLOAT or DOUBLE column makes of a number. */
public final class RealColumn {
    private static final double NOT_ROUNDED = 0;

    private final ColumnDefinition column;
    private final double stepsPerOne;
    private final double max;

    public RealColumn(ColumnDefinition column) {
        this.column = column;
        double typeMax = column.wire().type() == ColumnType.FLOAT ? Float.MAX_VALUE : Double.MAX_VALUE;
        Integer scale = column.scale();
        stepsPerOne = scale == null ? NOT_ROUNDED : powerOfTen(scale);
        max = scale == null ? typeMax : Math.min(typeMax, powerOfTen(column.precision() - scale) - 1 / stepsPerOne);
    }

    public double stored(double value) {
        return Reals.narrow(column.wire(), clamp(round(value)));
    }

    /** To the D of (M,D). MySQL splits the value at its floor to do so, in double arithmetic. */
    public double round(double value) {
        double floor = Math.floor(value);
        return stepsPerOne == NOT_ROUNDED ? value : floor + Math.rint((value - floor) * stepsPerOne) / stepsPerOne;
    }

    public double clamp(double value) {
        return column.unsigned() && value < 0 ? 0 : Math.max(-max, Math.min(max, value));
    }

    private static double powerOfTen(int exponent) {
        return BigDecimal.TEN.pow(exponent).doubleValue();
    }
}
