package dev.baton.admin;

import dev.baton.applier.binlog.Position;
import dev.baton.applier.engine.pace.Until;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.support.Clock;
import dev.baton.channel.control.ControlFile;
import dev.baton.channel.control.Controls;
import dev.baton.channel.control.DynamicOption;
import dev.baton.channel.control.DynamicOptionValues;
import dev.baton.channel.control.DynamicOptions;
import dev.baton.channel.control.Stage;
import dev.baton.channel.setup.StageOptions;
import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.config.Option;
import dev.baton.config.Setting;
import dev.baton.config.Settings;
import dev.baton.config.UsageException;
import dev.baton.config.Values;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The commands pause, resume and set. Each writes the controls, and waits until the stages obey and the target has them. */
public record ControlCommands(Settings settings, PrintWriter out, Clock clock) {
    public int pause() throws IOException {
        StageWaiter waiter = new StageWaiter(settings, out, clock);
        for (var updated : update(ChannelFolder.all(settings, clock), controls -> controls.pause(stages()))
                .entrySet()) {
            for (Stage stage : stages()) {
                waiter.report(updated.getKey(), stage, updated.getValue(), true);
            }
            waiter.requireStored(updated.getKey(), updated.getValue());
        }
        return waiter.exitStatus();
    }

    public int resume() throws IOException {
        StageWaiter waiter = new StageWaiter(settings, out, clock);
        ApplierOptions.InDoubt answer = new StageOptions(settings).inDoubt();
        if (answer != ApplierOptions.InDoubt.STOP) {
            ChannelFolder channel = ChannelFolder.one(settings, clock);
            if (channel.status().sql().state() != ChannelState.STOPPED || !stages().contains(Stage.SQL)) {
                throw new UsageException("--in-doubt answers a stop, and no SQL stage of channel " + channel
                        + " waits at one. If baton is not running, give the answer to run or apply.");
            }
        }
        Map<ChannelFolder, ChannelStatus> before = new LinkedHashMap<>();
        for (ChannelFolder channel : ChannelFolder.all(settings, clock)) {
            before.put(channel, channel.status());
        }
        for (var updated : update(before.keySet(), controls -> controls.resume(stages(), answer))
                .entrySet()) {
            for (Stage stage : stages()) {
                waiter.reportResumed(
                        updated.getKey(),
                        Objects.requireNonNull(before.get(updated.getKey())).of(stage),
                        updated.getValue());
            }
            // A baton that misses it stays paused and says so, which harms nothing.
            waiter.awaitStored(updated.getKey(), updated.getValue());
        }
        return waiter.exitStatus();
    }

    public int set() throws IOException {
        StageWaiter waiter = new StageWaiter(settings, out, clock);
        Set<DynamicOption> named = EnumSet.noneOf(DynamicOption.class);
        DynamicOptions values = typed(named);
        boolean clears = settings.isOn(Option.CLEAR);
        if (named.isEmpty() && !clears) {
            throw new UsageException("Name something to set, such as --source-delay=1h. See baton set --help.");
        }
        UnaryOperator<Controls> change = controls -> controls.set(values, named);
        Map<ChannelFolder, Controls> updated = new LinkedHashMap<>();
        for (ChannelFolder channel : values.values().containsKey(DynamicOption.UNTIL_GTIDS)
                ? List.of(ChannelFolder.one(settings, clock))
                : ChannelFolder.all(settings, clock)) {
            ControlFile file = channel.controlFile();
            Controls now = clears ? file.updateCleared(clock, change) : file.update(clock, change);
            updated.put(channel, now);
            DynamicOptions all = now.dynamicOptions();
            out.println("Channel " + channel
                    + (all.values().isEmpty() ? " follows its options alone." : " is set to " + all + "."));
        }
        for (var each : updated.entrySet()) {
            waiter.report(each.getKey(), Stage.SQL, each.getValue(), false);
            waiter.requireStored(each.getKey(), each.getValue());
            refuseIfPassed(values.untils(), each.getKey());
        }
        return waiter.exitStatus();
    }

    /** What the command line sets; a file has no say. Those that it lifts are only among the named ones. */
    private DynamicOptions typed(Set<DynamicOption> named) {
        Map<DynamicOption, String> values = new HashMap<>();
        for (Setting setting : settings.commandLine()) {
            for (DynamicOption option : DynamicOption.values()) {
                if (setting.option() == option.option()) {
                    named.add(option);
                    String text = setting.value();
                    boolean lifts =
                            text.equalsIgnoreCase("default") || (option.isUntil() && DynamicOptionValues.isOff(text));
                    values.compute(option, (key, earlier) -> lifts ? null : setting.parse(option::checked));
                }
            }
        }
        return new DynamicOptions(values);
    }

    private static void refuseIfPassed(List<Until> untils, ChannelFolder channel) throws IOException {
        for (Until until : untils) {
            Position applied = channel.status().sql().position();
            if (until.isPassed(applied.gtids())) {
                throw new StopException(
                        "Too late: channel " + channel + " is at " + applied + ", beyond " + until + ".",
                        "It applies nothing more until you lift that with baton set --until-gtids=off.");
            }
        }
    }

    private Set<Stage> stages() {
        List<Stage> named = settings.all(Option.STAGE, text -> Values.choice(text, Stage.values()));
        return named.isEmpty() ? EnumSet.allOf(Stage.class) : EnumSet.copyOf(named);
    }

    private Map<ChannelFolder, Controls> update(Collection<ChannelFolder> channels, UnaryOperator<Controls> change)
            throws IOException {
        Map<ChannelFolder, Controls> updated = new LinkedHashMap<>();
        for (ChannelFolder channel : channels) {
            updated.put(channel, channel.controlFile().update(clock, change));
        }
        return updated;
    }
}
