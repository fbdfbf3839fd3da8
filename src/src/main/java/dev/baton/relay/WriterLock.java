package dev.baton.relay;

import dev.baton.applier.error.StopException;
import dev.baton.applier.security.OwnerOnly;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/**
 * Makes sure that a relay folder has one writer. The system releases it when the process dies. The file's first byte
 * excludes, and its second is for looking, so a look never turns a writer away.
 */
final class WriterLock implements Closeable {
    private static final String NAME = "relay.lock";
    private static final int OWNER_BYTE = 0;
    private static final int RUNNING_BYTE = 1;

    /** Closing any handle of a file drops the process's lock on it, so these must not be opened again. */
    private static final Set<Path> HELD_HERE = new HashSet<>();

    private final Path path;
    private RandomAccessFile file;

    private WriterLock(Path path) throws IOException {
        this.path = path;
        file = lock(path);
    }

    static WriterLock take(Path folder) throws IOException {
        Path path = folder.toRealPath().resolve(NAME);
        synchronized (HELD_HERE) {
            if (HELD_HERE.contains(path)) {
                throw taken(path);
            }
            WriterLock lock = new WriterLock(path);
            HELD_HERE.add(path);
            return lock;
        }
    }

    private static RandomAccessFile lock(Path path) throws IOException {
        RandomAccessFile file = new RandomAccessFile(OwnerOnly.file(path).toFile(), "rw");
        boolean locked = false;
        try {
            if (file.getChannel().tryLock(OWNER_BYTE, 1, false) == null) {
                throw taken(path);
            }
            file.getChannel().lock(RUNNING_BYTE, 1, false);
            locked = true;
            return file;
        } finally {
            if (!locked) {
                file.close();
            }
        }
    }

    private static StopException taken(Path path) {
        return new StopException(
                "Another baton is already fetching into " + path.getParent() + ".",
                "Stop it first, or use another --relay-dir.");
    }

    static boolean isHeld(Path folder) {
        synchronized (HELD_HERE) {
            try {
                Path path = folder.toRealPath().resolve(NAME);
                if (HELD_HERE.contains(path)) {
                    return true;
                }
                try (FileChannel channel = FileChannel.open(path)) {
                    return channel.tryLock(RUNNING_BYTE, 1, true) == null;
                }
            } catch (IOException noSuchFile) {
                return false;
            }
        }
    }

    boolean isDeleted() {
        return !Files.exists(path);
    }

    void renewIfDeleted() throws IOException {
        if (isDeleted()) {
            file.close();
            file = lock(path);
        }
    }

    @Override
    public void close() throws IOException {
        synchronized (HELD_HERE) {
            HELD_HERE.remove(path);
            file.close();
        }
    }
}
