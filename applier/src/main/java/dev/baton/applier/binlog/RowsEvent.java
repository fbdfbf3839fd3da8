package dev.baton.applier.binlog;

import java.util.ArrayList;
import java.util.List;

/** A WRITE, UPDATE, DELETE or PARTIAL_UPDATE rows event, v1 or v2. */
public record RowsEvent(Event event, long tableId, int flags, RowKind kind) {
    public static final int FLAG_STATEMENT_END = 0x01;
    public static final int FLAG_NO_FOREIGN_KEY_CHECKS = 0x02;
    public static final int FLAG_NO_UNIQUE_CHECKS = 0x04;
    public static final int FLAG_SQL_LAYER_FOREIGN_KEYS = 0x10;
    public static final int OPTION_JSON_DIFFS = 1;

    public static RowsEvent parse(Event event) {
        ByteReader in = event.body();
        RowKind kind = switch (event.type()) {
            case EventType.WRITE_ROWS, EventType.WRITE_ROWS_V1 -> RowKind.INSERT;
            case EventType.DELETE_ROWS, EventType.DELETE_ROWS_V1 -> RowKind.DELETE;
            default -> RowKind.UPDATE;
        };
        return new RowsEvent(event, in.unsigned(TableMap.ID_LENGTH), in.u16(), kind);
    }

    public boolean endsStatement() {
        return (flags & FLAG_STATEMENT_END) != 0;
    }

    /** False for an event that is only there to end its statement. */
    public boolean hasRows() {
        ByteReader in = afterHeader();
        long bitmapLength = (in.packed() + 7) / 8;
        return in.remaining() > bitmapLength * (kind == RowKind.UPDATE ? 2 : 1);
    }

    private ByteReader afterHeader() {
        ByteReader in = event.body();
        in.skip(TableMap.ID_LENGTH + 2);
        if (event.type() >= EventType.WRITE_ROWS) {
            in.skip(in.u16() - 2L);
        }
        return in;
    }

    /** For each row in turn its image before and its image after. They are slices of the event. */
    public List<Row> images(RowLayout layout) {
        List<Row> images = new ArrayList<>(2);
        byte[] bytes = event.bytes();
        ByteReader in = afterHeader();
        if (in.packed() != layout.size()) {
            throw ByteReader.damaged("its column count is not that of its table map");
        }
        ColumnSet first = layout.readColumns(bytes, in);
        ColumnSet second = kind == RowKind.UPDATE ? layout.readColumns(bytes, in) : first;
        if (first.isEmpty() && (kind != RowKind.INSERT || in.remaining() > 0)) {
            throw ByteReader.damaged("its rows have no columns");
        }
        // An insert of no columns takes no bytes, and stands for one row of defaults.
        for (boolean more = first.isEmpty() || in.remaining() > 0; more; more = in.remaining() > 0) {
            images.add(kind == RowKind.INSERT ? Row.NONE : layout.read(bytes, in, first, ColumnSet.NONE));
            images.add(kind == RowKind.DELETE ? Row.NONE : layout.read(bytes, in, second, readJsonDiffs(layout, in)));
        }
        return images;
    }

    private ColumnSet readJsonDiffs(RowLayout layout, ByteReader in) {
        if (event.type() != EventType.PARTIAL_UPDATE_ROWS || (in.packed() & OPTION_JSON_DIFFS) == 0) {
            return ColumnSet.NONE;
        }
        ColumnSet json = layout.jsonColumns();
        int start = in.skip((json.size() + 7) / 8);
        List<Integer> marked = new ArrayList<>();
        for (int rank = 0; rank < json.size(); rank++) {
            if (RowLayout.bit(event.bytes(), start, rank)) {
                marked.add(json.get(rank));
            }
        }
        return ColumnSet.of(marked);
    }
}
