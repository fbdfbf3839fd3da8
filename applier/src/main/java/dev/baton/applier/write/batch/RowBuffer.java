package dev.baton.applier.write.batch;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.Row;

/**
 * Packs row images into a few large arrays, so that their events can go. The less a row takes, the more rows a batch
 * folds and sorts together.
 */
final class RowBuffer {
    private static final int FIRST_CHUNK = 1 << 10;
    private static final int LARGEST_CHUNK = 512 << 10;

    /** An image of this size has its event to itself. */
    private static final int NOT_WORTH_COPYING = 32 << 10;

    private ByteSink chunk = new ByteSink(0);
    private long size;

    /** The bytes that it keeps alive. */
    long size() {
        return size;
    }

    Row keep(Row row) {
        if (row.length() >= NOT_WORTH_COPYING) {
            size += row.bytes().length;
            return row;
        }
        int start = makeRoom(row.length());
        chunk.bytes(row.bytes(), row.start(), row.end());
        return new Row(row.columns(), row.jsonDiffs(), chunk.array(), start, chunk.size());
    }

    /** Keeps only some columns of the image. */
    Row keep(Cells image, ColumnSet columns) {
        int start = makeRoom(Math.min(image.row().length(), NOT_WORTH_COPYING));
        image.writeImage(columns, chunk);
        return new Row(columns, ColumnSet.NONE, chunk.array(), start, chunk.size());
    }

    private int makeRoom(int length) {
        if (chunk.size() + length > chunk.array().length) {
            chunk = new ByteSink(length + (int) Math.min(LARGEST_CHUNK, FIRST_CHUNK + size));
            size += chunk.array().length;
        }
        return chunk.size();
    }
}
