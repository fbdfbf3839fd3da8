package dev.baton.snapshot;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.Position;
import dev.baton.applier.copy.Mark;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.target.RawQuery;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes snapshots whose place in the log is known, which the server does not tell. It is known if no commit is under way
 * while they start: in a pause between two commits, or for some tables while those are locked.
 */
final class Snapshots {
    private static final String START = "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY; SAVEPOINT start";
    private static final String COMMITTING =
            "SELECT '', LENGTH(@@global.gtid_owned); SHOW GLOBAL STATUS LIKE 'Ongoing_anonymous_transaction_count'";
    private static final Duration BETWEEN_LOOKS = Duration.ofNanos(500_000);
    private static final Duration BETWEEN_LOCKS = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** Before this, XA COMMIT is logged apart from its commit in the engine. */
    private static final int FIRST_WITH_ORDERED_XA = 80030;

    private final LiveSource source;
    private final Cancellation cancellation;
    private final XaWatch xa;
    private boolean needsWriteLocks;

    Snapshots(LiveSource source, Cancellation cancellation, XaWatch xa) {
        this.source = source;
        this.cancellation = cancellation;
        this.xa = xa;
    }

    /** Looks for a pause for so long, and takes no lock. Returns null if there was none. */
    @Nullable
    Snapshot inPause(int readerCount, Set<TableName> tables, Duration patience) throws SQLException {
        return take(readerCount, tables, readers -> {
            long deadline = System.nanoTime() + patience.toNanos();
            Mark mark = startInPause(readers);
            while (mark == null && System.nanoTime() < deadline) {
                cancellation.pause(BETWEEN_LOOKS);
                mark = startInPause(readers);
            }
            return mark;
        });
    }

    /** All that was logged has committed before the first starts, and nothing is logged until the last has. */
    private @Nullable Mark startInPause(List<Connection> readers) throws SQLException {
        RawQuery first = new RawQuery(readers.get(0));
        String committing = source.hasGtids() ? COMMITTING.substring(0, COMMITTING.indexOf(';')) : COMMITTING;
        String look = source.markQuery() + ";" + committing + ";" + START + ";" + source.markQuery();
        List<? extends ResultSet> answers = first.run(look);
        Position before = source.markIn(answers.get(0)).position();
        for (ResultSet count : answers.subList(1, answers.size() - 3)) {
            if (count.next() && count.getLong(2) > 0) {
                return null;
            }
        }
        Mark after = source.markIn(answers.get(answers.size() - 1));
        for (int i = 1; i < readers.size() && isSamePlace(before, after); i++) {
            after = source.markIn(new RawQuery(readers.get(i))
                    .run(START + ";" + source.markQuery())
                    .get(2));
        }
        return isSamePlace(before, after) && !mayHideXaCommit() ? after : null;
    }

    private static boolean isSamePlace(Position before, Mark after) {
        return before.file().equals(after.position().file())
                && before.offset() == after.position().offset();
    }

    private boolean mayHideXaCommit() {
        return source.version() < FIRST_WITH_ORDERED_XA && xa.anyPrepared();
    }

    /**
     * Holds writes to the tables back for the moment that the snapshots take to start.
     *
     * @param groups each is locked by one statement, on a connection of its own
     */
    Snapshot underLocks(int readerCount, List<Set<TableName>> groups) throws SQLException {
        Set<TableName> tables = new HashSet<>();
        groups.forEach(tables::addAll);
        return requireNonNull(take(readerCount, tables, readers -> {
            long deadline = System.nanoTime() + PATIENCE.toNanos();
            Mark mark = startUnderLocks(readers, groups);
            while (mark == null) {
                if (System.nanoTime() > deadline) {
                    throw new StopException(
                            ErrorNumber.LOCK_WAIT_TIMEOUT,
                            "For " + PATIENCE.toSeconds() + " seconds the source had no pause between commits, and open"
                                    + " transactions kept baton from locking " + tables + " for a moment.",
                            "End the long or prepared transactions there.");
                }
                needsWriteLocks = !needsWriteLocks;
                cancellation.pause(BETWEEN_LOCKS);
                mark = startInPause(readers);
                mark = mark == null ? startUnderLocks(readers, groups) : mark;
            }
            return mark;
        }));
    }

    /** Writers that overlap without end starve a read lock. A write lock goes ahead of them, and stalls readers too. */
    private @Nullable Mark startUnderLocks(List<Connection> readers, List<Set<TableName>> groups) throws SQLException {
        try (TableLocks locks = new TableLocks(source, groups)) {
            if (!locks.acquire(needsWriteLocks) || mayHideXaCommit()) {
                return null;
            }
            for (Connection reader : readers) {
                new RawQuery(reader).run(START);
            }
            Mark mark = source.markIn(
                    new RawQuery(readers.get(0)).run(source.markQuery()).get(0));
            locks.requireHeld();
            return mark;
        }
    }

    @FunctionalInterface
    private interface Starter {
        @Nullable
        Mark start(List<Connection> readers) throws SQLException;
    }

    private @Nullable Snapshot take(int readerCount, Set<TableName> tables, Starter starter) throws SQLException {
        List<Connection> readers = new ArrayList<>();
        Mark mark = null;
        try {
            while (readers.size() < readerCount) {
                readers.add(source.connect());
            }
            mark = starter.start(readers);
            return mark == null ? null : new Snapshot(mark, readers, tables);
        } finally {
            if (mark == null) {
                readers.forEach(Snapshot::close);
            }
        }
    }
}
