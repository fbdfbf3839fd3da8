package dev.baton.admin;

import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Deadline;
import dev.baton.channel.control.Controls;
import dev.baton.channel.control.Stage;
import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.StageStatus;
import dev.baton.config.Option;
import dev.baton.config.Settings;
import dev.baton.config.Values;
import dev.baton.text.ExitStatus;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Waits for stages to take on new controls, and says what each is then doing. */
final class StageWaiter {
    private static final Duration DEFAULT_WAIT = Duration.ofSeconds(30);

    private final Settings settings;

    private final PrintWriter out;

    private final Deadline deadline;
    private boolean late;

    StageWaiter(Settings settings, PrintWriter out, Clock clock) {

        this.settings = settings;
        this.out = out;

        deadline = new Deadline(
                clock, settings.last(Option.WAIT, Values::wholeSeconds).orElse(DEFAULT_WAIT));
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
        late |= !awaitStored(channel, controls);
    }

    /** @param untilStill whether the stage is also to finish what it has begun */
    void report(ChannelFolder channel, Stage stage, Controls controls, boolean untilStill) throws IOException {
        StageStatus now = await(channel, stage, controls, untilStill);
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
                late = true;
                return null;
            }
        }
    }

    int exitStatus() {
        return late ? ExitStatus.STOPPED : ExitStatus.DONE;
    }
}
