package dev.baton.channel;

import dev.baton.applier.binlog.TransactionStart;
import dev.baton.applier.error.StopException;
import dev.baton.channel.control.ControlFile;
import dev.baton.channel.control.Controls;
import dev.baton.channel.control.Stage;
import dev.baton.channel.status.StageStatus;
import dev.baton.channel.status.StatusFile;
import dev.baton.channel.status.StatusValues;
import dev.baton.io.relay.RelayLog;
import java.io.Closeable;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One stage of a channel that has a relay folder. It holds the stage's lock and status until it is closed, and obeys the
 * channel's controls. Its monitor guards all of that.
 */
abstract class StageRunner implements Closeable {
    /** A stage's main work, which may be taken up again after a stop. */
    @FunctionalInterface
    interface Work {
        void run() throws InterruptedException;
    }

    final RelayLog relay;
    final String channel;
    final StatusValues notes;

    /** Whether the run has an end of its own, so that nobody is expected to resume it. */
    final boolean finite;

    private final Stage stage;
    private final StatusFile status;
    final ControlFile controlFile;
    private Controls controls = Controls.NONE;
    private @Nullable StopException imposed;
    private boolean halted;
    private boolean dismissed;
    private boolean ended;

    StageRunner(Stage stage, String channel, RelayLog relay, boolean finite) throws IOException {
        this.stage = stage;
        this.channel = channel;
        this.relay = relay;
        this.finite = finite;
        controlFile = new ControlFile(relay.folder());
        status = new StatusFile(relay.folder(), stage);
        notes = status.notes();
    }

    /** Brings positions and counts up to date. */
    abstract void observe();

    /** Notes the state of a stage that no error has stopped. */
    abstract void describe();

    /** Whether that state will be one under the last controls. */
    boolean hasObeyed() {
        return true;
    }

    abstract void obey(Controls now);

    /** Makes the work return soon. */
    abstract void interrupt();

    /** Prepares for the work to be taken up again. */
    abstract void reconnect(Controls now);

    /** Gives up connections and files. It may be called again. */
    abstract void release();

    /** Takes on the controls before anything is done. */
    final synchronized void prepare() {
        readControls();
        if (controls.paused().contains(stage)) {
            String pause = "The " + stage + " stage of channel " + channel + " is paused.";
            if (finite) {
                throw new StopException(pause, "Lift that with: " + StageOutcomes.resumeCommand(relay));
            }
            LoggerFactory.getLogger(StageRunner.class)
                    .warn("{} Go on with: {}", pause, StageOutcomes.resumeCommand(relay));
        }
    }

    /** Runs the stage's main work and closes the stage. Returns whether it ended without a stop. */
    final boolean complete(Work work, StageOutcomes outcomes) throws IOException, InterruptedException {
        String subject = "The " + stage + " stage of channel " + channel;
        StopException stop = attempt(work);
        while (stop != null && !finite) {
            release();
            long generation = halt(stop);
            outcomes.halted(subject, stop, relay, skippable(stop));
            Controls resumed = awaitResume(generation);
            if (resumed == null) {
                close();
                return false;
            }
            stop = attempt(() -> {
                reconnect(resumed);
                work.run();
            });
        }
        if (stop != null) {
            fail(stop);
        }
        // Whoever reads the message finds the status saved and the lock free.
        close();
        if (stop != null) {
            outcomes.stopped(subject, stop, relay, skippable(stop));
        }
        return stop == null;
    }

    private @Nullable StopException attempt(Work work) throws InterruptedException {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            return StageOutcomes.asStop(e);
        }
        synchronized (this) {
            return imposed;
        }
    }

    private synchronized @Nullable TransactionStart skippable(StopException stop) {
        return stop.hasPlace() ? notes.backlog().next() : null;
    }

    /** Returns the generation of the controls at the stop. Only a later resume is an answer to it. */
    private synchronized long halt(StopException stop) {
        halted = true;
        imposed = null;
        notes.setStop(stop);
        notes.setState(StageStatus.State.STOPPED, "Stopped; waiting for baton resume");
        tend();
        return controls.generation();
    }

    private synchronized @Nullable Controls awaitResume(long generation) throws InterruptedException {
        while (!dismissed && !controls.resumesAfter(stage, generation)) {
            notes.setObeyed(controls.generation());
            wait();
        }
        if (dismissed) {
            return null;
        }
        halted = false;
        notes.setError(0, "");
        return controls;
    }

    /** Stops the stage from outside its work. */
    final void impose(StopException stop) {
        imposed = imposed == null ? stop : imposed;
    }

    final synchronized void tend() {
        if (ended) {
            return;
        }
        try {
            readControls();
        } catch (StopException unusable) {
            imposed = halted ? null : Objects.requireNonNullElse(imposed, unusable);
        }
        try {
            observe();
        } catch (StopException e) {
            if (!halted) {
                notes.setStop(e);
            }
        }
        if (!halted) {
            boolean obeyed = hasObeyed();
            describe();
            if (obeyed) {
                notes.setObeyed(controls.generation());
            }
        }
        if (imposed != null) {
            interrupt();
        }
        status.save();
    }

    private void readControls() {
        Controls now = controlFile.readOrRestore(controls);
        if (!now.equals(controls)) {
            controls = now;
            obey(now);
            notifyAll();
        }
    }

    final synchronized boolean isDismissed() {
        return dismissed;
    }

    /** Ends the stage for good. For any thread. */
    synchronized void stop() {
        dismissed = true;
        interrupt();
        notifyAll();
    }

    final synchronized void fail(StopException stop) {
        tend();
        ended = true;
        notes.setStop(stop);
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
