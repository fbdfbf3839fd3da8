package dev.baton.applier.plan.types;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.binlog.value.Decimals;
import dev.baton.applier.binlog.value.Reals;
import dev.baton.applier.schema.ColumnDefinition;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Converts DECIMAL, FLOAT or DOUBLE to FLOAT or DOUBLE. A value is unharmed if converting it back gives the source's. */
final class IntoReal implements ValueConverter {
    private final WireType from;
    private final WireType to;
    private final boolean unsigned;
    private final RealColumn column;

    IntoReal(WireType from, ColumnDefinition target) {
        this.from = from;
        to = target.wire();
        unsigned = target.unsigned();
        column = new RealColumn(target);
    }

    @Override
    public boolean convert(byte[] source, int start, int end, ByteSink out) {
        if (from.type() == ColumnType.DECIMAL) {
            BigDecimal value = Decimals.read(source, start, from.size(), from.scale());
            double stored = column.stored(value.doubleValue());
            Reals.write(to, stored, out);
            return new BigDecimal(stored)
                                    .setScale(from.scale(), RoundingMode.HALF_UP)
                                    .compareTo(value)
                            == 0
                    || Reals.shortest(stored).compareTo(value) == 0;
        }
        double value = Reals.read(from, source, start);
        double stored = column.stored(value);
        if (from.equals(to) && isOnlyRoundedAgain(value, stored)) {
            stored = value;
        }
        Reals.write(to, stored, out);
        return Reals.narrow(from, stored) == value;
    }

    /** Rounding to (M,D) can move its own result by a last bit, and the source's column may have the same (M,D). */
    private boolean isOnlyRoundedAgain(double value, double stored) {
        double lastBit = Math.ulp(value < 0 ? Math.min(value, -1) : value);
        return !(unsigned && value < 0) && Math.abs(stored - value) <= 2 * lastBit;
    }
}
