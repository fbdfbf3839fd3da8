package dev.baton.tools.explain;

import dev.baton.applier.schema.text.CellValue;
import dev.baton.tools.types.Hazard;
import dev.baton.tools.types.ValueOutcome;
import dev.baton.tools.types.ValueOutcome.Effect;
import java.util.Locale;

/** Words what replicas do with values. */
public final class OutcomeText {
    private static final int LONGEST_VALUE = 48;

    private OutcomeText() {}

    /** Such as "signedness: for 255 a native replica silently stores -1; baton keeps it". */
    public static String of(Hazard hazard) {
        String subject = hazard.cause().name().toLowerCase(Locale.ROOT) + ": for " + shortened(hazard.example());
        String mysql = verb(hazard, hazard.mysql());
        String baton = verb(hazard, hazard.baton());
        return subject + " a native replica " + mysql
                + (mysql.equals(baton) ? ", and so does baton" : "; baton " + baton);
    }

    private static String verb(Hazard hazard, ValueOutcome outcome) {
        CellValue stored = outcome.stored();
        return switch (outcome.effect()) {
            case INTACT -> "keeps it";
            case STOPS -> "stops";
            case FAILS, REFUSED -> "stops with error " + outcome.error();
            case CORRUPTS -> {
                if (hazard.cause() == Hazard.Cause.LENGTH) {
                    yield "silently cuts it or overfills the column";
                } else if (hazard.cause() == Hazard.Cause.GEOMETRY) {
                    yield "silently stores another value";
                } else if (stored == null) {
                    yield "silently stores the default";
                }
                yield stored.toString().equals(hazard.example())
                        ? "silently stores it, though the column does not admit it"
                        : "silently stores " + shortened(stored.toString());
            }
        };
    }

    /** For a cell of a table. */
    static String of(ValueOutcome outcome, CellValue original) {
        CellValue value = outcome.stored();
        String stored = value == null ? "the default" : shortened(value.toString());
        if (outcome.effect() == Effect.CORRUPTS) {
            return stored + (original.equals(value) ? " (not valid there)" : " (altered)");
        } else if (outcome.effect() == Effect.STOPS) {
            return (outcome.error() == 0 ? "stops" : "error " + outcome.error()) + "; with --allow-loss " + stored;
        }
        return outcome.effect() == Effect.INTACT ? stored : "error " + outcome.error();
    }

    /** The start and the end of a long value, which is where a cut shows. */
    public static String shortened(String value) {
        int length = value.codePointCount(0, value.length());
        if (length <= LONGEST_VALUE) {
            return value;
        }
        return value.substring(0, value.offsetByCodePoints(0, LONGEST_VALUE / 2)) + "…"
                + value.substring(value.offsetByCodePoints(value.length(), -LONGEST_VALUE / 6)) + " [" + length
                + " long]";
    }
}
