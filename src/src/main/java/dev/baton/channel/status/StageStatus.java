package dev.baton.channel.status;

import dev.baton.applier.binlog.Position;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One stage of a channel.
 *
 * @param detail what it is doing, in words
 * @param position up to which it has received or applied the source's log
 * @param transactions how many its present or last process has received or applied
 * @param rows how many row changes that has applied; 0 for the IO stage
 * @param obeyed the generation of the controls that it has taken on
 */
public record StageStatus(
        State state,
        String detail,
        Position position,
        long transactions,
        long rows,
        @Nullable LastError error,
        long obeyed) {

    /** The detail of a stage that runs, but gets nowhere until its target is back. */
    public static final String RETRYING = "Trying the target again";

    /** The {@code Copy_State} of a channel whose tables lack rows that are not in its log. */
    public static final String COPYING = "Copying";

    public boolean isRetrying() {
        return detail.equals(RETRYING);
    }

    /** In all but the first, a process has the stage. */
    public enum State {
        DOWN("No"),
        CONNECTING("Connecting"),
        RUNNING("Yes"),
        PAUSED("No"),
        /** At a stopping point that {@code baton set} gave it. */
        HELD("No"),
        /** By an error, and waiting for {@code baton resume}. */
        STOPPED("No");

        private final String running;

        State(String running) {
            this.running = running;
        }

        /** Whether it goes on by itself. */
        public boolean isMoving() {
            return this == CONNECTING || this == RUNNING;
        }

        /** As in {@code Replica_SQL_Running}. */
        public String running() {
            return running;
        }
    }

    /** The number is 0 if MySQL has none for it. */
    public record LastError(int number, String message, Instant time) {}
}
