package dev.baton.applier.binlog;

import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A transaction, as far as its first event tells.
 *
 * @param file with {@code offset}, where it starts in the source's log
 * @param commitMicros when the source committed it, by the source's clock
 */
public record TransactionStart(@Nullable Gtid gtid, String file, long offset, long commitMicros) {

    /** Reads what {@link #encode} wrote. */
    public static TransactionStart decode(String text) {
        String[] parts = text.split(" ", 4);
        return new TransactionStart(
                parts[0].equals("-") ? null : Gtid.parse(parts[0]),
                parts[3],
                Long.parseLong(parts[2]),
                Long.parseLong(parts[1]));
    }

    public String encode() {
        return (gtid == null ? "-" : gtid.toString()) + " " + commitMicros + " " + offset + " " + file;
    }

    /** A GTID outlasts a failover. A position alone recurs in a log that was reset. */
    public boolean isSameAs(TransactionStart other) {
        return gtid != null ? gtid.equals(other.gtid) : equals(other);
    }

    public boolean isWithin(Position applied) {
        return gtid != null ? applied.gtids().contains(gtid) : applied.reaches(file, offset + 1);
    }

    public String position() {
        return file + ":" + offset;
    }

    /** Its GTID, or else its position. */
    public String name() {
        return gtid != null ? gtid.toString() : position();
    }

    public Instant committed() {
        return Instant.EPOCH.plusNanos(TimeUnit.MICROSECONDS.toNanos(commitMicros));
    }
}
