package dev.baton.tools.types;

import dev.baton.applier.schema.text.CellValue;
import org.jspecify.annotations.Nullable;

/**
 * What a replica does with one value.
 *
 * @param error MySQL's number, or 0
 * @param stored if it is {@link Effect#STOPS}, what {@code --allow-loss} would store. Null after an error, and for a
 *     default that is not known here
 */
public record ValueOutcome(
        Effect effect, int error, @Nullable CellValue stored) {
    /** From the best to the worst. */
    public enum Effect {
        INTACT,
        /** Rather than alter the value. */
        STOPS,
        /** It cannot decode the value. */
        FAILS,
        /** By the check of the types, whatever the value. */
        REFUSED,
        /** It goes on, with a value that means something else or that the column does not admit. */
        CORRUPTS
    }
}
