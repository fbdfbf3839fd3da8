package dev.baton.applier.checkpoint;

import dev.baton.applier.error.StopException;

/** The cause of a stop when another process has taken the channel over. */
public final class Replaced extends Exception {
    private static final long serialVersionUID = 1L;

    Replaced() {}

    public static boolean explains(StopException stop) {
        return stop.getCause() instanceof Replaced;
    }
}
