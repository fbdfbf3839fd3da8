package dev.baton.io.relay;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;

import dev.baton.applier.support.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.Path;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Wakes the threads that wait for a relay log to change. Read {@link #count}, look at the log, then {@link #await}. */
final class RelaySignal implements Closeable {
    private final Phaser changes = new Phaser(1);
    private @Nullable WatchService watcher;
    private @Nullable WatchKey watched;

    int count() {
        return changes.getPhase();
    }

    synchronized void signal() {
        changes.arrive();
    }

    /** Returns false if the time is up. */
    boolean await(int seen, Duration timeout) throws InterruptedException {
        try {
            changes.awaitAdvanceInterruptibly(seen, TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
            return true;
        } catch (TimeoutException e) {
            return false;
        }
    }

    /** From now on, what another process writes to the folder counts as a change too. */
    synchronized void watch(Path folder) throws IOException {
        if (watched != null && watched.isValid()) {
            return;
        }
        // A folder that is deleted takes its watch along.
        close();
        WatchService service = folder.getFileSystem().newWatchService();
        watcher = service;
        watched = folder.register(service, ENTRY_CREATE, ENTRY_MODIFY);
        Threads.startDaemon("relay-watch-" + folder.getFileName(), () -> forward(service));
    }

    private void forward(WatchService service) {
        try {
            while (true) {
                WatchKey key = service.take();
                key.pollEvents();
                key.reset();
                signal();
            }
        } catch (ClosedWatchServiceException | InterruptedException e) {
            signal();
        }
    }

    @Override
    public synchronized void close() throws IOException {
        if (watcher != null) {
            watcher.close();
            watcher = null;
            watched = null;
        }
    }
}
