package dev.baton.channel;

import dev.baton.channel.status.ChannelState;
import java.io.IOException;
import java.sql.Connection;

/** A channel's work from when it has the target until it ends or another baton takes it over. */
interface Job {
    /** Blocks until the work is done or ended. It throws a stop that ends all of it, and reports the others. */
    void run() throws IOException, InterruptedException;

    /** Reads the controls and writes the status. Another thread calls it a few times a second. */
    default void refresh() {}

    /** Work for the connection that holds the channel's lock, which its thread calls a few times a second. */
    default void useTarget(Connection target) {}

    /** Makes {@link #run} return soon. That thread calls it again and again until it has. */
    void end();

    /** Never blocks. */
    ChannelState state();
}
