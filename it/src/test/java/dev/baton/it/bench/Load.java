package dev.baton.it.bench;

import dev.baton.it.harness.Server;

/** Tables in database {@code bench}, and the changes to them that make a log. */
interface Load {
    String DATABASE = "bench";

    /** Names the recording, so it must hold every size that shapes the load. */
    String name();

    /** Creates the state that source and target both start from. */
    void prepare(Server source);

    void run(Server source);
}
