package dev.baton.applier.plan;

import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.RowLayout;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.types.ColumnPlan;
import dev.baton.applier.types.ColumnRules;
import dev.baton.applier.types.Semantics;
import java.util.HashMap;
import java.util.Map;

/** Checks a table map against the target's definition, column by column, and plans the conversions. */
public final class TablePlanner {
    private final Semantics semantics;
    private final ColumnRules rules;
    private final ColumnPairing pairing;
    private final ColumnPatterns allowedLoss;

    public TablePlanner(Semantics semantics, ColumnRules rules, ColumnPatterns ignored, ColumnPatterns allowedLoss) {
        this.semantics = semantics;
        this.rules = rules;
        this.pairing = new ColumnPairing(semantics, ignored);
        this.allowedLoss = allowedLoss;
    }

    public TablePlan plan(TableMap source, int sourceVersion, TableDefinition target) {
        int[] sources = pairing.pair(source, sourceVersion, target);
        Map<Integer, ColumnFeed> feeds = new HashMap<>();
        for (int column = 0; column < sources.length; column++) {
            if (sources[column] != ColumnPairing.UNPAIRED) {
                feeds.put(column, feed(source, sources[column], target, column));
            }
        }
        if (feeds.isEmpty()) {
            throw new StopException(
                    "No column of the source's " + source.name() + " has a place on the target.",
                    "Filter the table out, or ignore fewer of its columns.");
        }
        RowLayout layout = new RowLayout(
                target.columns().stream().map(ColumnDefinition::wire).toList());
        return new TablePlan(
                source.layout(),
                new TargetTable(
                        target, layout, feeds.size() == layout.size() ? layout.all() : ColumnSet.of(feeds.keySet())),
                Map.copyOf(feeds),
                null);
    }

    private ColumnFeed feed(TableMap source, int sourceIndex, TableDefinition target, int targetIndex) {
        SourceColumn from = source.columns().get(sourceIndex);
        ColumnDefinition to = target.columns().get(targetIndex);
        ColumnPlan plan = rules.plan(from, to);
        if (plan instanceof ColumnPlan.Refused refused) {
            throw new StopException(
                    ErrorNumber.CONVERSION_REFUSED,
                    "Column " + to.name() + " of " + target.name() + " " + refused.why() + ".",
                    refused.remedy());
        }
        ColumnPlan.Accepted accepted = (ColumnPlan.Accepted) plan;
        boolean refusesNull = from.nullable() && !to.nullable();
        // For equal types the server stores the column's default; after a conversion it stores zero.
        byte[] forNull = refusesNull && !accepted.equalTypes() ? ColumnRules.zeroValue(to) : null;
        // A generated column computes its own value, so nothing can be lost in it.
        boolean allowsLoss =
                semantics == Semantics.NATIVE || to.isGenerated() || allowedLoss.covers(target.name(), to.name());
        return new ColumnFeed(sourceIndex, accepted.converter(), forNull, refusesNull, allowsLoss);
    }
}
