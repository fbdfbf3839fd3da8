package dev.baton.copy.source;

import dev.baton.applier.binlog.Position;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.applier.mysql.target.Grants;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.support.Deadline;
import dev.baton.copy.scan.LiveSource;
import dev.baton.copy.scan.SourcePosition;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes snapshots whose place in the log is known, which the server does not tell. It is known if no commit is under way
 * while they start: in a pause between two commits, or for some tables while those are locked. The way that disturbs the
 * source least is tried first.
 */
final class Snapshots {
    private static final String START = "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY; SAVEPOINT start";

    /** A transaction owns its GTID, or counts as anonymous, from before it is logged until it has committed. */
    private static final String OWNED = "SELECT 'owned', LENGTH(@@global.gtid_owned)";

    private static final String ANONYMOUS = "SHOW GLOBAL STATUS LIKE 'Ongoing_anonymous_transaction_count'";
    private static final Duration FIRST_WAIT = Duration.ofSeconds(1);
    private static final Duration LATER_WAIT = Duration.ofMillis(50);
    private static final Duration WAIT_WITHOUT_LOCKS = Duration.ofMinutes(1);
    private static final int RECOPIES_BEFORE_ALL_LOCKS = 3;
    private static final Duration BETWEEN_TRIES = Duration.ofNanos(500_000);

    /** Before this, XA COMMIT is logged apart from its commit in the engine. */
    private static final int FIRST_WITH_ORDERED_XA = 80030;

    private final LiveSource source;
    private final CopyControl control;
    private final XaWatch xa;
    private final LogFollower follower;
    private final int threads;
    private boolean busy;
    private boolean needsWriteLocks;

    Snapshots(LiveSource source, CopyControl control, XaWatch xa, LogFollower follower, int threads) {
        this.source = source;
        this.control = control;
        this.xa = xa;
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
            return underLocks(LockPlan.allAtOnce(names));
        }
        Snapshot snapshot = inPause(threads, names, busy || holdsLocks ? LATER_WAIT : FIRST_WAIT);
        if (snapshot != null || !busy) {
            // The log of that time will show which tables are busy.
            busy |= snapshot == null;
            return snapshot;
        }
        Grants grants = source.grants();
        if (!names.stream().allMatch(table -> grants.has("LOCK TABLES", new TableName(table.database(), "")))) {
            return holdsLocks ? null : withoutLocks(names);
        }
        // Statements tie any tables together, and taking turns may have been why earlier work was copied again.
        boolean inTurns = source.logsOnlyRows() && follower.recopies() < RECOPIES_BEFORE_ALL_LOCKS;
        return underLocks(
                inTurns
                        ? LockPlan.inTurns(tables, follower.takeWritten(), source.logsCascades())
                        : LockPlan.allAtOnce(names));
    }

    /** One connection starts its snapshot within a single round trip, and so finds the shortest pauses. */
    private Snapshot withoutLocks(Set<TableName> tables) throws SQLException {
        Snapshot snapshot = inPause(1, tables, WAIT_WITHOUT_LOCKS);
        if (snapshot == null) {
            throw new StopException(
                    ErrorNumber.DATABASE_ACCESS_DENIED,
                    "The source has no pause between its commits, and its account may not make one with LOCK TABLES.",
                    "Grant it LOCK TABLES on the copied databases. baton holds each lock for a moment only.");
        }
        return snapshot;
    }

    /** Looks for a pause for so long, and takes no lock. Returns null if there was none. */
    private @Nullable Snapshot inPause(int readerCount, Set<TableName> tables, Duration wait) throws SQLException {
        return open(readerCount, tables, readers -> {
            Deadline deadline = new Deadline(control.clock, wait);
            SourcePosition position = startInPause(readers);
            while (position == null && deadline.nanosLeft() > 0) {
                control.sleep(BETWEEN_TRIES);
                position = startInPause(readers);
            }
            return position;
        });
    }

    /** All that was logged has committed before the first starts, and nothing is logged until the last has. */
    private @Nullable SourcePosition startInPause(List<Connection> readers) throws SQLException {
        List<String> counts = source.hasGtids() ? List.of(OWNED) : List.of(OWNED, ANONYMOUS);
        boolean mayHideCommit = mayHideXaCommit();
        List<? extends ResultSet> answers = new RawQuery(readers.get(0))
                .run(String.join(";", source.logEndQuery(), String.join(";", counts), START, source.logEndQuery()));
        Position before = source.logEndIn(answers.get(0)).position();
        for (ResultSet count : answers.subList(1, 1 + counts.size())) {
            if (count.next() && count.getLong(2) > 0) {
                return null;
            }
        }
        SourcePosition after = source.logEndIn(answers.get(answers.size() - 1));
        for (int i = 1; i < readers.size() && isSamePlace(before, after); i++) {
            after = start(readers.get(i));
        }
        return isSamePlace(before, after) && !mayHideCommit && !mayHideXaCommit() ? after : null;
    }

    private SourcePosition start(Connection reader) throws SQLException {
        return source.logEndIn(
                new RawQuery(reader).run(START + ";" + source.logEndQuery()).get(2));
    }

    private static boolean isSamePlace(Position before, SourcePosition after) {
        return before.file().equals(after.position().file())
                && before.offset() == after.position().offset();
    }

    /** No snapshot can be placed before they end, so locks would hold the source up in vain. */
    void awaitXaThatHidesItsCommit() {
        if (mayHideXaCommit()) {
            xa.awaitPrepared(control);
        }
    }

    private boolean mayHideXaCommit() {
        return source.version() < FIRST_WITH_ORDERED_XA && xa.anyPrepared();
    }

    /**
     * Holds writes to the tables back for the moment that the snapshots take to start. Returns null if it cannot now.
     * Writers that overlap without end starve a read lock, so the next try then takes a write lock, which goes ahead of
     * them.
     */
    private @Nullable Snapshot underLocks(LockPlan plan) throws SQLException {
        return open(threads, plan.tables(), readers -> {
            try (TableLocks locks = needsWriteLocks
                    ? new TableLocks(source, List.of(plan.idle()), plan.busy())
                    : new TableLocks(source, List.of(plan.idle(), plan.busy()), Set.of())) {
                if (!locks.acquire()) {
                    needsWriteLocks = !needsWriteLocks;
                    return null;
                }
                SourcePosition position = null;
                for (Connection reader : mayHideXaCommit() ? List.<Connection>of() : readers) {
                    position = start(reader);
                }
                locks.requireHeld();
                return position;
            }
        });
    }

    @FunctionalInterface
    private interface Starter {
        @Nullable
        SourcePosition start(List<Connection> readers) throws SQLException;
    }

    private @Nullable Snapshot open(int readerCount, Set<TableName> tables, Starter starter) throws SQLException {
        List<Connection> readers = new ArrayList<>();
        SourcePosition position = null;
        try {
            while (readers.size() < readerCount) {
                readers.add(source.connect());
            }
            position = starter.start(readers);
            return position == null ? null : new Snapshot(position, readers, tables);
        } finally {
            if (position == null) {
                readers.forEach(Snapshot::close);
            }
        }
    }
}
