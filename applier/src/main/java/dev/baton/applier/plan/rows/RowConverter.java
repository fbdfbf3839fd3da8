package dev.baton.applier.plan.rows;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.masks.RowMasker;
import dev.baton.applier.plan.rules.ColumnPatterns;
import dev.baton.applier.plan.rules.RowSelection;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Carries out a table plan: turns the source's rows into the target's. For one thread. */
public final class RowConverter {
    private static final int KEPT_FLAGS = RowsEvent.FLAG_NO_FOREIGN_KEY_CHECKS
            | RowsEvent.FLAG_NO_UNIQUE_CHECKS
            | RowsEvent.FLAG_SQL_LAYER_FOREIGN_KEYS;
    private static final int MAX_PROJECTIONS = 256;

    private final TablePlan plan;
    private final boolean identity;
    private final boolean computes;
    private final Cells cells;
    private final Projection whole;
    private int rowsRead;
    private final Map<ColumnSet, Projection> partial = new HashMap<>();

    /** For an insert that leaves every column to its default. */
    private final Row onlyOrigin;

    public RowConverter(TablePlan plan) {
        this.plan = plan;
        identity = plan.isIdentity();
        computes = plan.target().evaluatesRows()
                || plan.target().fed().size() < plan.target().layout().size();
        cells = new Cells(plan.sourceLayout());
        ColumnSet fed = plan.target().fed();
        // The very same set lets an image pass untouched, with no comparison.
        whole = new Projection(
                fed.equals(plan.sourceLayout().all()) ? plan.sourceLayout().all() : fed);
        SourceValue origin = plan.sourceValue();
        onlyOrigin = origin == null
                ? Row.NONE
                : convert(Row.NONE, new Projection(ColumnSet.of(List.of(origin.column()))), false);
    }

    public boolean isMasked(int targetColumn) {
        return plan.isMasked(targetColumn);
    }

    /** How many rows the last event held. */
    int rowsRead() {
        return rowsRead;
    }

    /** The event's changes for the target. */
    public List<RowRun> convert(RowsEvent event, String zone) {
        List<Row> images = event.images(plan.sourceLayout());
        rowsRead = images.size() / 2;
        return convert(event.kind(), images, event.flags(), event.event().timestamp(), zone);
    }

    /**
     * The changes for the target, in order. Inserts give one run at most.
     *
     * @param images for each row in turn its image before and its image after; see {@link RowRun} for the rest
     */
    public List<RowRun> convert(RowKind kind, List<Row> images, int flags, long timestamp, String zone) {
        RowSelection selection = plan.selection();
        if (selection == null || (flags & EventNarrower.FLAG_SELECTED) != 0) {
            return run(kind, images, flags, timestamp, zone);
        }
        List<RowRun> runs = new ArrayList<>(1);
        for (RowSelection.Part part : selection.select(kind, images)) {
            runs.addAll(run(part.kind(), part.images(), flags | flagsOf(part), timestamp, zone));
        }
        return runs;
    }

    /** On the source a row that crossed the condition was updated, which deleted no children. */
    static int flagsOf(RowSelection.Part part) {
        return part.crossing() ? RowsEvent.FLAG_NO_FOREIGN_KEY_CHECKS : 0;
    }

    private List<RowRun> run(RowKind kind, List<Row> images, int flags, long timestamp, String zone) {
        RowMasker masker = (flags & EventNarrower.FLAG_MASKED) == 0 ? plan.masker() : null;
        List<RowChange> changes = changes(kind, masker == null ? images : masker.mask(images));
        return changes.isEmpty()
                ? List.of()
                : List.of(new RowRun(
                        plan.target(), kind, flags & KEPT_FLAGS, timestamp, computes ? zone : null, changes, false));
    }

    private List<RowChange> changes(RowKind kind, List<Row> images) {
        List<RowChange> changes = new ArrayList<>(images.size() / 2);
        for (int i = 0; i < images.size(); i += 2) {
            Row after = kind == RowKind.INSERT ? convertInsert(images.get(i + 1)) : convert(images.get(i + 1), false);
            if (kind != RowKind.UPDATE || !after.columns().isEmpty()) {
                changes.add(new RowChange(convert(images.get(i), true), after));
            }
        }
        if (kind != RowKind.INSERT
                && !changes.isEmpty()
                && changes.get(0).before().columns().isEmpty()) {
            throw new StopException(
                    ErrorNumber.ROW_NOT_FOUND,
                    "The source names a row of " + plan.target().name() + " by columns that the target lacks.",
                    "Give the target the source's key, and log with binlog_row_image=FULL.");
        }
        return changes;
    }

