package dev.baton.channel;

import dev.baton.channel.control.Controls;
import java.io.IOException;

/** One channel's work in this process. */
public interface Job {
    String channel();

    /** Blocks until the work is done or stopped. It throws a stop that ends all of it, and reports the others. */
    void run(StageOutcomes outcomes) throws IOException, InterruptedException;

    /** Does the chores that must not hold up replication. Another thread calls it a few times a second. */
    default void tend() {}

    /** Whether it has a hold on the target just now. */
    default boolean isConnectedToTarget() {
        return false;
    }

    /** Whether it is waiting for another baton to give the channel up. For any thread. */
    default boolean standsBy() {
        return false;
    }

    /** Makes {@link #run} return soon, also if it has not begun. For any thread. */
    void stop();

    /** For a job without a relay folder: these are the controls on the target. */
    default void obey(Controls shared) {}
}
