package dev.baton.copy.scan;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowLayout;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** Hashes the compared columns of rows in the target's layout, and their key. For one thread. */
public final class RowHasher {
    private final Cells cells;
    private final ColumnSet compared;
    private final ColumnSet key;
    private final ByteSink image = new ByteSink();

    /** The processor computes both, and any one changed byte changes each. */
    private final CRC32 first = new CRC32();

    private final CRC32C second = new CRC32C();
    private long rowHash;
    private long keyHash;

    public RowHasher(RowLayout layout, ColumnSet compared, ColumnSet key) {
        cells = new Cells(layout);
        this.compared = compared;
        this.key = key;
    }

    public RowHasher load(Row row) {
        cells.load(row);
        rowHash = hash(compared);
        keyHash = key.size() == compared.size() ? rowHash : hash(key);
        return this;
    }

    /** For an image that may lack the other columns. */
    public long keyOf(Row row) {
        cells.load(row);
        return hash(key);
    }

    public Cells cells() {
        return cells;
    }

    public long row() {
        return rowHash;
    }

    public long key() {
        return keyHash;
    }

    private long hash(ColumnSet columns) {
        image.truncate(0);
        cells.writeImage(columns, image);
        first.reset();
        first.update(image.array(), 0, image.size());
        second.reset();
        second.update(image.array(), 0, image.size());
        // Hashes are summed, and two like changes to a checksum could cancel out. Mixing prevents that.
        // The 1 makes a row of no columns count.
        long hash = (first.getValue() << Integer.SIZE | second.getValue()) + image.size() + 1;
        hash = (hash ^ hash >>> 30) * 0xBF58476D1CE4E5B9L;
        hash = (hash ^ hash >>> 27) * 0x94D049BB133111EBL;
        return hash ^ hash >>> 31;
    }
}
