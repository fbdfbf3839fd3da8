package dev.baton.copy.scan;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;

/**
 * The end of the source's log at some moment.
 *
 * @param position with GTIDs only if every transaction has one. They then decide, as they outlast a failover
 */
public record SourcePosition(Position position) {
    public static SourcePosition parse(String text) {
        String[] parts = text.split("\n", 3);
        return new SourcePosition(new Position(GtidSet.parse(parts[2]), parts[0], Long.parseLong(parts[1])));
    }

    public String encode() {
        return position.file() + "\n" + position.offset() + "\n" + position.gtids();
    }

    /** As a goal for a reader that has the earlier one behind it. That spares most of a large GTID set. */
    public SourcePosition beyond(SourcePosition earlier) {
        GtidSet added = position.gtids().minus(earlier.position.gtids());
        boolean same = added.isEmpty() && !position.gtids().isEmpty();
        return new SourcePosition(same ? Position.UNKNOWN : new Position(added, position.file(), position.offset()));
    }

    public boolean isReachedBy(Position place) {
        return position.gtids().isEmpty()
                ? position.file().isEmpty() || place.reaches(position.file(), position.offset())
                : place.gtids().containsAll(position.gtids());
    }

    /** As it is on a server that has taken over from the source without all of its transactions. */
    public boolean isBehind(Position place) {
        return position.gtids().isEmpty()
                ? !position.reaches(place.file(), place.offset())
                : !position.gtids().containsAll(place.gtids());
    }

    @Override
    public String toString() {
        return position.toString();
    }
}
