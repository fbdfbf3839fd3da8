package dev.baton.io.relay;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** A relay log as the SQL stage sees it. */
final class RelayReader implements EventLog {
    private final RelayLog log;
    private final Supplier<PublishedEnd> head;
    private final BooleanSupplier finished;

    /** Tells the folder that was last opened from one that was made anew, whose files have the same names. */
    private long folderId;

    RelayReader(RelayLog log, Supplier<PublishedEnd> head, BooleanSupplier finished) {
        this.log = log;
        this.head = head;
        this.finished = finished;
    }

    PublishedEnd head() {
        return head.get();
    }

    boolean isFinished() {
        return finished.getAsBoolean();
    }

    @Override
    public SourceIdentity source() {
        return log.source();
    }

    @Override
    public Position start() throws IOException {
        return log.files().startOf(log.numbers().first()).position();
    }

    @Override
    public boolean isPurged() throws IOException {
        return log.numbers().first() > 1;
    }

    @Override
    public Cursor open(Position position) throws IOException {
        long number = log.fileFor(position)
                .orElseThrow(() -> new StopException(
                        ErrorNumber.RELAY_LOG_READ_FAILED,
                        "The target is at " + position + ", but the relay log in " + log.folder()
                                + " no longer holds what follows.",
                        "Use 'baton run', which fetches it from the source again."));
        folderId = folderId();
        return new RelayCursor(this, log, number, null);
    }

    private long folderId() throws IOException {
        RelayInfo info = log.files().info();
        return info == null ? folderId : info.replicaId();
    }

    void requireSameFolder() throws IOException {
        long now = folderId();
        if (folderId != 0 && folderId != now) {
            throw RelayFolder.damaged(log.folder() + " has been replaced.");
        }
    }

    @Override
    public Cursor openAfter(Event event) throws IOException {
        requireSameFolder();
        return new RelayCursor(this, log, RelayFolder.number(Path.of(event.file())), event);
    }
}
