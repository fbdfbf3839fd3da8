package dev.baton.applier.binlog;

/**
 * A place between two transactions, and how to compare it with a checkpoint.
 *
 * @param byOffset whether the GTID set may leave something out, because what came last had no GTID. Otherwise the file
 *     and offset are only a hint, which a failover makes meaningless
 */
public record Boundary(Position position, boolean byOffset) {
    /** Whether everything before this place is certainly in the checkpoint. */
    public boolean isWithin(Position checkpoint) {
        return checkpoint.gtids().containsAll(position.gtids())
                && (!byOffset || checkpoint.reaches(position.file(), position.offset()));
    }

    /** Like {@link #isWithin}, but a later GTID counts as proof too, for the checkpoint may name another server's file. */
    public boolean precedes(Position checkpoint) {
        return isWithin(checkpoint)
                || (checkpoint.gtids().containsAll(position.gtids())
                        && !checkpoint.gtids().equals(position.gtids()));
    }

    /** Whether everything in the checkpoint comes before this place. */
    public boolean includes(Position checkpoint) {
        return position.gtids().containsAll(checkpoint.gtids())
                && (!byOffset || position.reaches(checkpoint.file(), checkpoint.offset()));
    }
}
