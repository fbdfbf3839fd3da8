package dev.baton.io.relay;

import dev.baton.applier.binlog.Boundary;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.error.StopException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds a relay log's writer lock, and decides where its {@link RelayAppender} goes on. It is for one thread. Disk
 * failures are {@link StopException}s, which keeps them apart from the network's.
 *
 * <ol>
 *   <li>{@link #open} finds the last whole transaction in the folder.
 *   <li>Each connection to the source calls {@link #begin} to start the log anew, or {@link #resume}.
 *   <li>After a disk failure, or when files were deleted, {@link #repair} goes back to what was last published.
 * </ol>
 *
 * Damage is cut away only in the second step, when the source is known to have what is lost by that.
 */
public final class RelayWriter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RelayWriter.class);
    private static final long LOWEST_RANDOM_ID = 1L << 30;

    private final RelayLog log;
    private final RelayFolder folder;
    private final LockFile lock;
    private final RefetchRequest request;
    private final DiskReserve reserve;
    private final RelayAppender appender;
    private final DiskFailure disk;
    private long replicaId = ThreadLocalRandom.current().nextLong(LOWEST_RANDOM_ID, 2 * LOWEST_RANDOM_ID);
    private @Nullable SourceIdentity source;

    /** Set while the newest file is damaged behind this end. */
    private @Nullable RecoveredEnd damagedEnd;

    /** Set if the folder has files, but they give no place to go on from. */
    private @Nullable StopException unreadable;

    private RelayWriter(RelayLog log, LockFile lock, long maxFileSize) {
        this.log = log;
        this.lock = lock;
        folder = log.files();
        request = new RefetchRequest(folder);
        reserve = new DiskReserve(folder);
        appender = new RelayAppender(log, maxFileSize);
        disk = appender.disk();
    }

    /** Takes the lock, cuts a torn tail and rewrites the index. A full disk leaves that to {@link #repair}. */
    public static RelayWriter open(RelayLog log, long maxFileSize) {
        RelayWriter writer = new RelayWriter(log, log.files().use(log.files()::createAndLock), maxFileSize);
        try {
            writer.disk.run(writer::recover);
        } catch (RuntimeException e) {
            if (!writer.disk.isFull()) {
                writer.close();
                throw e;
            }
        }
        return writer;
    }

    private void recover() throws IOException {
        damagedEnd = null;
        unreadable = null;
        RelayInfo info = folder.info();
        folder.deleteStaleTemporaryFiles(log.clock().now());
        request.withdraw();
        appender.openHead();
        if (info != null) {
            replicaId = info.replicaId();
            source = info.source();
        }
        if (folder.numbers().isEmpty()) {
            return;
        }
        if (info == null) {
            unreadable =
                    RelayFolder.damaged(folder.path() + " has relay files, but no sound " + RelayFolder.INFO + ".");
            return;
        }
        RecoveredEnd end;
        try {
            end = RecoveredEnd.find(folder);
        } catch (StopException e) {
            unreadable = e;
            return;
        }
        if (end.damage() == null) {
            appender.setPublished(end.state().mark(end.head()));
            appender.continueAt(end);
        } else {
            damagedEnd = end;
            log.publish(end.head());
        }
    }

    /** Starts the log, and discards what an older one holds after the start. The source must be known to have that. */
    public void begin(SourceIdentity server, Boundary start, Event format) {
        disk.run(() -> {
            long number = appender.numberAfterGap();
            appender.setPublished(null);
            damagedEnd = null;
            unreadable = null;
            folder.keepOnlyWhatPrecedes(start.position(), format.serverId());
            source = server;
            writeInfo();
            appender.switchTo(NewestFile.create(folder, number, new LogState(start, format)));
            request.withdraw();
            reserve.keep();
            log.wake();
        });
    }

    /** Goes on with a source that is known to have what follows {@link #received}. */
    public void resume(SourceIdentity server) {
        disk.run(() -> {
            if (damagedEnd != null) {
                LOG.warn("{}. Fetching the rest of it from the source again.", damagedEnd.damage());
                appender.continueAt(damagedEnd);
                damagedEnd = null;
            }
            if (!server.equals(source)) {
                source = server;
                writeInfo();
            }
            reserve.keep();
        });
    }

    /** Whether nothing has failed, and nobody has deleted or cut what this writer uses. */
    public boolean isIntact() {
        if (disk.hasFailed() || lock.isDeleted() || !Files.exists(folder.path().resolve(RelayFolder.HEAD))) {
            return false;
        }
        LogState.Mark published = appender.published();
        try {
            return published == null || (folder.holds(published.head()) && info().equals(folder.info()));
        } catch (IOException e) {
            return false;
        }
    }

    /** Unless the log is intact, goes back to the last transaction that was published. */
    public void repair() {
        if (isIntact()) {
            return;
        }
        boolean wasFull = disk.isFull();
        disk.forgetFailure();
        disk.run(() -> {
            appender.closeFile();
            if (wasFull) {
                reserve.release();
            }
            folder.create();
            if (lock.isDeleted()) {
                lock.renew();
            }
            LogState.Mark published = appender.published();
            if (published == null) {
                recover();
            } else {
                goBackTo(published, wasFull);
            }
        });
    }

    private void goBackTo(LogState.Mark mark, boolean wasFull) throws IOException {
        PublishedEnd head = mark.head();
        appender.openHead();
        if (!info().equals(folder.info())) {
            writeInfo();
        }
        if (!folder.holds(head)) {
            LOG.warn("{} has been deleted or cut. Going on in a new file.", folder.file(head.file()));
            appender.switchTo(NewestFile.create(folder, appender.numberAfterGap(), mark.state()));
            return;
        }
        appender.continueAt(new RecoveredEnd(head.file(), head.offset(), mark.state(), null));
        // Only a file that has ended can be purged to make room.
        if (wasFull && !head.received().equals(folder.soundStartOf(head.file()))) {
            appender.rotate();
        }
    }

    private RelayInfo info() {
        return new RelayInfo(source(), replicaId);
    }

    private void writeInfo() throws IOException {
        folder.writeDurably(RelayFolder.INFO, info().encode());
    }

    public RelayAppender appender() {
        return appender;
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
        return appender.published() != null || damagedEnd != null;
    }

    /** Stops if the folder has files, but they give no place to go on from. */
    public void requireReadable() {
        if (unreadable != null) {
            throw unreadable;
        }
    }

    /** Where the newest file is damaged, if it is. {@link #resume} cuts it there. */
    public @Nullable String damage() {
        return damagedEnd == null ? null : damagedEnd.damage();
    }

    /** The server that was last fetched from. */
    public SourceIdentity source() {
        return Objects.requireNonNull(source, "the log is started");
    }

    /** The server id that this folder uses when none is configured. */
    public long replicaId() {
        return replicaId;
    }

    /** Where the last whole transaction ends. */
    public Boundary received() {
        LogState.Mark published = appender.published();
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

    private LogState state() {
        return damagedEnd != null ? damagedEnd.state() : appender.state();
    }

    @Override
    public void close() {
        try (lock) {
            appender.close();
        } catch (IOException e) {
            throw folder.failure(e);
        } finally {
            log.publish(null);
        }
    }
}
