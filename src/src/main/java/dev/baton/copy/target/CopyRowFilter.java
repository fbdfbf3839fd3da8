package dev.baton.copy.target;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.binlog.RowLayout;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.TableMap;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts a rows event down to the changes that concern the finished chunks of its table. */
final class CopyRowFilter {
    private final RowsEvent event;
    private final CopiedKeys copied;
    private final RowLayout layout;
    private final List<Row> images;
    private final Cells before;
    private final Cells after;
    private final List<Event> kept = new ArrayList<>();
    private ByteSink open = new ByteSink();
    private @Nullable RowKind openKind;

    CopyRowFilter(RowsEvent event, RowLayout layout, CopiedKeys copied) {
        this.event = event;
        this.copied = copied;
        this.layout = layout;
        images = event.images(layout);
        before = new Cells(layout);
        after = new Cells(layout);
    }

    /** The event with foreign keys unchecked, and ending no statement. */
    static Event unchecked(Event rows) {
        byte[] bytes = Arrays.copyOf(rows.bytes(), rows.bodyEnd());
        return unchecked(bytes, rows);
    }

    private static Event unchecked(byte[] bytes, Event original) {
        int flags = bytes[TableMap.CONTENT_OFFSET];
        bytes[TableMap.CONTENT_OFFSET] =
                (byte) ((flags | RowsEvent.FLAG_NO_FOREIGN_KEY_CHECKS) & ~RowsEvent.FLAG_STATEMENT_END);
        return new Event(bytes, original.format().withoutChecksums(), original.file(), original.offset());
    }

    /**
     * The events to apply instead, or null if the images do not tell enough.
     *
     * @param splitsUpdates whether a row that leaves or enters the finished part may do so as a delete or an insert
     */
    @Nullable
    List<Event> filter(boolean splitsUpdates) throws SQLException {
        for (int i = 0; i < images.size(); i += 2) {
            if (!filter(images.get(i), images.get(i + 1), splitsUpdates)) {
                return null;
            }
        }
        turnTo(null);
        return kept;
    }

    private boolean filter(Row old, Row changed, boolean splitsUpdates) throws SQLException {
        before.load(old);
        after.load(changed);
        RowKind kind = event.kind();
        List<byte[]> first = kind == RowKind.INSERT ? key(after, after) : key(before, before);
        if (first == null) {
            return false;
        }
        boolean starts = copied.contains(first);
        boolean moves = kind == RowKind.UPDATE && changes(copied.columns, before, after);
        boolean ends = moves ? copied.contains(requireNonNull(key(after, before))) : starts;
        if (starts && ends) {
            keep(kind, kind == RowKind.INSERT ? changed : old, kind == RowKind.DELETE ? old : changed);
        } else if (starts) {
            keep(RowKind.DELETE, old, old);
        } else if (ends) {
            keep(RowKind.INSERT, changed, changed);
        }
        boolean whole =
                changed.columns().size() == layout.size() && changed.jsonDiffs().isEmpty();
        return starts == ends || (splitsUpdates && (starts || whole));
    }

    /** Whether an update may change one of the columns. */
    static boolean changes(List<Integer> columns, Cells before, Cells after) {
        for (int column : columns) {
            if (after.mayChange(column, before)) {
                return true;
            }
        }
        return false;
    }

    private @Nullable List<byte[]> key(Cells image, Cells fallback) {
        List<byte[]> key = new ArrayList<>();
        for (int column : copied.columns) {
            Cells cells = image.has(column) ? image : fallback;
            if (!cells.has(column) || cells.isNull(column)) {
                return null;
            }
            key.add(Arrays.copyOfRange(cells.bytes(), cells.contentStart(column), cells.end(column)));
        }
        return key;
    }

    private void keep(RowKind kind, Row first, Row last) {
        if (kind != openKind) {
            turnTo(kind);
        }
        open.bytes(first.bytes(), first.start(), last.end());
    }

    /** Ends the open event, and starts one of this kind. */
    private void turnTo(@Nullable RowKind kind) {
        Event original = event.event();
        if (openKind != null) {
            kept.add(unchecked(open.toArray(), original));
        }
        openKind = kind;
        if (kind == null) {
            return;
        }
        int rows = images.get(event.kind() == RowKind.INSERT ? 1 : 0).start();
        open = new ByteSink().bytes(original.bytes(), 0, rows);
        if (kind != event.kind()) {
            // An update has two bitmaps of columns, one for each image.
            int bitmap = (layout.size() + 7) / 8;
            int wanted = kind == RowKind.DELETE ? rows - 2 * bitmap : rows - bitmap;
            open.truncate(rows - 2 * bitmap);
            open.bytes(original.bytes(), wanted, wanted + bitmap);
            open.array()[Event.TYPE_OFFSET] = (byte) typeOf(kind, original.type() == EventType.UPDATE_ROWS_V1);
        }
    }

    private static int typeOf(RowKind kind, boolean firstVersion) {
        if (kind == RowKind.DELETE) {
            return firstVersion ? EventType.DELETE_ROWS_V1 : EventType.DELETE_ROWS;
        }
        return firstVersion ? EventType.WRITE_ROWS_V1 : EventType.WRITE_ROWS;
    }
}
