package dev.baton.channel.control;

import dev.baton.applier.error.StopException;
import dev.baton.io.relay.LockFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** The two halves of a channel, which may run in separate processes. */
public enum Stage {
    IO,
    SQL;

    public String fileName(String extension) {
        return name().toLowerCase(Locale.ROOT) + "-stage." + extension;
    }

    /** Lets one process at a time run the stage in a channel's folder, and shows others that it runs. */
    public LockFile lock(Path folder) throws IOException {
        return LockFile.take(
                folder,
                fileName("lock"),
                new StopException(
                        "Another baton process is already running the " + this + " stage in " + folder + ".",
                        "Stop it first, or give this one a --relay-dir of its own."));
    }

    public boolean runsIn(Path folder) throws IOException {
        return Files.isDirectory(folder) && LockFile.isHeld(folder, fileName("lock"));
    }

    public boolean hasRunIn(Path folder) {
        return Files.exists(folder.resolve(fileName("lock")));
    }
}
