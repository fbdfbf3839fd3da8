package dev.baton.channel.control;

import java.util.Locale;

/** The two halves of a channel, which may run in separate processes. */
public enum Stage {
    IO,
    SQL;

    public String fileName(String extension) {
        return name().toLowerCase(Locale.ROOT) + "-stage." + extension;
    }
}
