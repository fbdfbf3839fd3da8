package dev.baton.applier.write;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.SourceSessions;
import dev.baton.applier.plan.TransactionEnd;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.applier.write.checkpoint.NonAtomicIntent;
import org.jspecify.annotations.Nullable;

/** The position up to which transactions have been accepted: the checkpoint, plus all that is on its way there. */
public final class AcceptedPosition {
    /** The log's present source, the one that wrote the file being read, and the one that wrote the position's file. */
    private final SourceIdentity present;

    private SourceIdentity author;
    private SourceIdentity source;
    private final long epoch;
    private final AppliedCounts appliedCounts;
    private final GtidSet.Builder gtids;
    private long sequence;
    private Position place;
    private long fileCreated;
    private SourceSessions sessions;
    private @Nullable NonAtomicIntent intent;
    private @Nullable Event lastEvent;
    private int transactions;
    private long rows;

    public AcceptedPosition(
            Checkpoint checkpoint, @Nullable Event lastEvent, SourceIdentity source, AppliedCounts appliedCounts) {
        // A file knows less about its server than a relay log did.
        present = source.uuid().isEmpty() && source.isSameServer(checkpoint.source()) ? checkpoint.source() : source;
        this.source = checkpoint.source();
        author = checkpoint.source().isSameServer(present) ? present : checkpoint.source();
        this.lastEvent = lastEvent;
        this.appliedCounts = appliedCounts;
        epoch = checkpoint.epoch();
        sequence = checkpoint.sequence();
        place = checkpoint.position();
        gtids = place.gtids().toBuilder();
        fileCreated = checkpoint.fileCreated();
        sessions = checkpoint.sessions();
        intent = checkpoint.intent();
    }

    /** Takes note of a source file's format description. After a failover, a log holds the files of two servers. */
    public void enterFile(Event format) {
        if (format.hasFlag(Event.FLAG_RELAY_LOG)) {
            return;
        }
        if (format.serverId() == present.serverId()) {
            author = present;
        } else if (format.serverId() != author.serverId()) {
            author = new SourceIdentity("", format.serverId());
        }
    }

    /** Whether the transaction whose first event ends at this place has been accepted before. */
    public boolean covers(@Nullable Gtid gtid, String file, long offset, FormatDescription format) {
        if (gtid != null) {
            boolean covered = gtids.contains(gtid);
            if (!covered && isNamesake(file, format)) {
                throw foreign(file);
            }
            return covered;
        }
        boolean covered = place.reaches(file, offset);
        long age = fileCreated - format.fileCreated();
        boolean fits = file.equals(place.file())
                ? age == 0
                : (covered ? age >= 0 : (age < 0 || place.filesUntil(file).isPresent()));
        if (fileCreated != 0 && !fits) {
            throw foreign(file);
        }
        return covered;
    }

    /** Whether the server has reset its log, and has reached the same file name again. */
    private boolean isNamesake(String file, FormatDescription format) {
        return fileCreated != 0
                && format.fileCreated() != fileCreated
                && file.equals(place.file())
                && author.serverId() == source.serverId();
    }

    private StopException foreign(String file) {
        return new StopException(
                file + " does not belong to the log that this channel has applied up to " + place.file() + ":"
                        + place.offset() + ".",
                "Apply another server's log, or one that was reset, under another channel name.");
    }

    /** All that has been accepted. It copies the set, so it is not for every transaction. */
    public GtidSet gtids() {
        return gtids.build();
    }

    /** Whether events of this format come from another file than the last transaction did. */
    public boolean isOtherFile(FormatDescription format) {
        return format.fileCreated() != fileCreated;
    }

    /** What an earlier try at the next transaction has declared. */
    @Nullable
    NonAtomicIntent intent() {
        return intent;
    }

    void setIntent(@Nullable NonAtomicIntent declared) {
        intent = declared;
    }

    long epoch() {
        return epoch;
    }

    long sequence() {
        return sequence;
    }

    int uncommittedTransactions() {
        return transactions;
    }

    void advance(TransactionEnd end, long rowCount) {
        if (end.gtid() != null) {
            gtids.add(end.gtid());
        }
        place = new Position(place.gtids(), end.file(), end.offset());
        source = end.gtid() == null ? present : author;
        fileCreated = end.lastEvent().format().fileCreated();
        sessions = end.sessions();
        lastEvent = end.lastEvent();

        intent = null;
        transactions++;
        rows += rowCount;
        appliedCounts.endTransaction();
    }

    /** Follows the source into a later file, so that it may purge the earlier one. Returns whether it did. */
    boolean rotate(Event event, String file, long offset) {
        if (place.filesUntil(file).orElse(0) <= 0 || !gtids.build().isEmpty()) {
            return false;
        }
        place = new Position(place.gtids(), file, offset);
        fileCreated = 0;
        lastEvent = event;
        return true;
    }

    /** The next commit, which covers all that has been accepted. */
    Commit nextCommit() {
        Position position = new Position(gtids.build(), place.file(), place.offset());
        Checkpoint checkpoint = new Checkpoint(source, epoch, ++sequence, position, fileCreated, sessions, intent);
        Commit commit = new Commit(checkpoint, lastEvent, transactions, rows);
        appliedCounts.seal(commit);
        transactions = 0;
        rows = 0;
        return commit;
    }
}
