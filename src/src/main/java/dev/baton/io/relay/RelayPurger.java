package dev.baton.io.relay;

import dev.baton.applier.binlog.Boundary;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.error.FullDisk;
import dev.baton.applier.error.StopException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.NavigableSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Deletes the relay files that have been applied. It is asked after every commit, and so rarely touches the disk. */
final class RelayPurger {
    private final RelayLog log;
    private final RelayFolder files;
    private long newestAtLastPurge;

    /** The place that frees the next file. */
    private @Nullable Boundary nextPurge;

    RelayPurger(RelayLog log) {
        this.log = log;
        files = log.files();
    }

    synchronized void purgeBefore(Position committed, long newestFile) {
        if (newestFile == newestAtLastPurge && (nextPurge == null || !nextPurge.precedes(committed))) {
            return;
        }
        try {
            if (log.isStarted()) {
                purge(committed, log.head());
            }
        } catch (StopException damage) {
            LoggerFactory.getLogger(RelayPurger.class).debug("Purging waits until the damage is repaired", damage);
        } catch (IOException e) {
            // The writer rebuilds the index once there is room for it, or a folder.
            if (!FullDisk.explains(e, files.path()) && !(e instanceof NoSuchFileException)) {
                throw files.failure(e);
            }
        } finally {
            log.wake();
        }
    }

    private void purge(Position committed, PublishedEnd head) throws IOException {
        NavigableSet<Long> numbers = files.numbers().headSet(head.file(), true);
        // This frees the older files also if the start of the newest cannot be read.
        boolean allApplied = head.received().isWithin(committed) && files.soundStartOf(head.file()) == null;
        long oldestKept = allApplied ? head.file() : log.fileFor(committed).orElse(0);
        if (numbers.lower(oldestKept) != null) {
            files.deleteBefore(oldestKept);
        }
        Long next = numbers.higher(oldestKept);
        nextPurge = next == null ? null : Objects.requireNonNullElse(files.soundStartOf(next), head.received());
        newestAtLastPurge = head.file();
    }
}
