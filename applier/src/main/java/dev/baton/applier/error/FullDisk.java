package dev.baton.applier.error;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Tells a lack of space, which passes, from other failures of a disk. */
public final class FullDisk {
    public static final String NO_SPACE = "No space left";
    private static final List<String> REASONS = List.of(NO_SPACE, "quota exceeded", "File too large");
    private static final long NEARLY_NOTHING = 1 << 20;

    private FullDisk() {}

    /** Java gives only the system's text, which may be in any language, so the folder's free space counts too. */
    public static boolean explains(IOException failure, Path folder) {
        String message = String.valueOf(failure.getMessage());
        return REASONS.stream().anyMatch(message::contains)
                || (Files.isWritable(folder) && folder.toFile().getUsableSpace() < NEARLY_NOTHING);
    }
}
