package dev.baton.applier.plan.history;

import dev.baton.applier.binlog.Position;
import dev.baton.applier.schema.source.SourceSchema;

/**
 * The source's definitions as its catalog showed them while its log grew from one position to another. A table's
 * definition held at an earlier position too, unless DDL on it lies between that position and {@code after}.
 *
 * <p>Both positions have GTIDs only under {@code gtid_mode=ON}. These then decide, as they outlast a failover.
 */
public record CatalogReading(SourceSchema schema, Position before, Position after) {
    /** Whether all up to that position was logged before the reading began. */
    public boolean includes(Position position) {
        return before.gtids().isEmpty()
                ? position.file().isEmpty() || before.reaches(position.file(), position.offset())
                : before.gtids().containsAll(position.gtids());
    }

    /** Whether the position lies at or behind one of a reading's. */
    public static boolean reaches(Position position, Position goal) {
        return goal.gtids().isEmpty()
                ? position.reaches(goal.file(), goal.offset())
                : position.gtids().containsAll(goal.gtids());
    }
}
