package dev.baton.applier.plan.rows;

import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.rules.ColumnPairs;
import dev.baton.applier.plan.rules.ColumnPatterns;
import dev.baton.applier.plan.rules.ColumnSelection;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.filters.Shell;
import dev.baton.filters.TableName;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides which source column feeds which target column. */
record ColumnPairing(Semantics semantics, RowAndColumnRules rowAndColumnRules, ColumnPairs pairs) {
    static final int UNPAIRED = -1;

    /** Table maps tell of a generated invisible key from this version on. */
    private static final int GENERATED_KEYS_LOGGED = 80030;

    /**
     * For each target column the source column's index, or {@link #UNPAIRED}.
     *
     * @param origin the {@code --source-column}, which positions pass over wherever it stands
     */
    int[] pair(
            TableMap source,
            int sourceVersion,
            TableDefinition target,
            @Nullable SourceValue origin,
            @Nullable Alignment alignment,
            Consumer<StopException> onLeftOver) {
        ColumnSelection hidden = new ColumnSelection(source, rowAndColumnRules, target);
        if (semantics == Semantics.SAFE && pairs.coversAnyOf(source.name())) {
            source.requireNames("--pair-column");
        }
        int reserved = origin == null ? -1 : origin.column();
        boolean sourceKey = sourceVersion >= GENERATED_KEYS_LOGGED
                ? source.hasGeneratedKey()
                : target.hasGeneratedKey()
                        && source.columns().size() >= target.columns().size() - (reserved < 0 ? 0 : 1);
        // A generated key that has been given the source column is no longer one, but still takes the source's.
        boolean targetKey =
                target.hasGeneratedKey() || (sourceKey && reserved >= 0 && target.indexOf("my_row_id") == 0);
        int shift = (targetKey ? 1 : 0) - (sourceKey ? 1 : 0);
        int[] sources = new int[target.columns().size()];
        Arrays.fill(sources, UNPAIRED);
        for (int column = 0; column < source.columns().size(); column++) {
            String name = source.columns().get(column).name();
            if (hidden.ruleOf(column).isLeftOut()) {
                continue;
            }
            if (name != null
                    && reserved >= 0
                    && target.columns().get(reserved).name().equalsIgnoreCase(name)) {
                throw SourceValue.clash(source.name(), name);
            }
            if (alignment != null) {
                name = alignment.places().get(column);
                if (name.equals(Alignment.DROPPED)) {
                    continue;
                }
            }
            int position = column + shift + (reserved >= 0 && column + shift >= reserved ? 1 : 0);
            int place = name != null && (semantics == Semantics.SAFE || alignment != null)
                    ? placeOf(source.name(), name, target)
                    : position;
            if (place >= 0 && place < sources.length) {
                if (sources[place] != UNPAIRED) {
                    throw new StopException(
                            "Columns " + source.columns().get(sources[place]).name() + " and " + name
                                    + " of the source's " + source.name() + " both go to "
                                    + target.columns().get(place).name() + " on the target.",
                            "Give each a column of its own with --pair-column, or leave one out with --ignore-column.");
                }
                sources[place] = column;
            } else if (semantics == Semantics.SAFE && !(sourceKey && column == 0)) {
                onLeftOver.accept(leftOver(source, column, position, target));
            }
        }
        return sources;
    }

    /** A table that the first copy or the source's DDL has made has the source's names, whatever the rules say. */
    private int placeOf(TableName table, String column, TableDefinition target) {
        String paired = pairs.targetOf(table, column);
        int place = paired == null ? UNPAIRED : target.indexOf(paired);
        return place >= 0 ? place : target.indexOf(column);
    }

    private static StopException leftOver(TableMap source, int column, int position, TableDefinition target) {
        String name = source.columns().get(column).name();
        String why = "Column " + (name == null ? String.valueOf(column + 1) : name) + " of the source's "
                + source.name() + " has no place in the target's " + target.name() + ", so its values would be lost.";
        if (name == null) {
            return new StopException(
                    why, "Add the column on the target, or drop its values as MySQL does with --semantics=native.");
        }
        String typed = ColumnPatterns.typed(source.name(), name);
        String there = position >= 0 && position < target.columns().size()
                ? target.columns().get(position).name()
                : null;
        boolean mayBeRenamed =
                there != null && source.columns().stream().noneMatch(other -> there.equalsIgnoreCase(other.name()));
        return new StopException(
                why,
                "Add the column on the target, or leave it out with --ignore-column=" + typed
                        + ". If the target has it under another name, declare that with --pair-column=" + typed + ":"
                        + (there != null && mayBeRenamed ? Shell.quoteIfNeeded(there) : "NAME") + ".");
    }
}
