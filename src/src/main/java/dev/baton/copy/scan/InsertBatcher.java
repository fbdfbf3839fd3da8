package dev.baton.copy.scan;

import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.plan.rows.RowConverter;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.write.batch.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Converts scanned rows to inserts for the target, a batch at a time. For one thread. */
public final class InsertBatcher {
    private static final int BATCH_BYTES = 256 << 10;

    private final RowConverter converter;
    private final LongSupplier timestamp;
    private final Consumer<RowRun> sink;
    private final List<Row> images = new ArrayList<>();
    private long bytes;
    private long rows;

    /** @param timestamp in seconds, for the defaults of columns that only the target has */
    public InsertBatcher(RowConverter converter, LongSupplier timestamp, Consumer<RowRun> sink) {
        this.converter = converter;
        this.timestamp = timestamp;
        this.sink = sink;
    }

    public void add(Row row) {
        rows++;
        images.add(Row.NONE);
        images.add(row);
        bytes += row.length() + Write.OVERHEAD / 8;
        if (bytes >= BATCH_BYTES) {
            flush();
        }
    }

    public void flush() {
        // Tables are copied in any order, and the source has checked these rows.
        int flags = RowsEvent.FLAG_NO_FOREIGN_KEY_CHECKS;
        converter
                .convert(RowKind.INSERT, images, flags, timestamp.getAsLong(), RowRun.TARGETS_ZONE)
                .forEach(sink);
        images.clear();
        bytes = 0;
    }

    /** How many were added, also those that a rule leaves out. */
    public long rows() {
        return rows;
    }
}
