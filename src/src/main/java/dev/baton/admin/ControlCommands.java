package dev.baton.admin;

import dev.baton.applier.binlog.Position;
import dev.baton.applier.engine.pace.Until;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.support.Clock;
import dev.baton.channel.control.ControlFile;
import dev.baton.channel.control.Controls;
import dev.baton.channel.control.DynamicOption;
import dev.baton.channel.control.DynamicOptions;
import dev.baton.channel.control.Stage;
import dev.baton.channel.setup.Channels;
import dev.baton.channel.setup.DynamicOptionSettings;
import dev.baton.channel.setup.StageOptions;
import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.config.Option;
import dev.baton.config.Settings;
import dev.baton.config.UsageException;
import dev.baton.config.Values;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The commands pause, resume and set. Each writes the channels' controls, then waits for running stages to obey and for the target to have them. */
public final class ControlCommands {
    private enum Kind {
        PAUSE,
        RESUME,
        SET
    }

    private final Settings settings;
    private final PrintWriter out;
    private final Clock clock;

    public ControlCommands(Settings settings, PrintWriter out, Clock clock) {
        this.clock = clock;

        this.settings = settings;
        this.out = out;
    }

    public int pause() throws IOException {
        Set<Stage> stages = stages();
        return await(update(controls -> controls.pause(stages)), stages, Kind.PAUSE);
    }

    public int resume() throws IOException {
        Set<Stage> stages = stages();
        ApplierOptions.InDoubt answer = new StageOptions(settings).inDoubt();
        if (answer != ApplierOptions.InDoubt.STOP) {
            ChannelStatus status =
                    ChannelStatus.read(Channels.relayDir(settings), Channels.onlyOneWithStatus(settings), clock);
            if (status.sql().state() != ChannelState.STOPPED || !stages.contains(Stage.SQL)) {
                throw new UsageException("--in-doubt answers a stop, and no SQL stage of channel " + status.channel()
                        + " waits at one. If baton is not running, give the answer to run or apply.");
            }
        }
        return await(update(controls -> controls.resume(stages, answer)), stages, Kind.RESUME);
    }

    public int set() throws IOException {
        DynamicOptions typed = DynamicOptionSettings.typed(settings.commandLine());
        boolean clears = settings.isOn(Option.CLEAR);
        if (typed.values().isEmpty() && !clears) {
            throw new UsageException("Name something to set, such as --source-delay=1h. See baton set --help.");
        }
        List<DynamicOption> lifted = typed.values().keySet().stream()
                .filter(dynamicOption -> typed.get(dynamicOption).equals(DynamicOptionSettings.DEFAULT))
                .toList();
        if (typed.without(lifted).values().containsKey(DynamicOption.UNTIL_GTIDS)) {
            Channels.onlyOneWithStatus(settings);
        }
        Map<String, Controls> updated = new LinkedHashMap<>();
        for (String channel : Channels.withStatus(settings)) {
            UnaryOperator<Controls> change = controls ->
                    controls.set(typed.without(lifted), typed.values().keySet());
            Controls now = clears
                    ? controlFile(channel).updateCleared(clock, change)
                    : controlFile(channel).update(clock, change);
            updated.put(channel, now);
            out.println("Channel " + channel
                    + (now.dynamicOptions().values().isEmpty()
                            ? " follows its options alone."
                            : " is set to " + now.dynamicOptions() + "."));
        }
        int exitStatus = await(updated, Set.of(Stage.SQL), Kind.SET);
        for (Until until : typed.without(lifted).untils()) {
            for (String channel : updated.keySet()) {
                refuseIfPassed(until, channel);
            }
        }
        return exitStatus;
    }

    private void refuseIfPassed(Until until, String channel) throws IOException {
        Position applied = ChannelStatus.read(Channels.relayDir(settings), channel, clock)
                .sql()
                .position();
        if (until.isPassed(applied.gtids())) {
            throw new StopException(
                    "Too late: channel " + channel + " is at " + applied + ", beyond " + until + ".",
                    "It applies nothing more until you lift that with baton set --until-gtids=off.");
        }
    }

    private Set<Stage> stages() {
        List<Stage> named = settings.all(Option.STAGE, text -> Values.choice(text, Stage.values()));
        return named.isEmpty() ? EnumSet.allOf(Stage.class) : EnumSet.copyOf(named);
    }

    private ControlFile controlFile(String channel) {
        return new ControlFile(Channels.relayDir(settings).resolve(channel));
    }

    private Map<String, Controls> update(UnaryOperator<Controls> change) throws IOException {
        Map<String, Controls> updated = new LinkedHashMap<>();
        for (String channel : Channels.withStatus(settings)) {
            updated.put(channel, controlFile(channel).update(clock, change));
        }
        return updated;
    }

    private int await(Map<String, Controls> updated, Set<Stage> stages, Kind kind) throws IOException {
        StageWaiter waiter = new StageWaiter(settings, out, clock);
        for (Map.Entry<String, Controls> channel : updated.entrySet()) {
            for (Stage stage : stages) {
                waiter.report(channel.getKey(), stage, channel.getValue(), kind == Kind.PAUSE);
            }
            if (kind == Kind.RESUME) {
                // A baton that misses it stays paused and says so, which harms nothing.
                waiter.confirm(channel.getKey(), channel.getValue());
            } else {
                waiter.requireConfirmed(channel.getKey(), channel.getValue());
            }
        }
        return waiter.exitStatus();
    }
}
