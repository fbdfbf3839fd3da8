package dev.baton.io.relay;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.RotateEvent;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.binlog.TransactionTracker;
import dev.baton.applier.binlog.TransactionTracker.Part;
import dev.baton.applier.error.StopException;
import dev.baton.applier.support.OwnerOnly;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.time.Duration;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Appends the source's events to a relay log and publishes whole transactions. It is for one thread. Disk failures are
 * {@link StopException}s, which keeps them apart from the network's.
 */
public final class RelayWriter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RelayWriter.class);
    private static final long LOWEST_RANDOM_ID = 1L << 30;

    private final RelayLog log;
    private final RelayFolder folder;
    private final LockFile lock;
    private final RefetchRequest request;
    private final DiskReserve reserve;
    private final DiskFailure disk;
    private final long maxFileSize;
    private long replicaId = ThreadLocalRandom.current().nextLong(LOWEST_RANDOM_ID, 2 * LOWEST_RANDOM_ID);
    private @Nullable RandomAccessFile headFile;
    private @Nullable RecoveredEnd damagedTail;
    private @Nullable Appender appender;
    private @Nullable SourceIdentity source;
    private LogState.@Nullable Mark published;
    private long highestNumber;

    /** Set if the files give no place to go on from. */
    private @Nullable StopException ruin;

    private boolean unpublished;
    private boolean bufferFilled;

    private RelayWriter(RelayLog log, LockFile lock, long maxFileSize) {
        this.log = log;
        this.lock = lock;
        this.maxFileSize = maxFileSize;
        folder = log.files();
        request = new RefetchRequest(folder);
        reserve = new DiskReserve(folder);
        disk = new DiskFailure(folder, () -> appender == null ? 0 : appender.size() - appender.wholeSize());
    }

    /** Takes the folder's writer lock, cuts a torn tail and repairs the index. A full disk leaves that to {@link #mend}. */
    public static RelayWriter open(RelayLog log, long maxFileSize) {
        RelayWriter writer;
        try {
            log.files().create();
            writer = new RelayWriter(log, log.files().lock(), maxFileSize);
        } catch (IOException e) {
            throw log.files().failure(e);
        }
        try {
            writer.disk.run(writer::recover);
            return writer;
        } catch (RuntimeException e) {
            if (writer.disk.isFull()) {
                return writer;
            }
            writer.close();
            throw e;
        }
    }

    private void recover() throws IOException {
        damagedTail = null;
        ruin = null;
        RelayInfo info = folder.info();
        folder.deleteStaleDrafts();
        request.withdraw();
        openHead();
        if (info != null) {
            replicaId = info.replicaId();
            source = info.source();
        }
        if (folder.numbers().isEmpty()) {
            return;
        }
        if (info == null) {
            ruin = RelayFolder.damaged(folder.path() + " has relay files, but no sound " + RelayFolder.INFO + ".");
            return;
        }
        RecoveredEnd tail;
        try {
            tail = RecoveredEnd.find(folder);
        } catch (StopException e) {
            ruin = e;
            return;
        }
        if (tail.damage() == null) {
            published = tail.state().mark(tail.head());
            goOnFrom(tail);
        } else {
            damagedTail = tail;
            log.publish(tail.head());
        }
    }

    private void openHead() throws IOException {
        if (headFile != null) {
            headFile.close();
        }
        headFile = new RandomAccessFile(
                OwnerOnly.file(folder.path().resolve(RelayFolder.HEAD)).toFile(), "rw");
    }

    private void goOnFrom(RecoveredEnd tail) throws IOException {
        for (long torn : folder.numbers().tailSet(tail.file(), false)) {
            Files.delete(folder.file(torn));
        }
        folder.writeIndex();
        switchTo(new Appender(folder, tail.file(), tail.offset(), tail.state()));
    }

    private void switchTo(Appender next) throws IOException {
        if (appender != null) {
            appender.close();
        }
        appender = next;
        highestNumber = next.number();
        damagedTail = null;
        writeHead();
    }

    /** Whether nothing has failed, and nobody has deleted or cut what this writer uses. */
    public boolean isIntact() {
        if (disk.hasFailed() || lock.isDeleted() || !Files.exists(folder.path().resolve(RelayFolder.HEAD))) {
            return false;
        }
        try {
            return published == null || (hasFileUpTo(published.head()) && info().equals(folder.info()));
        } catch (IOException e) {
            return false;
        }
    }

    private boolean hasFileUpTo(PublishedEnd head) {
        return folder.size(head.file()) >= head.offset();
    }

    /** Unless the log is intact, goes back to the last transaction that was published. */
    public void mend() {
        if (isIntact()) {
            return;
        }
        boolean wasFull = disk.isFull();
        disk.forgetFailure();
        disk.run(() -> {
            if (appender != null) {
                appender.close();
                appender = null;
            }
            if (wasFull) {
                reserve.release();
            }
            folder.create();
            if (lock.isDeleted()) {
                lock.renew();
            }
            if (published == null) {
                recover();
            } else {
                goBackTo(published, wasFull);
            }
        });
    }

    private void goBackTo(LogState.Mark mark, boolean wasFull) throws IOException {
        PublishedEnd head = mark.head();
        openHead();
        if (!info().equals(folder.info())) {
            writeInfo();
        }
        if (hasFileUpTo(head)) {
            goOnFrom(new RecoveredEnd(head.file(), head.offset(), mark.state(), null));
            if (wasFull && !head.received().equals(log.soundStartOf(head.file()))) {
                rotate();
            }
        } else {
            LOG.warn("{} has been deleted or cut. Going on in a new file.", folder.file(head.file()));
            switchTo(Appender.create(folder, numberAfterGap(), mark.state()));
        }
    }

    public DiskFailure disk() {
        return disk;
    }

    /** The checkpoint from which a reader wants the log fetched again, if one does. {@link #begin} answers it. */
    public @Nullable Position wanted() {
        try {
            return request.checkpoint();
        } catch (IOException e) {
            throw disk.failed(e);
        }
    }

    /** Whether there is a place to go on from. If not, it takes {@link #begin}. */
    public boolean isStarted() {
        return published != null || damagedTail != null;
    }

    /** Stops if the folder has files, but they give no place to go on from. */
    public void requireNoRuin() {
        if (ruin != null) {
            throw ruin;
        }
    }

    /** The server that was last fetched from. */
    public SourceIdentity source() {
        return Objects.requireNonNull(source, "the log is started");
    }

    /** The server id that this folder uses when none is configured. */
    public long replicaId() {
        return replicaId;
    }

    /** Where the newest file is damaged, if it is. {@link #resume} cuts it there. */
    public @Nullable String damage() {
        return damagedTail == null ? null : damagedTail.damage();
    }

    /** Where the last whole transaction ends. */
    public Boundary received() {
        return disk.hasFailed() && published != null ? published.head().received() : state().boundary();
    }

    /** The format description of the source's file that {@link #received} lies in. */
    public Event format() {
        return state().format();
    }

    /** The GTID of the last transaction from the present source, if it is known. */
    public @Nullable Gtid lastGtid() {
        return state().lastGtid();
    }

    /** Starts the log, and discards what an older one holds after the start. The source must be known to have that. */
    public void begin(SourceIdentity server, Boundary start, Event format) {
        disk.run(() -> {
            long number = numberAfterGap();
            published = null;
            damagedTail = null;
            ruin = null;
            folder.keepOnlyWhatPrecedes(start.position(), format.serverId());
            source = server;
            writeInfo();
            switchTo(Appender.create(folder, number, new LogState(start, format)));
            request.withdraw();
            reserve.keep();
            log.wake();
        });
    }

    /** Makes the log that is begun next count as purged, also in an empty folder: a new target cannot start with it. */
    public void markPurged() {
        highestNumber = Math.max(1, highestNumber);
    }

    /** One number is left out, so that a reader of the old files cannot run on into the new one. */
    private long numberAfterGap() throws IOException {
        NavigableSet<Long> old = folder.numbers();
        highestNumber = old.isEmpty() ? highestNumber : Math.max(highestNumber, old.last());
        return highestNumber == 0 ? 1 : highestNumber + 2;
    }

    /** Goes on with a source that is known to have what follows {@link #received}. */
    public void resume(SourceIdentity server) {
        disk.run(() -> {
            if (damagedTail != null) {
                LOG.warn("{}. Fetching the rest of it from the source again.", damagedTail.damage());
                goOnFrom(damagedTail);
            }
            if (!server.equals(source)) {
                source = server;
                writeInfo();
            }
            reserve.keep();
        });
    }

    private RelayInfo info() {
        return new RelayInfo(source(), replicaId);
    }

    private void writeInfo() throws IOException {
        folder.writeDurably(RelayFolder.INFO, info().encode());
    }

    /** Records that the source goes on in another file. */
    public void enterFile(RotateEvent place, Event format) {
        abandon();
        disk.run(() -> {
            appender().writeRotate(place, format.serverId(), Event.FLAG_ARTIFICIAL);
            appender().write(format.bytes(), format.bytes().length);
            state().tracker().moveTo(place.file(), place.offset());
            state().accept(format);
            markWhole();
        });
    }

    /** Records that the source has nothing to send up to this offset of its present file. */
    public void skipTo(long offset) {
        TransactionTracker tracker = state().tracker();
        if (!tracker.inTransaction() && offset > tracker.offset()) {
            tracker.moveTo(tracker.file(), offset);
            unpublished = true;
        }
    }

    /** Records that the source has sent all that it has. */
    public void noteIdle() {
        log.arrivals().noteIdle();
    }

    /** Appends an event, or a part of a large one. {@link #endEvent} follows once all of it is verified. */
    public void write(byte[] bytes, int length) {
        try {
            bufferFilled |= appender().write(bytes, length);
        } catch (IOException e) {
            throw disk.failed(e);
        }
    }

    /** Whether a transaction has started and not yet ended. */
    public boolean inTransaction() {
        return state().tracker().inTransaction();
    }

    /**
     * Takes note of the event that was just written; of a large one, the start is enough.
     *
     * @return whether a new file was started
     */
    public boolean endEvent(Event event) {
        Part part = state().accept(event);
        if (part.starts() || part.ends()) {
            log.arrivals().note(part, state().tracker().gtidEvent());
        }
        if (!inTransaction()) {
            markWhole();
        }
        if (part.ends() && appender().wholeSize() >= maxFileSize) {
            disk.run(this::rotate);
            reserve.keep();
            return true;
        }
        if (bufferFilled) {
            publish();
        }
        return false;
    }

    private void markWhole() {
        appender().markWhole();
        unpublished = true;
    }

    /** Files start only where a transaction ends, which is where a checkpoint stands: so each can be purged in time. */
    private void rotate() throws IOException {
        writeHead();
        appender().seal();
        switchTo(Appender.create(folder, appender().number() + 1, state()));
    }

    /** Lets readers see all whole transactions so far. */
    public void publish() {
        bufferFilled = false;
        if (unpublished) {
            disk.run(this::writeHead);
        }
    }

    private void writeHead() throws IOException {
        PublishedEnd head = appender().flushedHead();
        RandomAccessFile file = Objects.requireNonNull(headFile);
        file.seek(0);
        file.write(head.encode());
        published = state().mark(head);
        log.publish(head);
        unpublished = false;
    }

    /** Drops the open transaction, and publishes the whole ones. */
    public void abandon() {
        if (appender != null && !disk.hasFailed()) {
            disk.run(appender::abandon);
            publish();
        }
    }

    /** Whether the files take more than so many bytes, and purging can change that. */
    public boolean exceeds(long bytes) {
        return log.sizeBytes() > bytes && Files.exists(folder.file(appender().number() - 1));
    }

    /** Returns when this process purges or calls {@link RelayLog#wake}, or the time is up. */
    public void awaitPurge(Duration timeout) throws InterruptedException {
        log.changes().await(log.changes().count(), timeout);
    }

    private LogState state() {
        return damagedTail != null ? damagedTail.state() : appender().state();
    }

    private Appender appender() {
        return Objects.requireNonNull(appender, "the log is started");
    }

    @Override
    public void close() {
        try (lock;
                RandomAccessFile unused = headFile;
                Appender last = appender) {
            abandon();
            if (last != null && !disk.hasFailed()) {
                last.sync();
            }
        } catch (IOException e) {
            throw folder.failure(e);
        } finally {
            log.publish(null);
        }
    }
}
