package dev.baton.tools.check;

import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rules.ColumnPatterns;
import dev.baton.applier.plan.types.ColumnPlan;
import dev.baton.applier.plan.types.ConversionRules;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.plan.types.TypeNames;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.types.Charsets;
import dev.baton.channel.checks.Finding;
import dev.baton.channel.checks.Finding.Level;
import dev.baton.channel.checks.Finding.Topic;
import dev.baton.copy.scan.RowMetadata;
import dev.baton.text.Figures;
import dev.baton.tools.explain.OutcomeText;
import dev.baton.tools.types.ColumnSimulation;
import dev.baton.tools.types.ColumnSimulation.Replica;
import dev.baton.tools.types.Hazard;
import dev.baton.tools.types.TypePair;
import dev.baton.tools.types.ValueOutcome.Effect;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One source column against the target's: the verdict on the types, their hazards, and what a scan made of those. */
final class ColumnCheck {
    /**
     * @param actual the source's column as it is now
     * @param source as it is planned
     * @param place the index of the column of {@code table} that gets its values, or -1
     */
    record Columns(ColumnDefinition actual, ColumnDefinition source, TableDefinition table, int place) {}

    private final Columns columns;
    private final Charsets charsets;
    private final Replica replica;
    private final @Nullable TypePair pair;
    private final List<Hazard> hazards;
    private CheckReport.@Nullable Scan scan;

    ColumnCheck(ApplierOptions options, RowMetadata metadata, Charsets charsets, Columns columns, boolean allowsLoss) {
        this.columns = columns;
        this.charsets = charsets;
        replica = new Replica(options.semantics(), options.conversions(), metadata, allowsLoss);
        pair = columns.place < 0
                ? null
                : new TypePair(columns.source, columns.table.columns().get(columns.place));
        hazards = pair == null ? List.of() : pair.hazards(replica, charsets);
    }

    /** baton's simulation and a native replica's for today's rows, or none if there is nothing to look for. */
    List<ColumnSimulation> simulations() {
        if (pair == null || hazards.isEmpty()) {
            return List.of();
        }
        TypePair today = new TypePair(columns.actual, pair.target());
        Replica permitted = today.permitting(replica);
        return today.fit() == TypePair.Fit.INCOMPATIBLE
                ? List.of()
                : List.of(today.simulation(permitted, charsets), today.simulation(permitted.asMysql(), charsets));
    }

    void scanned(CheckReport.Scan result) {
        scan = result;
    }

    CheckReport.Column report() {
        ColumnDefinition source = columns.source;
        if (pair == null) {
            return new CheckReport.Column(source.name(), typeOf(source), null, null, null, null, hazards, null);
        }
        return new CheckReport.Column(
                source.name(),
                typeOf(source),
                pair.target().name(),
                typeOf(pair.target()),
                pair.fit(),
                pair.needs(),
                hazards,
                scan);
    }

    /** With its nullability only where that differs. */
    private String typeOf(ColumnDefinition column) {
        boolean shown =
                pair != null && pair.source().nullable() != pair.target().nullable() && !column.nullable();
        return TypeNames.declared(column) + (shown ? " NOT NULL" : "");
    }

    List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        if (pair == null) {
            return findings;
        }
        String subject = "Column " + pair.target().name();
        ConversionRules rules = new ConversionRules(replica.semantics(), replica.flags(), charsets);
        if (rules.plan(replica.metadata().logged(pair.source()), pair.target()) instanceof ColumnPlan.Refused refused) {
            findings.add(new Finding(
                    Level.PROBLEM,
                    Topic.TYPE,
                    ErrorNumber.CONVERSION_REFUSED,
                    subject + " " + refused.why() + ".",
                    refused.remedy()));
        }
        if (!hazards.isEmpty()) {
            StringJoiner message = new StringJoiner("\n");
            hazards.forEach(hazard -> message.add(subject + ", " + OutcomeText.of(hazard) + "."));
            if (scan != null) {
                message.add(scanText(scan));
            }
            findings.add(new Finding(
                    hazards.stream().anyMatch(this::isProblem) ? Level.PROBLEM : Level.WARNING,
                    Topic.VALUE,
                    message.toString(),
                    fix(pair)));
        }
        return findings;
    }

    private boolean isProblem(Hazard hazard) {
        Effect effect = hazard.baton().effect();
        if (effect == Effect.INTACT || (replica.allowsLoss() && effect == Effect.CORRUPTS)) {
            return false;
        }
        // Today's rows say nothing about a type that the source is yet to get.
        boolean cleared = scan != null && scan.baton().count() == 0 && columns.actual.equals(columns.source);
        return !cleared
                || effect == Effect.FAILS
                || (effect == Effect.CORRUPTS && hazard.cause() == Hazard.Cause.MEMBERS);
    }

    private String fix(TypePair types) {
        boolean onlyNull = hazards.stream().allMatch(hazard -> hazard.cause() == Hazard.Cause.NULLABILITY);
        String type = types.source().members().isEmpty()
                ? TypeNames.of(types.source())
                : "the source's members in their order";
        String change = onlyNull ? "Allow NULL on the target" : "Give the target's column " + type;
        if (hazards.stream().anyMatch(hazard -> hazard.baton().effect() == Effect.STOPS)) {
            return change + ", or accept the loss with --allow-loss="
                    + ColumnPatterns.typed(columns.table.name(), types.target().name()) + "."
                    + (scan == null && columns.actual.equals(columns.source) ? " --scan counts the rows." : "");
        } else if (hazards.stream().allMatch(hazard -> hazard.baton().effect() == Effect.INTACT)) {
            return "None for baton. For a native replica: " + Character.toLowerCase(change.charAt(0))
                    + change.substring(1) + ".";
        }
        return change + (replica.semantics() == Semantics.NATIVE ? ", or use --semantics=safe." : ".");
    }

    private static String scanText(CheckReport.Scan scan) {
        String text = "Of " + Figures.counted(scan.rows(), "row") + " today, ";
        if (scan.baton().equals(scan.mysql())) {
            return text + hitsText(scan.baton()) + ".";
        }
        return text + "for baton " + hitsText(scan.baton()) + ".\nFor a native replica " + hitsText(scan.mysql()) + ".";
    }

    private static String hitsText(CheckReport.Hits hits) {
        return hits.count() == 0
                ? "none is affected"
                : hits.count() + (hits.count() == 1 ? " is" : " are") + " affected: " + String.join("; ", hits.keys())
                        + (hits.count() > hits.keys().size() ? "; …" : "");
    }
}
