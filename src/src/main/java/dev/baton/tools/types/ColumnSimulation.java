package dev.baton.tools.types;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.types.ColumnPlan;
import dev.baton.applier.plan.types.ConversionRules;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.plan.types.TypeConversion;
import dev.baton.applier.plan.types.ValueConverter;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.text.CellText;
import dev.baton.applier.schema.text.CellValue;
import dev.baton.applier.schema.types.Charsets;
import dev.baton.copy.scan.RowMetadata;
import dev.baton.tools.types.ValueOutcome.Effect;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One replica's treatment of one pair of columns. A value counts as intact if it ends as it would under safe semantics
 * with everything logged, and that finds no loss. For one thread.
 */
public final class ColumnSimulation {

    /**
     * The settings of a replica, and of the source that it reads.
     *
     * @param allowsLoss whether {@code --allow-loss} covers the column
     */
    public record Replica(Semantics semantics, Set<TypeConversion> flags, RowMetadata metadata, boolean allowsLoss) {
        /** MySQL's own replica with the same flags. */
        public Replica asMysql() {
            return new Replica(Semantics.NATIVE, flags, metadata, true);
        }
    }

    private final ColumnDefinition source;
    private final ColumnDefinition target;
    private final boolean stopsAtLoss;
    private final ColumnPlan plan;
    private final ColumnPlan ideal;
    private final ByteSink stored = new ByteSink();
    private final ByteSink wanted = new ByteSink();

    ColumnSimulation(ColumnDefinition source, ColumnDefinition target, Replica replica, Charsets charsets) {
        this.source = source;
        this.target = target;
        stopsAtLoss = replica.semantics() == Semantics.SAFE && !replica.allowsLoss();
        plan = new ConversionRules(replica.semantics(), replica.flags(), charsets)
                .plan(replica.metadata().logged(source), target);
        ideal = ConversionRules.exact(charsets).plan(RowMetadata.FULL.logged(source), target);
    }

    public boolean isRefused() {
        return plan instanceof ColumnPlan.Refused;
    }

    /** What becomes of a value that the target's column cannot hold. */
    Effect atLoss() {
        return stopsAtLoss ? Effect.STOPS : Effect.CORRUPTS;
    }

    /**
     * @param value in the source's form with its length prefix, or null for NULL
     * @param targetDefault likewise, or null if it is unknown
     */
    public ValueOutcome outcome(byte @Nullable [] value, byte @Nullable [] targetDefault) {
        if (!(plan instanceof ColumnPlan.Accepted accepted)) {
            return new ValueOutcome(Effect.REFUSED, ErrorNumber.CONVERSION_REFUSED, null);
        }
        if (value == null && target.nullable()) {
            return new ValueOutcome(Effect.INTACT, 0, CellValue.NULL);
        } else if (value == null) {
            byte[] instead = accepted.equalTypes() ? targetDefault : ConversionRules.zeroValue(target);
            return new ValueOutcome(
                    atLoss(),
                    stopsAtLoss ? ErrorNumber.NULL_NOT_ALLOWED : 0,
                    instead == null ? null : show(target, instead));
        }
        try {
            return new ValueOutcome(convert(value, 0, value.length), 0, show(target, stored.toArray()));
        } catch (StopException e) {
            return new ValueOutcome(Effect.FAILS, requireUndecodable(e).errorNumber(), null);
        }
    }

    /** For many rows. The pair must not be refused. */
    public Effect effect(Cells cells, int column) {
        if (cells.isNull(column)) {
            return target.nullable() ? Effect.INTACT : atLoss();
        }
        try {
            return convert(cells.bytes(), cells.start(column), cells.end(column));
        } catch (StopException e) {
            requireUndecodable(e);
            return Effect.FAILS;
        }
    }

    /** A stop with a cause is a server's failure to answer, and no verdict on the value. */
    private static StopException requireUndecodable(StopException stop) {
        if (stop.getCause() != null) {
            throw stop;
        }
        return stop;
    }

    private Effect convert(byte[] bytes, int start, int end) {
        if (!convert(plan, bytes, start, end, stored) && stopsAtLoss) {
            return Effect.STOPS;
        }
        boolean intact = convert(ideal, bytes, start, end, wanted)
                && Arrays.equals(stored.array(), 0, stored.size(), wanted.array(), 0, wanted.size());
        return intact ? Effect.INTACT : Effect.CORRUPTS;
    }

    private boolean convert(ColumnPlan how, byte[] bytes, int start, int end, ByteSink out) {
        ValueConverter converter = ((ColumnPlan.Accepted) how).converter();
        out.truncate(0);
        if (converter == null) {
            out.bytes(bytes, start, end);
            return true;
        }
        return converter.convert(bytes, start + source.wire().prefixLength(), end, out);
    }

    /** @param value with its length prefix */
    public static CellValue show(ColumnDefinition column, byte @Nullable [] value) {
        return value == null
                ? CellValue.NULL
                : new CellText(column).read(value, column.wire().prefixLength(), value.length);
    }
}
