package dev.baton.copy.source;

import dev.baton.applier.binlog.Row;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.copy.scan.KeyRange;
import dev.baton.copy.target.TableCopy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What is left to copy of one table, handed out chunk by chunk. Thread-safe. */
final class TableWork {
    private static final long CHUNK_BYTES = 32L << 20;

    final TableCopy copy;
    final TableDefinition definition;
    final SourceObjects.Table size;

    /** All of its rows, if they have been read ahead. */
    final SpooledTables.@Nullable Table spooled;

    private final long rowBytes;
    private final long chunkRows;
    private final Deque<TableCopy.Gap> gaps;
    private volatile boolean handedOut;
    private int underWay;
    private boolean givenUp;

    TableWork(
            TableCopy copy,
            TableDefinition definition,
            SourceObjects.Table size,
            SpooledTables.@Nullable Table spooled,
            int mostRows) {
        this.copy = copy;
        this.definition = definition;
        this.size = size;
        this.spooled = spooled;
        gaps = new ArrayDeque<>(copy.gaps());
        rowBytes = Math.max(1, size.bytes() / Math.max(1, size.rows()));
        chunkRows = Math.max(1, size.rows() == 0 ? mostRows : Math.min(mostRows, CHUNK_BYTES / rowBytes));
    }

    boolean isHandedOut() {
        return handedOut;
    }

    /**
     * The next range, or null if none is left.
     *
     * @param reader that holds the table, or null to take all that is left at once
     * @param kept the test for the rows at which a range may end, or null for all
     */
    synchronized TableCopy.@Nullable Gap take(
            @Nullable TableReader reader, @Nullable Predicate<Row> kept, CopyThrottle throttle) {
        TableCopy.Gap gap = gaps.poll();
        if (gap != null && reader != null && gap.range().to().isEmpty()) {
            // If this fails, no one may take the table for finished.
            gaps.push(gap);
            KeyRange range = reader.cut(definition, gap.range().from(), throttle.chunkRows(chunkRows, rowBytes), kept);
            gaps.pop();
            if (!range.to().isEmpty()) {
                gaps.add(new TableCopy.Gap(gap.number() + 1, new KeyRange(range.to(), List.of())));
            }
            gap = new TableCopy.Gap(gap.number(), range);
        }
        underWay += gap == null ? 0 : 1;
        handedOut = gaps.isEmpty();
        return gap;
    }

    /** Returns whether that was the table's last chunk. */
    synchronized boolean onFinished() {
        return --underWay == 0 && gaps.isEmpty() && !givenUp;
    }

    /** Leaves the rest to a later snapshot. */
    synchronized void giveUp() {
        gaps.clear();
        givenUp = true;
        handedOut = true;
    }
}