    private Row convertInsert(Row image) {
        RowMasker masker = plan.masker();
        Row row = convert(masker == null ? image : masker.withDefaults(image, plan::placeOf), false);
        if (!row.columns().containsAll(plan.required())) {
            throw new StopException(
                    "An insert into " + plan.target().name()
                            + " leaves a column to its default, which on this shard is not the target's just now.",
                    "Log with binlog_row_image=FULL while shards change a default.");
        }
        return row.columns().isEmpty() && plan.sourceValue() != null ? onlyOrigin : row;
    }

    private Row convert(Row row, boolean isBefore) {
        return row.columns().isEmpty() ? row : convert(row, project(row.columns()), isBefore);
    }

    private Row convert(Row row, Projection projection, boolean isBefore) {
        ColumnSet diffs = row.jsonDiffs().isEmpty() ? ColumnSet.NONE : project(row.jsonDiffs()).logged;
        if (identity) {
            return projection.columns.equals(row.columns())
                    ? row
                    : new Row(projection.columns, diffs, row.bytes(), row.start(), row.end());
        }
        cells.load(row);
        ByteSink out = new ByteSink(row.length() + 2 * Long.BYTES);
        out.zeros((projection.mappings.length + 7) / 8);
        for (int rank = 0; rank < projection.mappings.length; rank++) {
            ColumnMapping mapping = projection.mappings[rank];
            int column = projection.columns.get(rank);
            // Of a before image, only the values that find the row need be exact.
            if (!append(mapping, column, rank, out)
                    && !mapping.allowsLoss()
                    && (!isBefore || projection.lookup.contains(column))) {
                throw loss(mapping, column);
            }
        }
        return new Row(projection.columns, diffs, out.array(), 0, out.size());
    }

    /** Returns whether the value has kept its meaning. */
    private boolean append(ColumnMapping mapping, int column, int rank, ByteSink out) {
        int source = mapping.source();
        if (mapping.isConstant() || cells.isNull(source)) {
            if (mapping.forNull() == null) {
                Cells.setNullBit(out, 0, rank);
            } else {
                out.bytes(mapping.forNull());
            }
            return !mapping.refusesNull();
        }
        if (mapping.converter() == null) {
            out.bytes(cells.bytes(), cells.start(source), cells.end(source));
            return true;
        }
        try {
            return mapping.converter().convert(cells.bytes(), cells.contentStart(source), cells.end(source), out);
        } catch (StopException e) {
            throw e.about("Column " + definition(column).name() + " of "
                    + plan.target().name());
        }
    }

    private StopException loss(ColumnMapping mapping, int index) {
        ColumnDefinition column = definition(index);
        TableName table = plan.target().name();
        String accept = ", or accept the loss with --allow-loss=" + ColumnPatterns.typed(table, column.name()) + ".";
        String subject = "Column " + column.name() + " of " + table;
        if (cells.isNull(mapping.source())) {
            return new StopException(
                    ErrorNumber.NULL_NOT_ALLOWED,
                    subject + " is NOT NULL on the target, and a row has NULL there.",
                    "Allow NULL on the target" + accept);
        }
        return new StopException(
                subject + " is " + column.sqlType() + " on the target, which cannot hold one of the source's values"
                        + " unchanged.",
                "Give the target's column the source's type" + accept);
    }

    private ColumnDefinition definition(int column) {
        return plan.target().definition().columns().get(column);
    }

    private Projection project(ColumnSet sourceColumns) {
        if (sourceColumns.size() == plan.sourceLayout().size()) {
            return whole;
        }
        if (partial.size() > MAX_PROJECTIONS) {
            partial.clear();
        }
        return partial.computeIfAbsent(sourceColumns, present -> {
            ColumnSet logged = fedBy(mapping -> !mapping.isConstant() && present.contains(mapping.source()));
            // The origin alone neither finds a row nor changes one.
            return new Projection(
                    logged.isEmpty()
                            ? logged
                            : fedBy(mapping -> mapping.isConstant() || present.contains(mapping.source())));
        });
    }

    private ColumnSet fedBy(Predicate<ColumnMapping> test) {
        ColumnSet fed = plan.target().fed();
        return ColumnSet.matching(
                plan.target().layout().size(), column -> fed.contains(column) && test.test(plan.mapping(column)));
    }

    /** The target's columns that one shape of source image feeds. */
    private final class Projection {
        final ColumnSet columns;
        /** Those whose values come from the image. */
        final ColumnSet logged;

        final ColumnMapping[] mappings;
        final ColumnSet lookup;

        Projection(ColumnSet columns) {
            this.columns = columns;
            mappings = new ColumnMapping[columns.size()];
            Arrays.setAll(mappings, rank -> plan.mapping(columns.get(rank)));
            lookup = plan.target().keyOf(columns);
            logged = ColumnSet.matching(
                    plan.target().layout().size(),
                    column -> columns.contains(column) && !plan.mapping(column).isConstant());
        }
    }
}
