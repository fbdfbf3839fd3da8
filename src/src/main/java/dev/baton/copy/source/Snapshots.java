package dev.baton.copy.source;

import dev.baton.applier.binlog.Position;
import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.copy.scan.LiveSource;
import dev.baton.copy.scan.SourcePosition;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes snapshots whose place in the log is known, which the server does not tell. It is known if no commit is under way
 * while they start: in a pause between two commits, or for some tables while those are locked.
 */
final class Snapshots {
    private static final String START = "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY; SAVEPOINT start";

    /** A transaction owns its GTID, or counts as anonymous, from before it is logged until it has committed. */
    private static final String OWNED = "SELECT 'owned', LENGTH(@@global.gtid_owned)";

    private static final String ANONYMOUS = "SHOW GLOBAL STATUS LIKE 'Ongoing_anonymous_transaction_count'";
    private static final Duration BETWEEN_TRIES = Duration.ofNanos(500_000);

    /** Before this, XA COMMIT is logged apart from its commit in the engine. */
    private static final int FIRST_WITH_ORDERED_XA = 80030;

    private final LiveSource source;
    private final CopyControl control;
    private final XaWatch xa;
    private boolean needsWriteLocks;

    Snapshots(LiveSource source, CopyControl control, XaWatch xa) {
        this.source = source;
        this.control = control;
        this.xa = xa;
    }

    /** Looks for a pause for so long, and takes no lock. Returns null if there was none. */
    @Nullable
    Snapshot inPause(int readerCount, Set<TableName> tables, Duration wait) throws SQLException {
        return take(readerCount, tables, readers -> {
            long deadline = control.clock.nanos() + wait.toNanos();
            SourcePosition position = startInPause(readers);
            while (position == null && control.clock.nanos() < deadline) {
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

    private boolean mayHideXaCommit() {
        return source.version() < FIRST_WITH_ORDERED_XA && xa.anyPrepared();
    }

    /**
     * Holds writes to the tables back for the moment that the snapshots take to start. Returns null if it cannot now.
     * Writers that overlap without end starve a read lock, so the next try then takes a write lock, which goes ahead of
     * them.
     */
    @Nullable
    Snapshot underLocks(int readerCount, LockPlan plan) throws SQLException {
        return take(readerCount, plan.tables(), readers -> {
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

    private @Nullable Snapshot take(int readerCount, Set<TableName> tables, Starter starter) throws SQLException {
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
