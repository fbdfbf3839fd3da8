package dev.baton.applier.write.readahead;

import dev.baton.applier.support.Clock;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;

/** Tells whether the rows that are being written wait for pages from the target's disk. For any thread. */
final class DiskWaits {
    private static final long INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    /** Fewer rows say too little, and the few pages that they need are not worth a connection. */
    private static final int LEAST_ROWS = 100;
    /** Rows that are written faster have not waited, so the target is not even asked. */
    private static final long FAST_NANOS_PER_ROW = TimeUnit.MICROSECONDS.toNanos(50);

    private static final int ROWS_PER_READ_TO_START = 16;
    private static final int ROWS_PER_READ_TO_END = 64;
    private static final long UNKNOWN = -1;

    /** How many pages the target has read since its start. */
    @FunctionalInterface
    interface PageReads {
        long count() throws SQLException;
    }

    private final PageReads pageReads;
    private final Clock clock;
    private long sinceNanos;
    private long reads = UNKNOWN;
    private long rowsSinceReads;
    private long rows;
    private volatile boolean judged;
    private volatile boolean waiting;

    DiskWaits(PageReads pageReads, Clock clock) {
        this.pageReads = pageReads;
        this.clock = clock;
    }

    boolean isWaiting() {
        return waiting;
    }

    /** Also true until it can tell. Slow rows alone do not count, since a distant target makes them too. */
    boolean mayBeWaiting() {
        return waiting || !judged;
    }

    /** Takes note of rows that have been handed to a writer. Returns whether it has judged anew. */
    synchronized boolean count(int moreRows) throws SQLException {
        rows += moreRows;
        if (reads == UNKNOWN && rows >= LEAST_ROWS) {
            reads = pageReads.count();
            sinceNanos = clock.nanos();
        }
        long nanos = clock.nanos() - sinceNanos;
        if (rows < LEAST_ROWS || nanos < INTERVAL_NANOS) {
            return false;
        }
        rowsSinceReads += rows;
        if (waiting || nanos >= rows * FAST_NANOS_PER_ROW) {
            long now = pageReads.count();
            waiting = (now - reads) * (waiting ? ROWS_PER_READ_TO_END : ROWS_PER_READ_TO_START) >= rowsSinceReads;
            reads = now;
            rowsSinceReads = 0;
        }
        judged = true;
        rows = 0;
        sinceNanos += nanos;
        return true;
    }
}
