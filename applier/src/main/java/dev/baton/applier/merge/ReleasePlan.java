package dev.baton.applier.merge;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Picks the transactions that can be released from those deferred, given their labels in order. No I/O. */
final class ReleasePlan {
    /** Numbers of {@code baton.held_rows}, both included. */
    record Range(long first, long last) {}

    @FunctionalInterface
    interface Rule {
        /** @param staying the writes of the earlier transactions that stay */
        boolean mustStay(AffectedTables.Write write, Set<AffectedTables.Write> staying) throws SQLException;
    }

    private final boolean inPart;
    private final Rule rule;
    private final List<Range> ranges = new ArrayList<>();
    private final Set<AffectedTables.Write> staying = new HashSet<>();
    private final Set<AffectedTables.Write> open = new HashSet<>();
    private DeferredStore.@Nullable Transaction transaction;
    private long first;
    private long last;
    private boolean adjoins;

    /** @param inPart whether each entry is judged alone, not with its transaction */
    ReleasePlan(boolean inPart, Rule rule) {
        this.inPart = inPart;
        this.rule = rule;
    }

    void add(DeferredStore.Label label) throws SQLException {
        if (inPart || !label.transaction().equals(transaction)) {
            endTransaction();
            transaction = label.transaction();
            first = label.first();
        }
        open.add(label.write());
        last = label.last();
    }

    List<Range> finish() throws SQLException {
        endTransaction();
        return ranges;
    }

    private void endTransaction() throws SQLException {
        boolean stays = open.isEmpty();
        for (AffectedTables.Write write : open) {
            stays = stays || rule.mustStay(write, staying);
        }
        if (stays) {
            staying.addAll(open);
        } else {
            ranges.add(new Range(adjoins ? ranges.remove(ranges.size() - 1).first : first, last));
        }
        adjoins = !stays;
        open.clear();
    }
}
