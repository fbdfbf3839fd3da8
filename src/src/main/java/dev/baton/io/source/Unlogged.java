package dev.baton.io.source;

import java.util.List;

/**
 * A setting by which changes on a source stay out of its binary log.
 *
 * @param allBut whether that holds for all databases but these, rather than for these
 */
public record Unlogged(Cause cause, boolean allBut, List<String> databases) {
    /** Which setting it is. */
    public enum Cause {
        BINLOG_FILTER,
        REPLICA_UPDATES
    }

    public boolean covers(String database, boolean ignoreCase) {
        return allBut != databases.stream().anyMatch(ignoreCase ? database::equalsIgnoreCase : database::equals);
    }

    public boolean coversAll() {
        return allBut && databases.isEmpty();
    }

    /** Completes "The source …". */
    public String describe() {
        return cause == Cause.REPLICA_UPDATES
                ? "is itself a replica with log_replica_updates=OFF (log_slave_updates before 8.0.26)"
                : "has " + (allBut ? "binlog-do-db=" : "binlog-ignore-db=") + String.join(",", databases);
    }

    public String remedy() {
        return cause == Cause.REPLICA_UPDATES
                ? "Restart the source with log_replica_updates=ON, or run RESET REPLICA ALL there if it is a replica no more."
                : "Restart the source without that option, or leave such databases out with "
                        + (allBut ? "a --replicate-do-db for each one that is logged." : "--replicate-ignore-db.");
    }
}
