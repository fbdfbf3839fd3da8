package dev.baton.cli.command;

import dev.baton.admin.web.HttpAddress;
import dev.baton.admin.web.Monitor;
import dev.baton.applier.error.StopException;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Deadline;
import dev.baton.channel.Channel;
import dev.baton.channel.ChannelPlan;
import dev.baton.channel.StageOutcomes;
import dev.baton.channel.Supervisor;
import dev.baton.channel.control.DynamicOptionValues;
import dev.baton.channel.control.Stage;
import dev.baton.channel.reload.ReloadRequests;
import dev.baton.channel.reload.Reloader;
import dev.baton.channel.setup.ChannelPlans;
import dev.baton.channel.setup.Channels;
import dev.baton.config.Option;
import dev.baton.config.Settings;
import dev.baton.config.UsageException;
import dev.baton.io.relay.RelayLog;
import dev.baton.text.ExitStatus;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The commands run, fetch and apply: turns their options into channels, and runs those. */
public final class RunCommand {
    /** How long an apply waits for a fetch that was started along with it. */
    private static final Duration FETCH_HEAD_START = Duration.ofSeconds(10);

    private final Set<Stage> stages;
    private final List<String> files;
    private final Settings settings;
    private final ChannelPlans plans;
    private final Supervisor supervisor = new Supervisor();
    private final AtomicBoolean reloadRequested = new AtomicBoolean();
    private final Clock clock;
    private final StageOutcomes outcomes;
    private final boolean untilCaughtUp;

    /** @param files to apply instead of a relay log */
    public RunCommand(Set<Stage> stages, List<String> files, Settings settings, StageOutcomes outcomes, Clock clock) {
        this.clock = clock;
        this.stages = stages;
        this.files = files;
        this.settings = settings;
        plans = new ChannelPlans(settings, clock);
        this.outcomes = outcomes;
        untilCaughtUp = settings.isOn(Option.UNTIL_CAUGHT_UP) || !files.isEmpty();
    }

    /** Only a run that has no end of its own does. */
    public boolean reloads() {
        return stages.contains(Stage.IO) && stages.contains(Stage.SQL) && !untilCaughtUp;
    }

    /** For any thread. */
    public void requestReload() {
        reloadRequested.set(true);
    }

    /** For any thread. */
    public void end() {
        supervisor.end();
    }

    public int run(Consumer<RunCommand> onStart) {
        onStart.accept(this);
        try (Monitor monitor = startMonitor()) {
            if (monitor != null) {
                supervisor.observe(monitor::add, monitor::remove);
            }
            if (reloads()) {
                runAndReload();
            } else if (stages.contains(Stage.IO)) {
                runAll(plans.ofSources(stages.contains(Stage.SQL)));
            } else if (!files.isEmpty()) {
                runAll(List.of(plans.ofFiles(logFiles(files, settings))));
            } else {
                applyRelayLogs();
            }
        } catch (StopException e) {
            outcomes.refused(e);
            return ExitStatus.STOPPED;
        }
        // A signal is the normal end of a replica that was meant to run on.
        boolean ended = supervisor.isEnding() && !untilCaughtUp;
        return outcomes.anyStop() && !ended ? ExitStatus.STOPPED : ExitStatus.DONE;
    }

    private @Nullable Monitor startMonitor() {
        HttpAddress address = settings.last(Option.HTTP, HttpAddress::parse).orElse(null);
        Duration maxLag =
                settings.last(Option.MAX_LAG, DynamicOptionValues::time).orElse(Duration.ZERO);
        for (Option option : List.of(Option.HTTP, Option.HEARTBEAT_TABLE)) {
            if (!files.isEmpty() && settings.isOnCommandLine(option)) {
                throw new UsageException(
                        option + " shows a relay folder, and baton apply has none when it is given files.");
            }
        }
        if (address == null && settings.isOnCommandLine(Option.MAX_LAG)) {
            throw new UsageException("--max-lag is a limit for /health. Add --http=PORT.");
        }
        return address == null || !files.isEmpty() ? null : new Monitor(address, maxLag, clock);
    }

    private void runAll(List<ChannelPlan> all) {
        all.forEach(this::start);
        supervisor.run(() -> {});
    }

    private void runAndReload() {
        List<ChannelPlan> first = plans.ofSources(true);
        Reloader reloader = new Reloader(settings, first, supervisor, outcomes, clock);
        first.forEach(this::start);
        boolean standby = first.stream()
                .anyMatch(plan -> plan.apply() != null && plan.apply().standby());
        try (ReloadRequests requests = new ReloadRequests(Channels.relayDir(settings), standby)) {
            supervisor.run(() -> {
                if (reloadRequested.getAndSet(false)) {
                    reloader.reload();
                }
                requests.answer(reloader::reload);
            });
        }
    }

    private void start(ChannelPlan plan) {
        supervisor.add(Channel.start(plan, outcomes, clock));
    }

    static List<Path> logFiles(List<String> names, Settings settings) {
        if (settings.isOnCommandLine(Option.RELAY_DIR)) {
            throw new UsageException("baton apply takes --relay-dir or files, not both.");
        }
        if (Channels.chosen(settings).size() > 1) {
            throw new UsageException("Files belong to one channel. Give --channel once.");
        }
        List<Path> files = new ArrayList<>();
        for (String name : names) {
            if (!Files.isRegularFile(Path.of(name))) {
                throw new UsageException("'" + name + "' is no file. For a relay folder, use --relay-dir.");
            }
            files.add(Path.of(name));
        }
        return files;
    }

    /** Unless it runs only until caught up, it also takes on the channels that appear later. */
    private void applyRelayLogs() {
        Path relayDir = Channels.relayDir(settings);
        Set<String> chosen = Channels.chosen(settings);
        if (Channels.mentioned(settings).isEmpty()) {
            // Shows a wrong option at once, also while there is no channel yet.
            plans.ofRelayLog(Channels.DEFAULT);
        }
        Deadline deadline = new Deadline(clock, untilCaughtUp ? Duration.ZERO : FETCH_HEAD_START);
        List<String> known = RelayLog.channelsIn(relayDir);
        while ((known.isEmpty() || !known.containsAll(chosen)) && !supervisor.isEnding()) {
            if (!deadline.pause()) {
                throw Channels.notFound(relayDir, known);
            }
            known = RelayLog.channelsIn(relayDir);
        }
        supervisor.run(() -> {
            if (supervisor.channels().isEmpty() || (!untilCaughtUp && chosen.isEmpty())) {
                for (String channel : RelayLog.channelsIn(relayDir)) {
                    if ((chosen.isEmpty() || chosen.contains(channel))
                            && !supervisor.channels().containsKey(channel)) {
                        start(plans.ofRelayLog(channel));
                    }
                }
            }
        });
    }
}
