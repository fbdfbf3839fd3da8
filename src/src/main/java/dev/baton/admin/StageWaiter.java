package dev.baton.admin;

import dev.baton.channel.control.Controls;
import dev.baton.channel.control.Stage;
import dev.baton.channel.setup.Channels;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.channel.status.StageStatus;
import dev.baton.config.Option;
import dev.baton.config.Settings;
import dev.baton.config.Values;
import dev.baton.text.ExitStatus;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Waits for stages to take on new controls, and says what each is then doing. */
final class StageWaiter {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(50);

    private final Settings settings;
    private final Path relayDir;
    private final PrintWriter out;
    private final long deadline;
    private boolean late;

    StageWaiter(Settings settings, PrintWriter out) {
        this.settings = settings;
        this.out = out;
        relayDir = Channels.relayDir(settings);
        deadline = System.nanoTime()
                + settings.last(Option.WAIT, Values::wholeSeconds)
                        .orElse(PATIENCE)
                        .toNanos();
    }

    /** Returns whether the order holds for every baton. */
    boolean confirm(String channel, Controls controls) throws IOException {
        ControlConfirmation.Verdict verdict =
                new ControlConfirmation(settings, channel, controls).await(this::isTimeUp);
        if (!verdict.words().isEmpty()) {
            out.println(verdict.words());
        }
        return verdict.holds();
    }

    private boolean isTimeUp() {
        return System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted();
    }

    /** Makes the command fail unless the order holds for every baton. */
    void requireConfirmed(String channel, Controls controls) throws IOException {
        late |= !confirm(channel, controls);
    }

    /** @param untilStill whether the stage is also to finish what it has begun */
    void report(String channel, Stage stage, Controls controls, boolean untilStill) throws IOException {
        StageStatus now = await(channel, stage, controls, untilStill);
        boolean paused = controls.paused().contains(stage);
        String words;
        if (now == null) {
            words = "is still busy, and obeys as soon as it can";
        } else {
            words = switch (now.state()) {
                case DOWN -> paused ? "has no process, and will start paused" : "has no process";
                case PAUSED -> "is paused at " + now.position();
                case STOPPED -> "is stopped by an error; baton status shows it";
                case HELD -> "waits at " + now.position() + ". " + now.detail() + ", which baton set can lift";
                case CONNECTING, RUNNING -> paused ? "is about to pause" : "runs";
            };
        }
        out.println("The " + stage + " stage of channel " + channel + " " + words + ".");
    }

    /** Null if the time is up first. */
    @Nullable
    StageStatus await(String channel, Stage stage, Controls controls, boolean untilStill) throws IOException {
        while (true) {
            StageStatus now = ChannelStatus.read(relayDir, channel).of(stage);
            boolean moving = now.state().isMoving();
            boolean released =
                    now.state() != StageStatus.State.PAUSED || controls.paused().contains(stage);
            if (now.state() == StageStatus.State.DOWN
                    || (now.obeyed() >= controls.generation() && released && !(untilStill && moving))) {
                return now;
            }
            if (isTimeUp()) {
                late = true;
                return null;
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    int exitStatus() {
        return late ? ExitStatus.STOPPED : ExitStatus.DONE;
    }
}
