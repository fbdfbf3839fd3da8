package dev.baton.status;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.baton.applier.error.StopException;
import dev.baton.applier.security.OwnerOnly;
import dev.baton.control.Stage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/**
 * Lets one process at a time run a stage in a folder, and shows others that it runs. The system frees it however the
 * process ends. The file's first byte excludes, and its second is for looking, so a look never turns a start away.
 */
public final class StageLock implements Closeable {
    private static final int OWNER_BYTE = 0;
    private static final int RUNNING_BYTE = 1;

    /** Closing any handle on a file drops all of this process's locks on it, so these must not be opened again. */
    private static final Set<Path> HELD = new HashSet<>();

    private final Path file;
    private final FileChannel channel;

    private StageLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    public static StageLock acquire(Path folder, Stage stage) throws IOException {
        Path file = file(folder, stage);
        synchronized (HELD) {
            if (!HELD.contains(file)) {
                FileChannel channel = FileChannel.open(OwnerOnly.file(file), WRITE);
                try {
                    if (channel.tryLock(OWNER_BYTE, 1, false) != null) {
                        channel.lock(RUNNING_BYTE, 1, false);
                        HELD.add(file);
                        return new StageLock(file, channel);
                    }
                } finally {
                    if (!HELD.contains(file)) {
                        channel.close();
                    }
                }
            }
        }
        throw new StopException(
                "Another baton process is already running the " + stage + " stage in " + folder + ".",
                "Stop it first, or give this one a --relay-dir of its own.");
    }

    public static boolean isHeld(Path folder, Stage stage) throws IOException {
        Path file = file(folder, stage);
        synchronized (HELD) {
            if (HELD.contains(file) || !Files.exists(file)) {
                return HELD.contains(file);
            }
            try (FileChannel channel = FileChannel.open(file, READ)) {
                return channel.tryLock(RUNNING_BYTE, 1, true) == null;
            }
        }
    }

    @Override
    public void close() throws IOException {
        synchronized (HELD) {
            HELD.remove(file);
            channel.close();
        }
    }

    private static Path file(Path folder, Stage stage) throws IOException {
        return folder.toRealPath().resolve(stage.fileName("lock"));
    }
}
