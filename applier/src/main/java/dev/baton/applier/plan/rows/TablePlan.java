package dev.baton.applier.plan.rows;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.RowLayout;
import dev.baton.applier.plan.masks.RowMasker;
import dev.baton.applier.plan.rules.RowSelection;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * All that is decided about one mapped table before its rows are seen.
 *
 * @param mappings by target column; those that only the target has are missing
 * @param selection null if every change is kept
 * @param masker null if no column is masked. With one, the plan is for one thread
 * @param sourceValue null unless a column takes the rows' origin
 * @param required the target's columns that an insert may not leave to their defaults
 */
public record TablePlan(
        RowLayout sourceLayout,
        TargetTable target,
        Map<Integer, ColumnMapping> mappings,
        @Nullable RowSelection selection,
        @Nullable RowMasker masker,
        @Nullable SourceValue sourceValue,
        ColumnSet required) {
    TablePlan selecting(RowSelection rows) {
        return new TablePlan(sourceLayout, target, mappings, rows, masker, sourceValue, required);
    }

    /** The source column whose values a target column gets in the same order, or -1 if there is none. */
    public int orderedSourceOf(int targetColumn, TableDefinition source) {
        ColumnMapping mapping = mappings.get(targetColumn);
        if (mapping == null || mapping.isConstant() || isMasked(targetColumn)) {
            return -1;
        }
        ColumnDefinition from = source.columns().get(mapping.source());
        ColumnDefinition to = target.definition().columns().get(targetColumn);
        boolean unaltered = !mapping.allowsLoss() || from.sqlType().equals(to.sqlType());
        return unaltered
                        && from.collation().id() == to.collation().id()
                        && (from.wire().type() == to.wire().type()
                                || to.wire().type().isInteger())
                ? mapping.source()
                : -1;
    }

    boolean isMasked(int targetColumn) {
        ColumnMapping mapping = mappings.get(targetColumn);
        return masker != null && mapping != null && !mapping.isConstant() && masker.masks(mapping.source());
    }

    /** For each of the source's columns the name of the target's that it feeds, or a question mark. */
    public List<String> placesOfSource() {
        List<String> places = new ArrayList<>(Collections.nCopies(sourceLayout.size(), "?"));
        mappings.forEach((column, mapping) -> {
            if (!mapping.isConstant()) {
                places.set(
                        mapping.source(),
                        target.definition().columns().get(column).name());
            }
        });
        return places;
    }

    /** The target's column that a column of the source feeds, if any. */
    @Nullable
    ColumnDefinition placeOf(int sourceColumn) {
        return mappings.entrySet().stream()
                .filter(mapping -> mapping.getValue().source() == sourceColumn)
                .map(mapping -> target.definition().columns().get(mapping.getKey()))
                .findFirst()
                .orElse(null);
    }

    /** Whether a source image is, byte for byte, an image for the target. */
    boolean isIdentity() {
        ColumnSet fed = target.fed();
        return fed.size() == sourceLayout.size()
                && IntStream.range(0, fed.size()).allMatch(rank -> {
                    ColumnMapping mapping = mapping(fed.get(rank));
                    return mapping.source() == rank && mapping.copies();
                });
    }

    ColumnMapping mapping(int targetColumn) {
        return requireNonNull(mappings.get(targetColumn));
    }
}
