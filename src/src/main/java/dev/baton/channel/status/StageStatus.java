package dev.baton.channel.status;

import dev.baton.applier.binlog.Position;
import dev.baton.channel.control.Stage;
import java.time.Instant;
import java.util.List;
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
        Stage stage,
        ChannelState state,
        String detail,
        Position position,
        long transactions,
        long rows,
        @Nullable LastError error,
        long obeyed) {

    /** The detail of an SQL stage that is at work. */
    public static final String APPLYING = "Applying";

    public static final List<String> THREAD_STATES =
            List.of("down", "connecting", "running", "paused", "held", "stopped");

    /** The state in the terms of MySQL's threads: one of {@link #THREAD_STATES}. */
    public String threadState() {
        return switch (state) {
            case STARTING -> "connecting";
            case RETRYING -> stage == Stage.IO ? "connecting" : "running";
            case COPYING, RUNNING, ENDING -> "running";
            case PAUSED, HELD, STOPPED -> state.word();
            case STANDING_BY, ENDED -> "down";
        };
    }

    /** Such as "the SQL stage is stopped", with the reason. */
    public String describe() {
        return "the " + stage + " stage " + (state == ChannelState.ENDED ? "has no process" : "is " + state.word())
                + (error == null ? "" : ": " + error.firstLine());
    }

    /** Whether it is at work on a transaction, and waits for no delay, limit or shard. */
    public boolean isApplying() {
        return detail.equals(APPLYING);
    }

    boolean isRunning() {
        return threadState().equals("running");
    }

    /** As in {@code Replica_SQL_Running}. */
    String running() {
        return isRunning() ? "Yes" : state.isMoving() ? "Connecting" : "No";
    }

    public boolean isWell() {
        return state.isWaiting() || (error == null && state.isWell());
    }

    /**
     * @param number 0 if MySQL has none for it
     * @param commands the lines that follow the message in the terminal, each with a line break before it
     */
    public record LastError(int number, String message, Instant time, String commands) {
        public String firstLine() {
            return message.lines().findFirst().orElse("");
        }
    }
}
