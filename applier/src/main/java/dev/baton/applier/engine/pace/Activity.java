package dev.baton.applier.engine.pace;

import org.jspecify.annotations.Nullable;

/**
 * What an SQL stage is doing.
 *
 * @param until the point that it has reached, for {@link Kind#HELD} and {@link Kind#ENDED}
 */
public record Activity(Kind kind, @Nullable Until until) {
    static final Activity APPLYING = new Activity(Kind.APPLYING, null);
    static final Activity IDLE = new Activity(Kind.IDLE, null);

    boolean isWait() {
        return kind != Kind.APPLYING && kind != Kind.RETRYING;
    }

    /** In each but the first, all that was taken on is committed and the target holds no locks. */
    public enum Kind {
        APPLYING,
        /** After a passing error of the target. */
        RETRYING,
        IDLE,
        DELAYED,
        THROTTLED,
        STALLED,
        PAUSED,
        HELD,
        ENDED
    }
}
