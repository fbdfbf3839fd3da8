package dev.baton.channel.status;

import dev.baton.applier.error.StopException;
import dev.baton.channel.control.Stage;
import dev.baton.io.relay.LockFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Lets one process at a time run a stage in a folder, and shows others that it runs. */
public final class StageLock {
    private StageLock() {}

    public static LockFile acquire(Path folder, Stage stage) throws IOException {
        return LockFile.take(
                folder,
                stage.fileName("lock"),
                new StopException(
                        "Another baton process is already running the " + stage + " stage in " + folder + ".",
                        "Stop it first, or give this one a --relay-dir of its own."));
    }

    public static boolean isHeld(Path folder, Stage stage) throws IOException {
        if (!Files.isDirectory(folder)) {
            return false;
        }
        return LockFile.isHeld(folder, stage.fileName("lock"));
    }
}
