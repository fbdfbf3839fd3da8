package dev.baton.copy.source;

import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.Grants;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.copy.scan.LiveSource;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides how a round gets its snapshot, so that the source is disturbed as little as it can be. */
final class SnapshotPolicy {
    private static final Duration FIRST_WAIT = Duration.ofSeconds(1);
    private static final Duration LATER_WAIT = Duration.ofMillis(50);
    private static final Duration WAIT_WITHOUT_LOCKS = Duration.ofMinutes(1);
    private static final int RECOPIES_BEFORE_ALL_LOCKS = 3;

    private final LiveSource source;
    private final Snapshots snapshots;
    private final LogFollower follower;
    private final int threads;
    private boolean busy;

    SnapshotPolicy(LiveSource source, Snapshots snapshots, LogFollower follower, int threads) {
        this.source = source;
        this.snapshots = snapshots;
        this.follower = follower;
        this.threads = threads;
    }

    /**
     * A snapshot of some of the tables, or null if the round has to be tried again.
     *
     * @param holdsLocks whether the caller holds locks meanwhile
     */
    @Nullable
    Snapshot take(Map<TableName, TableDefinition> tables, boolean holdsLocks) throws SQLException {
        Set<TableName> names = tables.keySet();
        if (names.isEmpty()) {
            return snapshots.underLocks(threads, LockPlan.allAtOnce(names));
        }
        Snapshot snapshot = snapshots.inPause(threads, names, busy || holdsLocks ? LATER_WAIT : FIRST_WAIT);
        if (snapshot != null || !busy) {
            // The log of that time will show which tables are busy.
            busy |= snapshot == null;
            return snapshot;
        }
        Grants grants = source.ask("Reading the account's grants", Grants::new);
        if (!names.stream().allMatch(table -> grants.has("LOCK TABLES", new TableName(table.database(), "")))) {
            return holdsLocks ? null : withoutLocks(names);
        }
        // Statements tie any tables together, and taking turns may have been why earlier work was copied again.
        boolean inTurns = source.logsOnlyRows() && follower.recopies() < RECOPIES_BEFORE_ALL_LOCKS;
        return snapshots.underLocks(
                threads,
                inTurns
                        ? LockPlan.inTurns(tables, follower.takeWritten(), source.logsCascades())
                        : LockPlan.allAtOnce(names));
    }

    /** One connection starts its snapshot within a single round trip, and so finds the shortest pauses. */
    private Snapshot withoutLocks(Set<TableName> tables) throws SQLException {
        Snapshot snapshot = snapshots.inPause(1, tables, WAIT_WITHOUT_LOCKS);
        if (snapshot == null) {
            throw new StopException(
                    ErrorNumber.DATABASE_ACCESS_DENIED,
                    "The source has no pause between its commits, and its account may not make one with LOCK TABLES.",
                    "Grant it LOCK TABLES on the copied databases. baton holds each lock for a moment only.");
        }
        return snapshot;
    }
}
