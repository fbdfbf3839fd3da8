package dev.baton.tools.explain;

import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.plan.types.TypeConversion;
import dev.baton.applier.plan.types.TypeNames;
import dev.baton.applier.plan.types.TypedValues;
import dev.baton.applier.schema.text.CellValue;
import dev.baton.applier.schema.types.BuiltInCharsets;
import dev.baton.applier.support.Printable;
import dev.baton.copy.scan.RowMetadata;
import dev.baton.text.TextTable;
import dev.baton.tools.types.ColumnSimulation;
import dev.baton.tools.types.ColumnSimulation.Replica;
import dev.baton.tools.types.Declaration;
import dev.baton.tools.types.Hazard;
import dev.baton.tools.types.TypePair;
import dev.baton.tools.types.ValueOutcome;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a pair of types replicates under each value of {@code replica_type_conversions}.
 *
 * @param value the one that was tried, if any
 * @param hazards once the pair is permitted
 */
public record TypeExplanation(
        String sourceType,
        String targetType,
        TypePair.Fit verdict,
        @Nullable TypeConversion needs,
        @Nullable CellValue value,
        List<Mode> modes,
        List<Hazard> hazards) {

    /** @param outcomes of the value under each semantics; empty without a value */
    public record Mode(String replicaTypeConversions, boolean permitted, Map<String, ValueOutcome> outcomes) {}

    /**
     * @param typed a value to try, or null
     * @param chosen the only mode to show, or null for all that differ
     * @throws IllegalArgumentException if a column cannot hold the value or its own default
     */
    public static TypeExplanation of(
            Declaration source,
            Declaration target,
            @Nullable String typed,
            @Nullable Set<TypeConversion> chosen,
            RowMetadata metadata) {
        TypePair pair = new TypePair(source.column(), target.column());
        byte[] value = typed == null ? null : TypedValues.encode(source.column(), typed);
        List<Mode> modes = new ArrayList<>();
        for (Set<TypeConversion> flags : chosen == null ? modesOf(pair) : List.of(chosen)) {
            Map<String, ValueOutcome> outcomes = new LinkedHashMap<>();
            boolean permitted = false;
            for (Semantics semantics : List.of(Semantics.NATIVE, Semantics.SAFE)) {
                ColumnSimulation simulation =
                        pair.simulation(new Replica(semantics, flags, metadata, false), BuiltInCharsets.INSTANCE);
                permitted = !simulation.isRefused();
                if (typed != null) {
                    outcomes.put(
                            semantics.name().toLowerCase(Locale.ROOT),
                            simulation.outcome(value, value == null ? target.valueForNull() : null));
                }
            }
            modes.add(new Mode(TypeConversion.text(flags), permitted, outcomes));
        }
        Replica baton = new Replica(Semantics.SAFE, chosen == null ? Set.of() : chosen, metadata, false);
        return new TypeExplanation(
                TypeNames.declared(source.column()),
                TypeNames.declared(target.column()),
                pair.fit(),
                pair.needs(),
                typed == null ? null : ColumnSimulation.show(source.column(), value),
                modes,
                pair.hazards(baton, BuiltInCharsets.INSTANCE));
    }

    /** The flags for signedness matter only between integers of two widths. */
    private static List<Set<TypeConversion>> modesOf(TypePair pair) {
        List<Set<TypeConversion>> modes = new ArrayList<>(List.of(
                Set.of(),
                Set.of(TypeConversion.ALL_NON_LOSSY),
                Set.of(TypeConversion.ALL_LOSSY),
                Set.of(TypeConversion.ALL_LOSSY, TypeConversion.ALL_NON_LOSSY)));
        TypeConversion needed = pair.needs();
        if (needed != null && pair.source().wire().type().isInteger()) {
            modes.add(Set.of(needed, TypeConversion.ALL_SIGNED));
            modes.add(Set.of(needed, TypeConversion.ALL_UNSIGNED));
        }
        return modes;
    }

    public void print(PrintWriter out) {
        out.println(Printable.of(OutcomeText.shortened(sourceType) + " to " + OutcomeText.shortened(targetType)) + " "
                + verdictText() + ".\n");
        TextTable table = value == null
                ? new TextTable("replica_type_conversions", "Verdict")
                : new TextTable("replica_type_conversions", "native (as MySQL)", "safe (baton's default)");
        for (Mode mode : modes) {
            List<Object> cells = new ArrayList<>();
            cells.add(mode.replicaTypeConversions.isEmpty() ? "(empty)" : mode.replicaTypeConversions);
            if (value == null) {
                cells.add(mode.permitted ? "permitted" : "error " + ErrorNumber.CONVERSION_REFUSED);
            } else {
                mode.outcomes.values().forEach(outcome -> cells.add(OutcomeText.of(outcome, value)));
            }
            table.add(cells.toArray());
        }
        if (value != null) {
            out.println("What is stored for " + OutcomeText.shortened(value.toString()) + ":");
        }
        table.print(out, "  ");
        if (!hazards.isEmpty()) {
            out.println("\nWhere it is permitted, mind:");
            hazards.forEach(hazard -> out.println("  " + OutcomeText.of(hazard)));
        }
    }

    private String verdictText() {
        return switch (verdict) {
            case EQUAL -> "counts as equal, and needs no conversion flag";
            case OTHER_LAYOUT -> "changes between the forms from before and after 5.6, and needs no conversion flag";
            case WIDENING -> "counts as a widening, and needs " + needs;
            case NARROWING -> "counts as a narrowing, and needs " + needs;
            case INCOMPATIBLE -> "is refused: no setting converts between these two";
        };
    }
}
