package dev.baton.applier.plan.types;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.binlog.value.Decimals;
import dev.baton.applier.binlog.value.Reals;
import dev.baton.applier.schema.ColumnDefinition;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Converts DECIMAL, FLOAT or DOUBLE to DECIMAL. A value is unharmed if converting it back gives the source's. */
final class IntoDecimal implements ValueConverter {
    private final WireType from;
    private final WireType to;
    private final BigDecimal min;
    private final BigDecimal max;

    IntoDecimal(WireType from, ColumnDefinition target) {
        this.from = from;
        to = target.wire();
        max = BigDecimal.TEN.pow(to.size()).subtract(BigDecimal.ONE).movePointLeft(to.scale());
        min = target.unsigned() ? BigDecimal.ZERO : max.negate();
    }

    @Override
    public boolean convert(byte[] source, int start, int end, ByteSink out) {
        if (from.type() == ColumnType.DECIMAL) {
            BigDecimal value = Decimals.read(source, start, from.size(), from.scale());
            return store(value, out).compareTo(value) == 0;
        }
        double value = Reals.read(from, source, start);
        return Reals.narrow(from, store(Reals.shortest(value), out).doubleValue()) == value;
    }

    private BigDecimal store(BigDecimal value, ByteSink out) {
        BigDecimal stored =
                value.setScale(to.scale(), RoundingMode.HALF_UP).min(max).max(min);
        Decimals.write(stored, to.size(), to.scale(), out);
        return stored;
    }
}
