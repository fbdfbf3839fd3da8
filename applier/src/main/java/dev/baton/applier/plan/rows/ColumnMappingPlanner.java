package dev.baton.applier.plan.rows;

import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.RowLayout;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.masks.RowMasker;
import dev.baton.applier.plan.masks.TableMasks;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rules.ColumnPairs;
import dev.baton.applier.plan.rules.ColumnPatterns;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.plan.types.ColumnPlan;
import dev.baton.applier.plan.types.ConversionRules;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.types.Charsets;
import dev.baton.filters.Names;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks a table map against the target's definition, column by column, and plans the conversions. */
final class ColumnMappingPlanner {
    private final Semantics semantics;
    private final ConversionRules rules;
    private final ConversionRules exactRules;
    private final Charsets charsets;
    private final RowAndColumnRules rowAndColumnRules;
    private final ColumnPairing pairing;
    private final ColumnPatterns allowedLoss;

    ColumnMappingPlanner(
            ApplierOptions options, Charsets charsets, RowAndColumnRules rowAndColumnRules, boolean ignoreCase) {
        this.charsets = charsets;
        this.rowAndColumnRules = rowAndColumnRules;
        semantics = options.semantics();
        rules = new ConversionRules(semantics, options.conversions(), charsets);
        exactRules = ConversionRules.exact(charsets);
        pairing = new ColumnPairing(semantics, rowAndColumnRules, new ColumnPairs(options.pairedColumns(), ignoreCase));
        allowedLoss = new ColumnPatterns(options.allowedLoss(), ignoreCase);
    }

    TablePlan plan(
            TableMap source,
            int sourceVersion,
            TableDefinition target,
            @Nullable SourceValue origin,
            @Nullable Alignment alignment) {
        int[] sources = pairing.pair(source, sourceVersion, target, origin, alignment, stop -> {
            throw stop;
        });
        RowMasker masker = TableMasks.plan(source, target, sources, rowAndColumnRules, charsets);
        Map<Integer, ColumnMapping> mappings = new HashMap<>();
        for (int column = 0; column < sources.length; column++) {
            if (sources[column] != ColumnPairing.UNPAIRED) {
                boolean retyped = alignment != null && alignment.retyped().contains(lowerName(target, column));
                mappings.put(column, mapping(source, sources[column], target, column, retyped));
            }
        }
        if (mappings.isEmpty()) {
            throw new StopException(
                    "No column of the source's " + source.name() + " has a place on the target.",
                    "Filter the table out, or ignore fewer of its columns.");
        }
        if (origin != null) {
            mappings.put(origin.column(), ColumnMapping.constant(origin.encode(target, charsets)));
        }
        Set<String> required = alignment == null ? Set.of() : alignment.required();
        RowLayout layout = target.layout();
        ColumnSet fed = mappings.size() == layout.size() ? layout.all() : ColumnSet.of(mappings.keySet());
        ColumnSet needed = ColumnSet.matching(
                layout.size(), column -> fed.contains(column) && required.contains(lowerName(target, column)));
        return new TablePlan(
                source.layout(),
                new TargetTable(target, layout, fed),
                Map.copyOf(mappings),
                null,
                masker,
                origin,
                needed);
    }

    ColumnPairing pairing() {
        return pairing;
    }

    ColumnPatterns allowedLoss() {
        return allowedLoss;
    }

    private static String lowerName(TableDefinition table, int column) {
        return Names.lower(table.columns().get(column).name());
    }

    private ColumnMapping mapping(
            TableMap source, int sourceIndex, TableDefinition target, int targetIndex, boolean retyped) {
        SourceColumn from = source.columns().get(sourceIndex);
        ColumnDefinition to = target.columns().get(targetIndex);
        ColumnPlan plan = (retyped ? exactRules : rules).plan(from, to);
        if (plan instanceof ColumnPlan.Refused refused) {
            throw new StopException(
                    ErrorNumber.CONVERSION_REFUSED,
                    "Column " + to.name() + " of " + target.name() + " " + refused.why() + ".",
                    refused.remedy());
        }
        ColumnPlan.Accepted accepted = (ColumnPlan.Accepted) plan;
        boolean refusesNull = from.nullable() && !to.nullable();
        // For equal types the server stores the column's default; after a conversion it stores zero.
        byte[] forNull = refusesNull && !accepted.equalTypes() ? ConversionRules.zeroValue(to) : null;
        // A generated column computes its own value, so nothing can be lost in it.
        boolean allowsLoss = (semantics == Semantics.NATIVE && !retyped)
                || to.isGenerated()
                || allowedLoss.covers(target.name(), to.name());
        return new ColumnMapping(sourceIndex, accepted.converter(), forNull, refusesNull, allowsLoss);
    }
}
