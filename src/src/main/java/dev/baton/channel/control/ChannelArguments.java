package dev.baton.channel.control;

import dev.baton.filters.Shell;
import java.nio.file.Path;
import java.util.Objects;

/** Words the commands that messages suggest, so that they can be pasted into a shell. */
public final class ChannelArguments {
    private ChannelArguments() {}

    /** The options that name the channel with this folder. */
    public static String of(Path folder) {
        Path relayDir = Objects.requireNonNullElse(folder.getParent(), Path.of("."));
        return Shell.quoteIfNeeded("--relay-dir=" + relayDir) + " --channel=" + folder.getFileName();
    }
}
