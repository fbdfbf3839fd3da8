package dev.baton.relay;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.binlog.RotateEvent;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.binlog.TransactionTracker;
import dev.baton.applier.binlog.TransactionTracker.Part;
import dev.baton.applier.error.StopException;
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
    private final WriterLock lock;
    private final long maxFileSize;
    private long replicaId = ThreadLocalRandom.current().nextLong(LOWEST_RANDOM_ID, 2 * LOWEST_RANDOM_ID);
    private @Nullable RandomAccessFile headFile;
    private @Nullable Tail damagedTail;
    private @Nullable Appender appender;
    private boolean unpublished;
    private boolean bufferFilled;

    private RelayWriter(RelayLog log, WriterLock lock, long maxFileSize) {
        this.log = log;
        this.lock = lock;
        this.maxFileSize = maxFileSize;
        folder = log.files();
    }

    /** Takes the folder's writer lock, cuts a torn tail and repairs the index. */
    public static RelayWriter open(RelayLog log, long maxFileSize) {
        RelayWriter writer;
        try {
            log.files().create();
            writer = new RelayWriter(log, WriterLock.take(log.folder()), maxFileSize);
        } catch (IOException e) {
            throw log.files().failure(e);
        }
        try {
            writer.onDisk(writer::recover);
            return writer;
        } catch (RuntimeException e) {
            writer.close();
            throw e;
        }
    }

    private void recover() throws IOException {
        RelayInfo info = folder.info();
        folder.deleteStaleDrafts();
        headFile = new RandomAccessFile(folder.path().resolve(RelayFolder.HEAD).toFile(), "rw");
        if (folder.numbers().isEmpty()) {
            return;
        }
        if (info == null) {
            throw RelayFolder.damaged(folder.path() + " has relay files, but no " + RelayFolder.INFO + ".");
        }
        replicaId = info.replicaId();
        Tail tail = Tail.find(folder);
        if (tail.damage() == null) {
            goOnFrom(tail);
        } else {
            damagedTail = tail;
            log.publish(tail.head());
        }
    }

    private void goOnFrom(Tail tail) throws IOException {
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
        damagedTail = null;
        writeHead();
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
        return state().boundary();
    }

    /** The format description of the source's file that {@link #received} lies in. */
    public Event format() {
        return state().format();
    }

    /** The GTID of the last transaction from the present source, if it is known. */
    public @Nullable Gtid lastGtid() {
        return state().lastGtid();
    }

    /** Starts the log, and discards any older one. The source must be known to have what follows the start. */
    public void begin(SourceIdentity source, Boundary start, Event format) {
        onDisk(() -> {
            NavigableSet<Long> old = folder.numbers();
            // One number is left out, so that a reader of the old log cannot run on into the new one.
            long number = old.isEmpty() ? 1 : old.last() + 2;
            folder.deleteBefore(number);
            writeInfo(source);
            switchTo(Appender.create(folder, number, new LogState(start, format)));
        });
    }

    /** Goes on with a source that is known to have what follows {@link #received}. */
    public void resume(SourceIdentity source) {
        onDisk(() -> {
            if (damagedTail != null) {
                LOG.warn("{}. Fetching the rest of it from the source again.", damagedTail.damage());
                goOnFrom(damagedTail);
            }
            if (!source.equals(log.source())) {
                writeInfo(source);
            }
        });
    }

    private void writeInfo(SourceIdentity source) throws IOException {
        folder.writeDurably(RelayFolder.INFO, new RelayInfo(source, replicaId).encode());
    }

    /** Records that the source goes on in another file. */
    public void enterFile(RotateEvent place, Event format) {
        abandon();
        onDisk(() -> {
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

    /** Appends an event, or a part of a large one. {@link #endEvent} follows once all of it is verified. */
    public void write(byte[] bytes, int length) {
        try {
            bufferFilled |= appender().write(bytes, length);
        } catch (IOException e) {
            throw folder.failure(e);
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
        if (!inTransaction()) {
            markWhole();
        }
        if (part.ends() && appender().wholeSize() >= maxFileSize) {
            onDisk(this::rotate);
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
            onDisk(this::writeHead);
        }
    }

    private void writeHead() throws IOException {
        Head head = appender().flushedHead();
        RandomAccessFile file = Objects.requireNonNull(headFile);
        file.seek(0);
        file.write(head.encode());
        log.publish(head);
        unpublished = false;
    }

    /** Drops the open transaction, and publishes the whole ones. */
    public void abandon() {
        if (appender != null) {
            onDisk(appender::abandon);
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
            if (last != null) {
                last.sync();
            }
        } catch (IOException e) {
            throw folder.failure(e);
        } finally {
            log.publish(null);
        }
    }

    private void onDisk(DiskWork work) {
        try {
            work.run();
        } catch (IOException e) {
            throw folder.failure(e);
        }
    }

    private interface DiskWork {
        void run() throws IOException;
    }
}
