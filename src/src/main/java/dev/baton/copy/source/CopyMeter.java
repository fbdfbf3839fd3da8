package dev.baton.copy.source;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.support.Clock;
import dev.baton.copy.target.TableCopy;
import dev.baton.filters.TableName;
import dev.baton.text.Figures;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/** Counts what a copy has read. Thread-safe. */
final class CopyMeter {

    private static final class Count {
        final LongAdder rows = new LongAdder();
        long estimatedRows;
        double rowBytes;
        boolean finished;
    }

    private final Map<TableName, Count> tables = new HashMap<>();
    private final Clock clock;
    private final Supplier<String> whyWaiting;
    private long started;
    private int indexing;
    private long rowsAtStart;
    private double bytesAtStart;

    CopyMeter(Clock clock, Supplier<String> whyWaiting) {
        this.whyWaiting = whyWaiting;
        this.clock = clock;
        started = clock.nanos();
    }

    /** Goes on from what the target has on record. The rate counts from the first call. */
    synchronized void reset(Collection<TableCopy> record, Map<TableName, SourceObjects.Table> sizes) {
        boolean first = tables.isEmpty();
        tables.clear();
        for (TableCopy table : record) {
            SourceObjects.Table size = sizes.get(table.name());
            if (size != null) {
                Count count = new Count();
                count.rows.add(table.copiedRows());
                count.estimatedRows = size.rows();
                count.rowBytes = (double) size.bytes() / Math.max(1, size.rows());
                count.finished = table.isComplete();
                tables.put(table.name(), count);
            }
        }
        if (first) {
            started = clock.nanos();
            rowsAtStart = status().rows();
            bytesAtStart = bytesRead();
        }
    }

    synchronized LongAdder rowsOf(TableName table) {
        return requireNonNull(tables.get(table)).rows;
    }

    synchronized void onFinished(TableName table) {
        requireNonNull(tables.get(table)).finished = true;
    }

    synchronized void onIndexing(int change) {
        indexing += change;
    }

    /** The time left goes by bytes, since tables differ in the width of their rows. */
    synchronized CopyStatus status() {
        int finished = 0;
        long rows = 0;
        long rowsLeft = 0;
        double bytesLeft = 0;
        for (Count table : tables.values()) {
            long left = table.finished ? 0 : Math.max(0, table.estimatedRows - table.rows.sum());
            finished += table.finished ? 1 : 0;
            rows += table.rows.sum();
            rowsLeft += left;
            bytesLeft += left * table.rowBytes;
        }
        double seconds = Math.max(1, clock.nanos() - started) / 1e9;
        double byteRate = (bytesRead() - bytesAtStart) / seconds;
        return new CopyStatus(
                finished,
                tables.size(),
                rows,
                rows + rowsLeft,
                Math.round(Math.max(0, rows - rowsAtStart) / seconds),
                byteRate > 0 ? Long.valueOf((long) Math.ceil(bytesLeft / byteRate)) : null,
                indexing == 0 ? whyWaiting.get() : "adding indexes to " + Figures.counted(indexing, "table"));
    }

    private double bytesRead() {
        return tables.values().stream()
                .mapToDouble(table -> table.rows.sum() * table.rowBytes)
                .sum();
    }
}
