package dev.baton.channel.status;

import dev.baton.applier.error.StopException;
import dev.baton.applier.support.Clock;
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

    private final LockFile lock;
    private final StatusValues values;
    private boolean failing;
    private boolean closed;

    /** Keeps the last run's positions until there are newer ones, and forgets its error and counts. */
    public StatusFile(Path folder, Stage stage, Clock clock) throws IOException {

        values = StatusValues.load(folder, stage, clock);
        OwnerOnly.folder(folder);
        lock = stage.lock(folder);
        values.setState(ChannelState.STARTING, "Starting");
        values.setError(0, "");
        values.setCounts(0, 0);
        values.setTables(List.of());
    }

    public StatusValues values() {
        return values;
    }

    /** Replaces the file in one step, if anything has changed. */
    public void save() {
        if (closed || !(values.hasChanged() || lock.isDeleted())) {
            return;
        }
        try {
            if (lock.isDeleted()) {
                lock.renew();
            }
            values.store();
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
            values.setState(ChannelState.ENDED, "");
            save();
            closed = true;
            lock.close();
        }
    }
}
