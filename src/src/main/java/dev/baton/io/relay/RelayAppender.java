package dev.baton.io.relay;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.RotateEvent;
import dev.baton.applier.binlog.TransactionTracker;
import dev.baton.applier.support.OwnerOnly;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.util.NavigableSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Appends the source's events to the newest relay file, starts the next when that is full, and publishes whole
 * transactions to readers. The {@link RelayWriter} tells it where to start.
 */
public final class RelayAppender {
    private final RelayLog log;
    private final RelayFolder folder;
    private final DiskFailure disk;
    private final long maxFileSize;
    private @Nullable RandomAccessFile headFile;
    private @Nullable NewestFile file;
    private LogState.@Nullable Mark published;
    private long highestNumber;
    private boolean unpublished;
    private boolean bufferFilled;

    RelayAppender(RelayLog log, long maxFileSize) {
        this.log = log;
        this.maxFileSize = maxFileSize;
        folder = log.files();
        disk = new DiskFailure(folder, () -> file == null ? 0 : file.size() - file.wholeSize());
    }

    /** Records that the source goes on in another file. */
    public void enterFile(RotateEvent place, Event format) {
        abandon();
        disk.run(() -> {
            file().writeRotate(place, format.serverId(), Event.FLAG_ARTIFICIAL);
            file().write(format.bytes(), format.bytes().length);
            state().enterFile(place, format);
            markWhole();
        });
    }

    /** Records that the source has nothing to send up to this offset of its present file. */
    public void skipTo(long offset) {
        unpublished |= state().skipTo(offset);
    }

    /** Records that the source has sent all that it has. */
    public void noteIdle() {
        log.fetchedCounts().noteIdle();
    }

    /** Appends an event, or a part of a large one. {@link #endEvent} follows once all of it is verified. */
    public void write(byte[] bytes, int length) {
        try {
            bufferFilled |= file().write(bytes, length);
        } catch (IOException e) {
            throw disk.failed(e);
        }
    }

    /**
     * Takes note of the event that was just written; of a large one, the start is enough.
     *
     * @return whether a new file was started
     */
    public boolean endEvent(Event event) {
        TransactionTracker.Part part = state().accept(event);
        if (part.starts() || part.ends()) {
            log.fetchedCounts().note(part.ends(), state().gtidEvent());
        }
        if (!inTransaction()) {
            markWhole();
        }
        if (part.ends() && file().wholeSize() >= maxFileSize) {
            disk.run(this::rotate);
            new DiskReserve(folder).keep();
            return true;
        }
        if (bufferFilled) {
            publish();
        }
        return false;
    }

    public boolean inTransaction() {
        return state().inTransaction();
    }

    private void markWhole() {
        file().markWhole();
        unpublished = true;
    }

    /** Lets readers see all whole transactions so far. */
    public void publish() {
        bufferFilled = false;
        if (unpublished) {
            disk.run(this::writeHead);
        }
    }

    private void writeHead() throws IOException {
        PublishedEnd head = file().flushedHead();
        Objects.requireNonNull(headFile).seek(0);
        headFile.write(head.encode());
        published = state().mark(head);
        log.publish(head);
        unpublished = false;
    }

    /** Drops the open transaction, and publishes the whole ones. */
    public void abandon() {
        if (file != null && !disk.hasFailed()) {
            disk.run(file::abandon);
            publish();
        }
    }

    /** Whether there is an older file, which a purge could delete. */
    public boolean hasOlderFile() {
        return Files.exists(folder.file(file().number - 1));
    }

    /** Files start only where a transaction ends, which is where a checkpoint stands: so each can be purged in time. */
    void rotate() throws IOException {
        writeHead();
        file().seal();
        switchTo(NewestFile.create(folder, file().number + 1, state()));
    }

    /** Cuts all that lies beyond this end, and appends there. */
    void continueAt(RecoveredEnd end) throws IOException {
        for (long torn : folder.numbers().tailSet(end.file(), false)) {
            Files.delete(folder.file(torn));
        }
        folder.writeIndex();
        switchTo(new NewestFile(folder, end.file(), end.offset(), end.state()));
    }

    /** One number is left out, so that a reader of the old files cannot run on into the new one. */
    long numberAfterGap() throws IOException {
        NavigableSet<Long> old = folder.numbers();
        highestNumber = old.isEmpty() ? highestNumber : Math.max(highestNumber, old.last());
        return highestNumber == 0 ? 1 : highestNumber + 2;
    }

    /** Makes the log that is begun next count as purged, also in an empty folder: a new target cannot start with it. */
    public void markPurged() {
        highestNumber = Math.max(1, highestNumber);
    }

    void switchTo(NewestFile next) throws IOException {
        closeFile();
        file = next;
        highestNumber = next.number;
        writeHead();
    }

    void openHead() throws IOException {
        if (headFile != null) {
            headFile.close();
        }
        headFile = new RandomAccessFile(
                OwnerOnly.file(folder.path().resolve(RelayFolder.HEAD)).toFile(), "rw");
    }

    /** The last whole transaction that readers have been shown, which is where to go back to after a failure. */
    LogState.@Nullable Mark published() {
        return published;
    }

    void setPublished(LogState.@Nullable Mark mark) {
        published = mark;
    }

    DiskFailure disk() {
        return disk;
    }

    LogState state() {
        return file().state;
    }

    private NewestFile file() {
        return Objects.requireNonNull(file, "the log is started");
    }

    void closeFile() throws IOException {
        if (file != null) {
            file.close();
            file = null;
        }
    }

    void close() throws IOException {
        try (RandomAccessFile unused = headFile;
                NewestFile last = file) {
            abandon();
            if (last != null && !disk.hasFailed()) {
                last.sync();
            }
        }
    }
}
