package dev.baton.relay;

import dev.baton.applier.error.StopException;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Makes sure that a relay folder has one writer. The system releases it when the process dies. */
final class WriterLock implements Closeable {
    /** Closing any handle of a file drops the process's lock on it, so a second attempt must not even open it. */
    private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

    private final Path folder;
    private final RandomAccessFile file;

    private WriterLock(Path folder, RandomAccessFile file) {
        this.folder = folder;
        this.file = file;
    }

    static WriterLock take(Path folder) throws IOException {
        Path real = folder.toRealPath();
        if (HELD_HERE.add(real)) {
            boolean locked = false;
            try {
                RandomAccessFile file =
                        new RandomAccessFile(real.resolve("relay.lock").toFile(), "rw");
                locked = file.getChannel().tryLock() != null;
                if (locked) {
                    return new WriterLock(real, file);
                }
                file.close();
            } finally {
                if (!locked) {
                    HELD_HERE.remove(real);
                }
            }
        }
        throw new StopException(
                "Another baton is already fetching into " + folder + ".", "Stop it first, or use another --relay-dir.");
    }

    @Override
    public void close() throws IOException {
        try {
            file.close();
        } finally {
            HELD_HERE.remove(folder);
        }
    }
}
