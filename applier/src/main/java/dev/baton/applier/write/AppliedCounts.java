package dev.baton.applier.write;

import dev.baton.applier.binlog.Bookmark;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.filters.TableName;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Counts what reaches the target, exactly once. Rows are noted as they are read, tied to the commit that is to
 * hold them, and counted once that commit is known to have arrived. Other threads may read the totals.
 */
public final class AppliedCounts {
    /** A transaction with more rows events than this is summed up by table as it goes. */
    private static final int OPEN_ENTRIES = 64;

    private record Sealed(Commit commit, TableCounts tables) {}

    private final TableName[] openTables = new TableName[OPEN_ENTRIES];
    private final int[] openApplied = new int[OPEN_ENTRIES];
    private final int[] openFiltered = new int[OPEN_ENTRIES];
    private int openEntries;
    private @Nullable TableCounts openSums;
    private TableCounts whole = new TableCounts();

    private final Deque<Sealed> sealed = new ArrayDeque<>();
    private final TableCounts tables = new TableCounts();
    private long transactions;
    private long rows;
    private @Nullable Position committed;
    private @Nullable Bookmark bookmark;

    /** Null until an applier has taken the channel over. */
    public synchronized @Nullable Progress progress() {
        return committed == null ? null : new Progress(committed, transactions, rows, bookmark);
    }

    public synchronized List<TableCounts.Count> tables() {
        return tables.list();
    }

    /** Notes a rows event of the open transaction. */
    public void note(TableName table, int applied, int filtered) {
        if (openEntries == OPEN_ENTRIES) {
            openSums = openSums == null ? new TableCounts() : openSums;
            moveOpenEntries(openSums);
        }
        openTables[openEntries] = table;
        openApplied[openEntries] = applied;
        openFiltered[openEntries++] = filtered;
    }

    /** Forgets what was noted of a transaction that did not end. */
    public void startTransaction() {
        openEntries = 0;
        openSums = null;
    }

    void endTransaction() {
        if (openSums != null) {
            whole.addAll(openSums);
            openSums = null;
        }
        moveOpenEntries(whole);
    }

    private void moveOpenEntries(TableCounts to) {
        for (int i = 0; i < openEntries; i++) {
            to.add(openTables[i], openApplied[i], openFiltered[i]);
        }
        openEntries = 0;
    }

    synchronized void seal(Commit commit) {
        sealed.add(new Sealed(commit, whole));
        whole = new TableCounts();
    }

    /** Counts the commits up to this checkpoint, which is on the target. */
    public synchronized void confirm(Checkpoint checkpoint) {
        while (!sealed.isEmpty() && sealed.getFirst().commit.checkpoint().sequence() <= checkpoint.sequence()) {
            Sealed next = sealed.removeFirst();
            Position end = next.commit.checkpoint().position();
            Event last = next.commit.lastEvent();
            transactions += next.commit.transactions();
            rows += next.commit.rows();
            tables.addAll(next.tables);
            bookmark = last == null ? bookmark : Bookmark.after(last, end.file(), end.offset());
            committed = end;
        }
    }

    /** Goes on from the checkpoint that the target shows. The answer to its commit may have been lost. */
    public synchronized void restartAt(Checkpoint checkpoint) {
        confirm(checkpoint);
        sealed.clear();
        whole = new TableCounts();
        bookmark = checkpoint.position().equals(committed) ? bookmark : null;
        committed = checkpoint.position();
    }

    /** Says that nothing before this place remains to be committed. */
    public synchronized void reach(Bookmark place) {
        bookmark = place;
    }
}
