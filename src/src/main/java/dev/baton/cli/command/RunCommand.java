package dev.baton.cli.command;

import dev.baton.admin.web.HttpAddress;
import dev.baton.admin.web.Monitor;
import dev.baton.admin.web.MonitoredChannels;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.channel.ApplyPlan;
import dev.baton.channel.FetchPlan;
import dev.baton.channel.FilesJob;
import dev.baton.channel.Job;
import dev.baton.channel.LockedJob;
import dev.baton.channel.RelayJob;
import dev.baton.channel.StageOutcomes;
import dev.baton.channel.StartGroup;
import dev.baton.channel.Supervisor;
import dev.baton.channel.control.Stage;
import dev.baton.channel.setup.Channels;
import dev.baton.channel.setup.StageOptions;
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
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The commands run, fetch and apply: turns their options into one job for each channel. */
public final class RunCommand {
    /** How long an apply waits for a fetch that was started along with it. */
    private static final Duration FETCH_HEAD_START = Duration.ofSeconds(10);

    private static final Duration CHANNEL_POLL = Duration.ofMillis(50);

    private final Set<Stage> stages;
    private final List<String> files;
    private final Settings settings;
    private final StageOptions plans;
    private final StageOutcomes outcomes;
    private final boolean untilCaughtUp;
    private final Set<String> started = ConcurrentHashMap.newKeySet();

    /** @param files to apply instead of a relay log */
    public RunCommand(Set<Stage> stages, List<String> files, Settings settings, StageOutcomes outcomes) {
        this.stages = stages;
        this.files = files;
        this.settings = settings;
        plans = new StageOptions(settings);
        this.outcomes = outcomes;
        untilCaughtUp = settings.isOn(Option.UNTIL_CAUGHT_UP) || !files.isEmpty();
    }

    public int run(Consumer<Supervisor> onStart) {
        Supervisor supervisor = new Supervisor(outcomes);
        onStart.accept(supervisor);
        Monitor monitor = monitor(supervisor);
        try (monitor) {
            if (stages.contains(Stage.IO)) {
                runJobs(supervisor, sourceJobs());
            } else if (!files.isEmpty()) {
                runJobs(supervisor, List.of(filesJob()));
            } else {
                applyRelayLogs(supervisor);
            }
        }
        // A replica that was meant to run on has done its duty when it is told to end.
        boolean dismissed = supervisor.wasStopped() && !untilCaughtUp;
        return outcomes.anyStop() && !dismissed ? ExitStatus.STOPPED : ExitStatus.DONE;
    }

    private @Nullable Monitor monitor(Supervisor supervisor) {
        HttpAddress address = settings.last(Option.HTTP, HttpAddress::parse).orElse(null);
        boolean hasStatus = files.isEmpty();
        if (!hasStatus && settings.isOnCommandLine(Option.HTTP)) {
            throw new UsageException("--http shows a relay folder, and baton apply has none when it is given files.");
        } else if (!hasStatus || address == null) {
            return null;
        }

        return Monitor.start(
                address, new MonitoredChannels(Channels.relayDir(settings), stages, started, supervisor::standsBy));
    }

    private void runJobs(Supervisor supervisor, List<Job> jobs) {
        supervisor.run(
                () -> jobs.stream().filter(job -> started.add(job.channel())).toList());
    }

    private List<Job> sourceJobs() {
        Map<String, ServerAddress> sources = plans.servers().sources();
        List<Job> jobs = new ArrayList<>();
        StartGroup startGroup = new StartGroup(sources.keySet());
        sources.forEach((channel, source) -> {
            ApplyPlan applyPlan = stages.contains(Stage.SQL) ? plans.applyPlan(channel) : null;
            if (applyPlan != null && applyPlan.options().semantics() == Semantics.SAFE) {
                Channels.refuseStrayOptions(settings, sources.keySet());
            }
            Path relayDir = Channels.relayDir(settings);
            FetchPlan fetchPlan = plans.fetchPlan(channel, source, applyPlan);
            Supplier<Job> job =
                    () -> new RelayJob(relayDir, channel, fetchPlan, applyPlan, untilCaughtUp).among(startGroup);
            jobs.add(applyPlan == null ? job.get() : leased(applyPlan, relayDir, job));
        });
        if (stages.contains(Stage.SQL)) {
            plans.rules().ofSources(sources).require(sources.keySet());
        }
        return jobs;
    }

    private Job filesJob() {
        List<Path> paths = logFiles(files, settings);
        ApplyPlan plan = plans.applyPlan(Channels.chosenOrDefault(settings));
        plans.rules().requireForFiles(plan.options().channel(), paths);
        return leased(plan, null, () -> new FilesJob(plan, paths));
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

    private Job leased(ApplyPlan plan, @Nullable Path relayDir, Supplier<Job> job) {
        return new LockedJob(plan, relayDir, plans.standsBy(plan.options().channel()), job);
    }

    /** Unless it runs only until caught up, it also takes on the channels that appear later. */
    private void applyRelayLogs(Supervisor supervisor) {
        Path relayDir = Channels.relayDir(settings);
        Set<String> chosen = Channels.chosen(settings);
        if (Channels.mentioned(settings).isEmpty()) {
            // Shows a wrong option at once, also while there is no channel yet.
            plans.applyPlan(Channels.DEFAULT);
        }
        long deadline = System.nanoTime() + (untilCaughtUp ? 0 : FETCH_HEAD_START.toNanos());
        List<String> known = RelayLog.channelsIn(relayDir);
        while ((known.isEmpty() || !known.containsAll(chosen)) && !supervisor.wasStopped()) {
            if (System.nanoTime() - deadline >= 0) {
                throw Channels.notFound(relayDir, known);
            }
            LockSupport.parkNanos(CHANNEL_POLL.toNanos());
            known = RelayLog.channelsIn(relayDir);
        }
        supervisor.run(() -> {
            List<Job> jobs = new ArrayList<>();
            boolean looks = started.isEmpty() || (!untilCaughtUp && chosen.isEmpty());
            for (String channel : looks ? RelayLog.channelsIn(relayDir) : List.<String>of()) {
                if ((chosen.isEmpty() || chosen.contains(channel)) && started.add(channel)) {
                    ApplyPlan plan = plans.applyPlan(channel);
                    jobs.add(leased(plan, relayDir, () -> {
                        plans.rules().requireForRelayLog(channel, relayDir);
                        return new RelayJob(relayDir, channel, null, plan, untilCaughtUp);
                    }));
                }
            }
            return jobs;
        });
    }
}
