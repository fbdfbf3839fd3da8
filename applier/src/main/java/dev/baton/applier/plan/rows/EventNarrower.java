package dev.baton.applier.plan.rows;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.binlog.RowLayout;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.masks.RowMasker;
import dev.baton.applier.plan.rules.ColumnSelection;
import dev.baton.applier.plan.rules.Condition;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.plan.rules.RowRules;
import dev.baton.applier.plan.rules.RowSelection;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.types.ServerCharsets;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts one table's rows events down to what the rules on columns, rows and kinds of change let through. Every event
 * that is stored on the target goes through here. The results are still in the source's terms.
 */
public final class EventNarrower {
    /** baton's own flag of a rows event: its rows have met a condition on a column whose values they no longer hold. */
    static final int FLAG_SELECTED = 0x8000;

    /** Another: its values are masked already. */
    static final int FLAG_MASKED = 0x4000;

    private static final long NO_TABLE = -1;

    private final TableName name;
    private final RowLayout layout;
    private final Cells cells;
    private final ColumnSet kept;
    private final @Nullable RowSelection selection;
    private final @Nullable RowMasker masker;
    private final int addedFlags;

    /** @param target null if the target lacks the table, or has it at another stage of a change */
    public EventNarrower(
            TableMap source,
            @Nullable TableDefinition target,
            RowAndColumnRules rowAndColumnRules,
            ServerCharsets charsets) {
        name = source.name();
        layout = source.layout();
        cells = new Cells(layout);
        ColumnSelection hidden = new ColumnSelection(source, rowAndColumnRules, target);
        kept = hidden.replicated();
        masker = RowMasker.of(source, hidden, rowAndColumnRules.maskKey(), charsets);
        RowRules.OfTable rules = rowAndColumnRules.rowsOf(name);
        // The target's foreign keys are checked when the rows are applied. Until then it may lack the table.

        selection = rules.isEmpty() ? null : new RowSelection(source, rules, null, charsets);
        boolean testsHidden = hidden.hidesAnyOf(
                rules.conditions().stream().flatMap(Condition::columns).toList());
        addedFlags = (testsHidden ? FLAG_SELECTED : 0) | (masker == null ? 0 : FLAG_MASKED);
    }

    /** What is left of the event, in order. Unless that is the event itself, none of it ends a statement. */
    public List<Event> narrow(RowsEvent rows) {
        if (selection == null && masker == null && kept.size() == layout.size()) {
            return List.of(rows.event());
        }
        List<Row> images = rows.images(layout);
        List<RowSelection.Part> parts = selection == null
                ? List.of(new RowSelection.Part(rows.kind(), false, images))
                : selection.select(rows.kind(), images);
        List<Event> events = new ArrayList<>();
        for (RowSelection.Part part : parts) {
            if (!part.images().isEmpty()) {
                write(rows, part, events);
            }
        }
        return events;
    }

    /** An event with no rows that ends the statement of this one. */
    public static Event endOfStatement(RowsEvent rows) {
        return rows.event()
                .replacedBy(
                        EventType.WRITE_ROWS,
                        start(NO_TABLE, RowsEvent.FLAG_STATEMENT_END).packed(0));
    }

    private void write(RowsEvent rows, RowSelection.Part part, List<Event> events) {
        List<Row> images = masker == null ? part.images() : masker.mask(part.images());
        RowKind kind = part.kind();
        ColumnSet before = keptOf(images.get(0).columns());
        ColumnSet after = keptOf(images.get(1).columns());
        if (kind == RowKind.UPDATE && after.isEmpty()) {
            return;
        }
        if (kind != RowKind.INSERT && before.isEmpty()) {
            throw new StopException(
                    ErrorNumber.ROW_NOT_FOUND,
                    "The source names a row of " + name + " only by columns that the rules leave out.",
                    "Keep the columns of its key, and log with binlog_row_image=FULL.");
        }
        boolean diffs = kind == RowKind.UPDATE && rows.event().type() == EventType.PARTIAL_UPDATE_ROWS;
        int type = switch (kind) {
            case INSERT -> EventType.WRITE_ROWS;
            case UPDATE -> diffs ? EventType.PARTIAL_UPDATE_ROWS : EventType.UPDATE_ROWS;
            case DELETE -> EventType.DELETE_ROWS;
        };
        int flags = (rows.flags() & ~RowsEvent.FLAG_STATEMENT_END) | addedFlags | RowConverter.flagsOf(part);
        ByteSink body = start(rows.tableId(), flags).packed(layout.size());
        if (kind != RowKind.INSERT) {
            before.write(body, 0, layout.size());
        }
        if (kind != RowKind.DELETE) {
            after.write(body, 0, layout.size());
        }
        for (int i = 0; i < images.size(); i += 2) {
            cells.load(images.get(i)).writeImage(before, body);
            if (diffs) {
                writeJsonDiffs(keptOf(images.get(i + 1).jsonDiffs()), body);
            }
            cells.load(images.get(i + 1)).writeImage(after, body);
            // An insert of no columns stands for one row, so each needs an event.
            if (i + 2 == images.size() || (kind == RowKind.INSERT && after.isEmpty())) {
                events.add(rows.event().replacedBy(type, body));
            }
        }
    }

    private void writeJsonDiffs(ColumnSet diffs, ByteSink body) {
        ColumnSet json = layout.jsonColumns();
        body.packed(RowsEvent.OPTION_JSON_DIFFS);
        ColumnSet.matching(json.size(), rank -> diffs.contains(json.get(rank))).write(body, 0, json.size());
    }

    private ColumnSet keptOf(ColumnSet columns) {
        return ColumnSet.matching(layout.size(), column -> columns.contains(column) && kept.contains(column));
    }

    /** Up to the length of the extra data, which counts itself. */
    private static ByteSink start(long tableId, int flags) {
        return new ByteSink()
                .littleEndian(tableId, TableMap.ID_LENGTH)
                .littleEndian(flags, 2)
                .littleEndian(2, 2);
    }
}
