package dev.baton.applier.plan.masks;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowLayout;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.plan.rules.ColumnSelection;
import dev.baton.applier.plan.rules.MaskKey;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.types.Charsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Masks the row images of one source table. They keep the source's layout. For one thread. */
public final class RowMasker {
    private final RowLayout layout;
    private final ColumnSet masked;
    private final @Nullable ColumnMask[] masks;
    private final Cells cells;
    private final Cells before;
    private final Cells maskedBefore;

    private RowMasker(TableMap source, ColumnSelection hidden, @Nullable MaskKey key, Charsets charsets) {
        layout = source.layout();
        masked = hidden.masked();
        masks = new ColumnMask[layout.size()];
        for (int rank = 0; rank < masked.size(); rank++) {
            int column = masked.get(rank);
            ColumnDefinition definition =
                    ColumnMask.definitionOf(source.columns().get(column), charsets);
            masks[column] = new ColumnMask(source.name(), definition, hidden.ruleOf(column), key, charsets);
        }
        cells = new Cells(layout);
        before = new Cells(layout);
        maskedBefore = new Cells(layout);
    }

    /** Null if no column is masked. Stops if one's type cannot take its mask. */
    public static @Nullable RowMasker of(
            TableMap source, ColumnSelection hidden, @Nullable MaskKey key, Charsets charsets) {
        return hidden.masked().isEmpty() ? null : new RowMasker(source, hidden, key, charsets);
    }

    public boolean masks(int column) {
        return masked.contains(column);
    }

    @Nullable
    ColumnMask maskOf(int column) {
        return masks[column];
    }

    /** @param images for each row in turn its image before and its image after */
    public List<Row> mask(List<Row> images) {
        List<Row> results = new ArrayList<>(images.size());
        for (int i = 0; i < images.size(); i += 2) {
            before.load(Row.NONE);
            results.add(mask(images.get(i)));
            before.load(images.get(i));
            maskedBefore.load(results.get(i));
            results.add(mask(images.get(i + 1)));
        }
        return results;
    }

    private Row mask(Row image) {
        ColumnSet columns = image.columns();
        if (columns.isEmpty()) {
            return image;
        }
        cells.load(image);
        ByteSink out = new ByteSink(image.length() + 2 * Long.BYTES).zeros((columns.size() + 7) / 8);
        for (int rank = 0; rank < columns.size(); rank++) {
            if (!append(columns.get(rank), out)) {
                Cells.setNullBit(out, 0, rank);
            }
        }
        // A masked document is whole, even if the source logged only what changed in it.
        ColumnSet diffs = image.jsonDiffs().isEmpty()
                ? ColumnSet.NONE
                : ColumnSet.matching(
                        layout.size(), column -> image.jsonDiffs().contains(column) && !masked.contains(column));
        return new Row(columns, diffs, out.array(), 0, out.size());
    }

    /** Returns false for NULL. */
    private boolean append(int column, ByteSink out) {
        ColumnMask mask = masks[column];
        if (mask == null) {
            return copy(cells, column, out);
        } else if (before.has(column) && before.sameValue(column, cells)) {
            return copy(maskedBefore, column, out);
        }
        return mask.write(
                cells.isNull(column) ? null : cells.bytes(), cells.contentStart(column), cells.end(column), out);
    }

    private static boolean copy(Cells from, int column, ByteSink out) {
        if (!from.isNull(column)) {
            out.bytes(from.bytes(), from.start(column), from.end(column));
        }
        return !from.isNull(column);
    }

    /**
     * Adds to the masked image of an insert the masked columns that it leaves to their defaults, as one does under
     * {@code binlog_row_image=MINIMAL}. The target would store those unmasked.
     *
     * @param places for each of the source's columns the target's that it feeds, if any
     */
    public Row withDefaults(Row image, IntFunction<@Nullable ColumnDefinition> places) {
        if (image.columns().containsAll(masked)) {
            return image;
        }
        cells.load(image);
        ColumnSet columns = ColumnSet.matching(
                layout.size(),
                column -> cells.has(column) || (masked.contains(column) && places.apply(column) != null));
        ByteSink out = new ByteSink().zeros((columns.size() + 7) / 8);
        for (int rank = 0; rank < columns.size(); rank++) {
            int column = columns.get(rank);
            boolean hasValue = cells.has(column)
                    ? copy(cells, column, out)
                    : requireNonNull(masks[column]).writeDefault(requireNonNull(places.apply(column)), out);
            if (!hasValue) {
                Cells.setNullBit(out, 0, rank);
            }
        }
        return new Row(columns, ColumnSet.NONE, out.array(), 0, out.size());
    }
}
