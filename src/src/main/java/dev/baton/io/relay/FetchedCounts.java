package dev.baton.io.relay;

import dev.baton.applier.binlog.GtidEvent;
import dev.baton.applier.support.Clock;
import org.jspecify.annotations.Nullable;

/** What this process has fetched into a relay log, and when. The writer's thread tells it, and any may ask. */
public final class FetchedCounts {
    /**
     * @param transactions how many have arrived whole
     * @param commitMicros when the source committed the newest that has begun to arrive, or 0
     * @param arrivedMillis when that had arrived whole, or 0 while it has not
     * @param idleMillis when the source last showed that it had nothing more, or 0
     */
    public record Snapshot(long transactions, long commitMicros, long arrivedMillis, long idleMillis) {}

    private final Clock clock;
    private long transactions;
    private long commitMicros;
    private long arrivedMillis;
    private long idleMillis;

    FetchedCounts(Clock clock) {
        this.clock = clock;
    }

    synchronized void note(boolean ends, @Nullable GtidEvent start) {
        commitMicros = start == null ? commitMicros : start.commitMicros();
        arrivedMillis = ends ? clock.now().toEpochMilli() : 0;
        transactions += ends ? 1 : 0;
    }

    synchronized void noteIdle() {
        idleMillis = clock.now().toEpochMilli();
    }

    public synchronized Snapshot snapshot() {
        return new Snapshot(transactions, commitMicros, arrivedMillis, idleMillis);
    }
}
