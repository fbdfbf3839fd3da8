package dev.baton.applier.write.checkpoint;

/**
 * The connection on which the checkpoint was read is gone. What answers now may be a replica or a restored backup, even
 * with the same checkpoint, so all that was learned of the target is void.
 */
public final class Reconnected extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Reconnected() {
        super("The connection to the target is a new one");
    }
}
