package dev.baton.io.relay;

import dev.baton.applier.error.FullDisk;
import dev.baton.applier.error.StopException;
import java.io.IOException;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Remembers how a writer's last use of the disk has failed. */
public final class DiskFailure {
    private final RelayFolder folder;
    private final LongSupplier openTransactionBytes;
    private @Nullable IOException failure;
    private boolean full;
    private long roomWanted;

    interface Work {
        void run() throws IOException;
    }

    DiskFailure(RelayFolder folder, LongSupplier openTransactionBytes) {
        this.folder = folder;
        this.openTransactionBytes = openTransactionBytes;
    }

    void run(Work work) {
        try {
            work.run();
        } catch (IOException e) {
            throw failed(e);
        }
    }

    StopException failed(IOException cause) {
        failure = cause;
        full = FullDisk.explains(cause, folder.path());
        roomWanted = full ? Math.max(roomWanted, openTransactionBytes.getAsLong()) : 0;
        return folder.failure(cause);
    }

    /** If so, nothing that was written after the last published transaction counts. */
    boolean hasFailed() {
        return failure != null;
    }

    void forgetFailure() {
        failure = null;
    }

    /** Whether the stop came from here, so that {@link RelayWriter#repair} can undo it. */
    public boolean caused(StopException stop) {
        return failure != null && failure.equals(stop.getCause());
    }

    public boolean isFull() {
        return failure != null && full;
    }

    /** Fails while the transaction that last filled the disk would only do so again. */
    public void requireRoom() {
        if (roomWanted > 0 && folder.path().toFile().getUsableSpace() < roomWanted) {
            throw failed(new IOException(FullDisk.NO_SPACE + " for the next transaction"));
        }
        roomWanted = 0;
    }
}
