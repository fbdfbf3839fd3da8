package dev.baton.channel;

import dev.baton.applier.error.StopException;
import dev.baton.relay.RelayLog;
import java.io.Closeable;
import java.io.IOException;

/** One stage of a channel that has a relay folder. It holds the stage's lock and status until it is closed. */
abstract class StageRunner implements Closeable {
    final RelayLog relay;
    final StatusFile status;

    private final Stage stage;
    private boolean ended;

    StageRunner(Stage stage, RelayLog relay) throws IOException {
        this.stage = stage;
        this.relay = relay;
        status = new StatusFile(relay.folder(), stage);
    }

    /** Brings the status up to date. */
    abstract void observe();

    /** For any thread. */
    abstract void stop();

    /** Gives up connections and files. It may be called again. */
    abstract void release();

    /** Runs the stage's main work and closes the stage. Returns whether it ended without a stop. */
    final boolean complete(Runnable work, String channel, Outcomes outcomes) throws IOException {
        StopException stop = null;
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            stop = Outcomes.asStop(e);
            fail(stop);
        }
        // Whoever reads the message finds the status saved and the lock free.
        close();
        if (stop != null) {
            outcomes.stopped("The " + stage + " stage of channel " + channel, stop);
        }
        return stop == null;
    }

    final synchronized void tend() {
        if (!ended) {
            try {
                observe();
            } catch (StopException e) {
                status.setStop(e);
            }
            status.save();
        }
    }

    final synchronized void fail(StopException stop) {
        tend();
        ended = true;
        status.setStop(stop);
    }

    @Override
    public final synchronized void close() throws IOException {
        tend();
        ended = true;
        try (status) {
            release();
        }
    }
}
