package dev.baton.admin;

import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Deadline;
import dev.baton.applier.support.Printable;
import dev.baton.channel.control.Controls;
import dev.baton.channel.control.Stage;
import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.channel.status.StageStatus;
import dev.baton.config.Settings;
import dev.baton.text.ExitStatus;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Waits for stages to take on new controls, and says what each is then doing. */
final class StageWaiter {

    /** A stop within this time of a resume is an answer to it. */
    private static final Duration AT_ONCE = Duration.ofSeconds(1);

    private final Settings settings;

    private final PrintWriter out;

    private final Deadline deadline;
    private final Clock clock;
    private boolean failed;

    /** All stages are resumed together, so they share this. */
    private Deadline watched;

    StageWaiter(Settings settings, PrintWriter out, Clock clock) {

        this.settings = settings;
        this.out = out;
        this.clock = clock;

        deadline = new Deadline(clock, settings.waitLimit());
        watched = new Deadline(clock, AT_ONCE);
    }

    /** Returns whether the change holds for every baton. */
    boolean awaitStored(ChannelFolder channel, Controls controls) throws IOException {
        ControlConfirmation.Verdict verdict = new ControlConfirmation(settings, channel, controls).await(deadline);
        if (!verdict.words().isEmpty()) {
            out.println(verdict.words());
        }
        return verdict.holds();
    }

    /** Makes the command fail unless the change holds for every baton. */
    void requireStored(ChannelFolder channel, Controls controls) throws IOException {
        failed |= !awaitStored(channel, controls);
    }

    /** @param untilStill whether the stage is also to finish what it has begun */
    void report(ChannelFolder channel, Stage stage, Controls controls, boolean untilStill) throws IOException {
        print(channel, stage, controls, await(channel, stage, controls, untilStill));
    }

    /**
     * Makes the command fail if the stage stops at once.
     *
     * @param before the stage before the resume
     */
    void reportResumed(ChannelFolder channel, StageStatus before, Controls controls) throws IOException {
        StageStatus now = await(channel, before.stage(), controls, false);

        while (now != null && now.state().isMoving() && deadline.pause()) {
            ChannelStatus status = channel.status();
            now = status.of(before.stage());
            boolean hasWork = before.stage() == Stage.SQL && status.backlog().next() != null;
            boolean wasStopped = before.state() == ChannelState.STOPPED;
            boolean repeats =
                    hasWork && wasStopped && now.isApplying() && now.position().equals(before.position());
            if (now.state() == ChannelState.STARTING || repeats) {
                watched = new Deadline(clock, AT_ONCE);
            } else if (watched.nanosLeft() <= 0 || (before.state().isMoving() && !hasWork)) {
                break;
            }
        }
        if (now != null && now.state() == ChannelState.STOPPED && now.error() != null) {
            failed = true;
            out.println("The " + now.stage() + " stage of channel " + channel + " stopped"
                    + (before.state() == ChannelState.STOPPED ? " again: " : ": ")
                    + Printable.lines(now.error().message() + now.error().commands()));
        } else {
            print(channel, before.stage(), controls, now);
        }
    }

    private void print(ChannelFolder channel, Stage stage, Controls controls, @Nullable StageStatus now) {
        boolean paused = controls.paused().contains(stage);
        String words;
        if (now == null) {
            words = "is still busy, and obeys as soon as it can";
        } else {
            words = switch (now.state()) {
                case ENDED, STANDING_BY -> paused ? "has no process, and will start paused" : "has no process";
                case PAUSED -> "is paused at " + now.position();
                case STOPPED -> "is stopped by an error; baton status shows it";
                case HELD -> "waits at " + now.position() + ". " + now.detail() + ", which baton set can lift";
                case STARTING, RETRYING, COPYING, RUNNING, ENDING -> paused ? "is about to pause" : "runs";
            };
        }
        out.println("The " + stage + " stage of channel " + channel + " " + words + ".");
    }

    /** Null if the time is up first. */
    @Nullable
    StageStatus await(ChannelFolder channel, Stage stage, Controls controls, boolean untilStill) throws IOException {
        while (true) {
            StageStatus now = channel.status().of(stage);
            boolean moving = now.state().isMoving();
            boolean released =
                    now.state() != ChannelState.PAUSED || controls.paused().contains(stage);
            if (now.state() == ChannelState.ENDED
                    || (now.obeyed() >= controls.generation() && released && !(untilStill && moving))) {
                return now;
            }
            if (!deadline.pause()) {
                failed = true;
                return null;
            }
        }
    }

    int exitStatus() {
        return failed ? ExitStatus.STOPPED : ExitStatus.DONE;
    }
}
