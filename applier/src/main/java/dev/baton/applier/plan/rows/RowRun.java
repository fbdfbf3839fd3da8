package dev.baton.applier.plan.rows;

import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.binlog.RowsEvent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Changes of one kind to one table, to be applied in order.
 *
 * @param flags those of {@link RowsEvent}, without the statement's end
 * @param timestamp the source's clock in seconds, for the target's CURRENT_TIMESTAMP defaults
 * @param zone as SQL, the time zone in which the target computes its own values; null if it computes none
 * @param changes at least one; all have the same columns before, and the same columns after
 * @param distinct whether no two of them touch the same row or unique value, so that any order will do
 */
public record RowRun(
        TargetTable table,
        RowKind kind,
        int flags,
        long timestamp,
        @Nullable String zone,
        List<RowChange> changes,
        boolean distinct) {

    public static final String TARGETS_ZONE = "@@global.time_zone";

    /** The changes in all these runs. */
    public static int count(List<RowRun> runs) {
        int count = 0;
        for (int i = 0; i < runs.size(); i++) {
            count += runs.get(i).changes.size();
        }
        return count;
    }

    /** With some of its changes. */
    public RowRun with(List<RowChange> some) {
        return new RowRun(table, kind, flags, timestamp, zone, some, distinct);
    }
}
