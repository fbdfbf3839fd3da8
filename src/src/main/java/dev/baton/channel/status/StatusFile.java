package dev.baton.channel.status;

import dev.baton.applier.error.StopException;
import dev.baton.applier.support.OwnerOnly;
import dev.baton.channel.control.Stage;
import dev.baton.io.relay.LockFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.LoggerFactory;

/**
 * One stage's part of a channel's status, held under that stage's lock. It is only a report, so a failure to write it
 * stops nothing. For one thread at a time.
 */
public final class StatusFile implements Closeable {
    private final Stage stage;
    private final Path folder;
    private final LockFile lock;
    private final StatusValues notes;
    private boolean failing;
    private boolean closed;

    /** Keeps the last run's positions until there are newer ones, and forgets its error and counts. */
    public StatusFile(Path folder, Stage stage) throws IOException {
        this.stage = stage;
        this.folder = folder;
        notes = StatusValues.load(folder, stage);
        OwnerOnly.folder(folder);
        lock = StageLock.acquire(folder, stage);
        notes.setState(StageStatus.State.CONNECTING, "Starting");
        notes.setError(0, "");
        notes.setCounts(0, 0);
        notes.setTables(List.of());
    }

    public StatusValues notes() {
        return notes;
    }

    /** Replaces the file in one step, if anything has changed. */
    public void save() {
        if (closed || !(notes.hasChanged() || lock.isDeleted())) {
            return;
        }
        try {
            if (lock.isDeleted()) {
                lock.renew();
            }
            notes.store(folder.resolve(stage.fileName("status.new")), folder.resolve(stage.fileName("status")));
            failing = false;
        } catch (IOException | StopException e) {
            if (!failing) {
                LoggerFactory.getLogger(StatusFile.class).warn("Cannot write the status: {}", e.toString());
            }
            failing = true;
        }
    }

    @Override
    public void close() throws IOException {
        if (!closed) {
            notes.setState(StageStatus.State.DOWN, "");
            save();
            closed = true;
            lock.close();
        }
    }
}
