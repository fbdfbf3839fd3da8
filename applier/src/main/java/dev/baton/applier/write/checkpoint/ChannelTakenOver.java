package dev.baton.applier.write.checkpoint;

import dev.baton.applier.error.StopException;

/** The cause of a stop when another process has taken the channel over. */
public final class ChannelTakenOver extends Exception {
    private static final long serialVersionUID = 1L;

    ChannelTakenOver() {}

    public static boolean explains(StopException stop) {
        return stop.getCause() instanceof ChannelTakenOver;
    }
}
