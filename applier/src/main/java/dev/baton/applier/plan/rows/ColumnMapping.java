package dev.baton.applier.plan.rows;

import dev.baton.applier.plan.types.ValueConverter;
import org.jspecify.annotations.Nullable;

/**
 * How a target column gets its values.
 *
 * @param source the source column's index, if it has one
 * @param converter null if the bytes are copied
 * @param forNull what stands in for NULL, or null if NULL is passed on
 * @param refusesNull whether a NULL would be stored as something else
 * @param allowsLoss whether an altered value is stored; if not, it stops replication
 */
record ColumnMapping(
        int source,
        @Nullable ValueConverter converter,
        byte @Nullable [] forNull,
        boolean refusesNull,
        boolean allowsLoss) {

    /** Gives every row the same value. */
    static ColumnMapping constant(byte[] value) {
        return new ColumnMapping(ColumnPairing.UNPAIRED, null, value, false, false);
    }

    boolean isConstant() {
        return source == ColumnPairing.UNPAIRED;
    }

    boolean copies() {
        return converter == null && forNull == null && (!refusesNull || allowsLoss);
    }
}
