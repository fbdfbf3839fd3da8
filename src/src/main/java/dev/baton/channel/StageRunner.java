package dev.baton.channel;

import dev.baton.applier.binlog.TransactionStart;
import dev.baton.applier.error.StopException;
import dev.baton.channel.control.ChannelArguments;
import dev.baton.channel.control.ControlFile;
import dev.baton.channel.control.Controls;
import dev.baton.channel.control.Stage;
import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.StatusFile;
import dev.baton.channel.status.StatusValues;
import dev.baton.filters.Shell;
import dev.baton.io.relay.RelayLog;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One stage of a channel that has a relay folder. It holds the stage's lock and status until it is closed, and obeys the
 * channel's controls. Its monitor guards all of that.
 */
abstract class StageRunner implements Closeable {
    /** A stage's main work, which may be started again after a stop. */
    @FunctionalInterface
    interface Work {
        void run() throws InterruptedException;
    }

    final Channel channel;
    final RelayLog relay;
    final StatusValues values;
    final ControlFile controlFile;

    private final Stage stage;
    private final StatusFile status;
    private final StateMachine machine = new StateMachine(ChannelState.STARTING);
    private Controls controls = Controls.NONE;

    /** A reason to stop that was found outside the work. */
    private @Nullable StopException pendingStop;

    StageRunner(Stage stage, Channel channel, RelayLog relay) throws IOException {
        this.stage = stage;
        this.channel = channel;
        this.relay = relay;
        controlFile = new ControlFile(relay.folder());
        status = new StatusFile(relay.folder(), stage, channel.clock);
        values = status.values();
    }

    /** Brings positions and counts up to date. */
    abstract void observe();

    /** Tells {@link #enter} what a stage that is neither stopped nor ending is doing. */
    abstract void describe();

    /** Whether that state will be one under the last controls. */
    boolean hasObeyed() {
        return true;
    }

    abstract void obey(Controls now);

    /** Makes the work return soon. */
    abstract void interrupt();

    /** Prepares for the work to start again after a stop. */
    void reconnect(Controls now) {}

    /** Gives up connections and files. It may be called again. */
    abstract void release();

    final synchronized Controls controls() {
        return controls;
    }

    final ChannelState state() {
        return machine.state();
    }

    final synchronized void enter(ChannelState next, String detail) {
        if (machine.moveTo(next)) {
            values.setState(next, detail);
        }
    }

    final boolean isEnding() {
        return state() == ChannelState.ENDING || channel.isLeaving();
    }

    /** Reads the controls before anything is done. */
    final synchronized void prepare() {
        readControls();
        if (controls.paused().contains(stage)) {
            if (channel.plan.isFinite()) {
                throw new StopException(this + " is paused.", "Lift that with: " + command("resume"));
            }
            LoggerFactory.getLogger(StageRunner.class).warn("{} is paused. Go on with: {}", this, command("resume"));
        }
    }

    /** Runs the stage's main work and closes the stage. Returns whether it ended without a stop. */
    final boolean complete(Work work) throws IOException, InterruptedException {
        StopException stop = stopOf(work);
        while (stop != null && !channel.plan.isFinite()) {
            release();
            long generation = enterStopped(stop);
            if (!channel.standsByAfter(stop)) {
                channel.outcomes.awaitsResume(channel.plan.name(), toString(), stop, commandsAfter(stop));
            }
            Controls resumed = awaitResume(generation);
            if (resumed == null) {
                close();
                return false;
            }
            stop = stopOf(() -> {
                reconnect(resumed);
                work.run();
            });
        }
        if (stop != null) {
            fail(stop);
        }
        // Whoever reads the message finds the status saved and the lock free.
        close();
        if (stop != null && !channel.standsByAfter(stop)) {
            channel.outcomes.stopped(channel.plan.name(), toString(), stop, skipHint(stop));
        }
        return stop == null;
    }

    private @Nullable StopException stopOf(Work work) throws InterruptedException {
        channel.outcomes.goesOn(toString());
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            return StageOutcomes.asStop(e);
        }
        synchronized (this) {
            return pendingStop;
        }
    }

    private synchronized String skipHint(StopException stop) {
        TransactionStart next = stop.hasPlace() ? values.backlog().next() : null;
        return next == null
                ? ""
                : "\n  Or discard the whole transaction: " + command("skip") + " " + Shell.quoteIfNeeded(next.name());
    }

    final String command(String words) {
        return "baton " + words + " " + ChannelArguments.of(relay.folder());
    }

    /** Returns the generation of the controls at the stop. Only a later resume is an answer to it. */
    private synchronized long enterStopped(StopException stop) {
        pendingStop = null;
        values.setStop(stop, "");
        enter(ChannelState.STOPPED, "Stopped; waiting for baton resume");
        // Only a backlog that is measured after the stop starts with the transaction at fault.
        refresh();
        values.setStop(stop, commandsAfter(stop));
        status.save();
        return controls.generation();
    }

    private String commandsAfter(StopException stop) {
        return skipHint(stop) + "\n  Then go on with: " + command("resume");
    }

    /** Null if the stage is to end instead. */
    private synchronized @Nullable Controls awaitResume(long generation) throws InterruptedException {
        while (!isEnding() && !controls.resumesAfter(stage, generation)) {
            values.setObeyed(controls.generation());
            wait();
        }
        if (isEnding()) {
            return null;
        }
        values.setError(0, "");
        enter(ChannelState.STARTING, "Starting");
        return controls;
    }

    /** Stops the stage from outside its work. */
    final void requestStop(StopException stop) {
        if (pendingStop == null && isWorking()) {
            pendingStop = stop;
        }
    }

    private boolean isWorking() {
        return state().isMoving() || state().isWaiting();
    }

    final synchronized void refresh() {
        if (state() == ChannelState.ENDED) {
            return;
        }
        try {
            readControls();
        } catch (StopException unusable) {
            requestStop(unusable);
        }
        try {
            observe();
        } catch (StopException e) {
            if (isWorking()) {
                values.setStop(e, "");
            }
        }
        if (isWorking()) {
            boolean obeyed = hasObeyed();
            describe();
            if (obeyed) {
                values.setObeyed(controls.generation());
            }
        }
        if (pendingStop != null) {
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

    /** For any thread. The status keeps its last state until the stage is closed. */
    final synchronized void end() {
        machine.moveTo(ChannelState.ENDING);
        interrupt();
        notifyAll();
    }

    /** For a stop that no resume follows. */
    final synchronized void fail(StopException stop) {
        machine.moveTo(ChannelState.ENDING);
        values.setStop(stop, "\n  Then start baton again.");
    }

    @Override
    public final synchronized void close() throws IOException {
        refresh();
        machine.moveTo(ChannelState.ENDED);
        try (status) {
            release();
        }
    }

    @Override
    public final String toString() {
        return "The " + stage + " stage of channel " + channel.plan.name();
    }
}
