package dev.baton.io.relay;

import dev.baton.applier.error.StopException;
import dev.baton.applier.support.OwnerOnly;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;

/**
 * A lock that one process at a time holds, and that others can see. The system frees it however the process ends. The
 * file's first byte excludes, and its second is for looking, so a look never turns a taker away.
 */
public final class LockFile implements Closeable {
    private static final int OWNER_BYTE = 0;
    private static final int RUNNING_BYTE = 1;

    /** Closing any handle on a file drops all of this process's locks on it, so these must not be opened again. */
    private static final Set<Path> HELD = new HashSet<>();

    private final Path file;
    private final StopException refusal;
    private FileChannel channel;

    private LockFile(Path file, StopException refusal) throws IOException {
        this.file = file;
        this.refusal = refusal;
        channel = lock(file, refusal);
    }

    /** @param refusal is thrown if the lock is held */
    public static LockFile take(Path folder, String name, StopException refusal) throws IOException {
        Path file = folder.toRealPath().resolve(name);
        synchronized (HELD) {
            if (HELD.contains(file)) {
                throw refusal;
            }
            LockFile lock = new LockFile(file, refusal);
            HELD.add(file);
            return lock;
        }
    }

    private static FileChannel lock(Path file, StopException refusal) throws IOException {
        FileChannel channel = FileChannel.open(OwnerOnly.file(file), StandardOpenOption.WRITE);
        try {
            if (channel.tryLock(OWNER_BYTE, 1, false) == null) {
                throw refusal;
            }
            channel.lock(RUNNING_BYTE, 1, false);
            return channel;
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    public static boolean isHeld(Path folder, String name) throws IOException {
        synchronized (HELD) {
            try {
                Path file = folder.toRealPath().resolve(name);
                if (HELD.contains(file)) {
                    return true;
                }
                try (FileChannel channel = FileChannel.open(file)) {
                    return channel.tryLock(RUNNING_BYTE, 1, true) == null;
                }
            } catch (NoSuchFileException e) {
                return false;
            }
        }
    }

    /** A deleted file keeps nobody out. */
    public boolean isDeleted() {
        return !Files.exists(file);
    }

    public void renew() throws IOException {
        channel.close();
        channel = lock(file, refusal);
    }

    @Override
    public void close() throws IOException {
        synchronized (HELD) {
            HELD.remove(file);
            channel.close();
        }
    }
}
