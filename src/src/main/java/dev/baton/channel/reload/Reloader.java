package dev.baton.channel.reload;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Deadline;
import dev.baton.channel.Channel;
import dev.baton.channel.ChannelPlan;
import dev.baton.channel.StageOutcomes;
import dev.baton.channel.StartGroup;
import dev.baton.channel.Supervisor;
import dev.baton.channel.setup.ChannelPlans;
import dev.baton.channel.status.ChannelState;
import dev.baton.config.Option;
import dev.baton.config.Setting;
import dev.baton.config.Settings;
import dev.baton.config.Urls;
import dev.baton.config.UsageException;
import dev.baton.text.ExitStatus;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the configuration again, and starts, ends and restarts the channels that differ. For the supervisor's thread. */
public final class Reloader {
    private static final Logger LOG = LoggerFactory.getLogger(Reloader.class);

    /** A channel that is still starting after this long is reported as that. */
    private static final Duration START_WAIT = Duration.ofSeconds(20);

    private final List<Setting> commandLine;
    private final Map<String, String> environment;
    private final StartGroup firstGroup;
    private final Supervisor supervisor;
    private final StageOutcomes outcomes;
    private final Clock clock;
    private Configuration current;

    /** @param plans those that the process starts with */
    public Reloader(
            Settings settings, List<ChannelPlan> plans, Supervisor supervisor, StageOutcomes outcomes, Clock clock) {
        // That answer was for the stop before this process started, and not for a later one.
        commandLine = settings.commandLine().stream()
                .filter(setting -> setting.option() != Option.IN_DOUBT)
                .toList();
        environment = settings.environment();
        firstGroup = plans.get(0).group();
        current = new Configuration(settings, plans);
        this.supervisor = supervisor;
        this.outcomes = outcomes;
        this.clock = clock;
    }

    /** @param starting the plans of the channels that are new, have changed, or have failed */
    private record Change(Configuration next, Set<String> channels, Map<String, ChannelPlan> starting) {}

    /** Also logs the result. */
    public ReloadResult reload() {
        Change change;
        try {
            change = read();
        } catch (RuntimeException e) {
            // Whatever is wrong with the new options, the channels that run must go on.
            boolean expected = e instanceof UsageException || e instanceof StopException;
            String text = "Nothing was reloaded: "
                    + Urls.maskWithin(expected ? String.valueOf(e.getMessage()) : e.toString());
            LOG.error("{}", text);
            return new ReloadResult(ExitStatus.WRONG_USAGE, text);
        }
        ReloadResult result = apply(change);
        result.text().lines().forEach(line -> LOG.info("Reload: {}", line));
        return result;
    }

    private Change read() {
        Configuration.refusePipes(commandLine);
        Settings settings = new Settings(commandLine, environment);
        Configuration.refusePipes(settings.inOrder());
        current.refuseProcessChanges(settings);
        ChannelPlans planner = new ChannelPlans(settings, clock);
        List<ChannelPlan> plans = planner.withoutAskingServers(true);
        Change change = new Change(new Configuration(settings, plans), new HashSet<>(), new TreeMap<>());
        for (ChannelPlan plan : plans) {
            Channel old = supervisor.channels().get(plan.name());
            change.channels().add(plan.name());
            if (old == null || old.failure() != null || !current.agreesOn(plan.name(), change.next())) {
                change.starting().put(plan.name(), plan);
            }
        }
        planner.requireRulesMatch(change.starting().keySet());
        return change;
    }

    private ReloadResult apply(Change change) {
        current = change.next();
        StartGroup group =
                firstGroup.next(change.starting().keySet(), change.channels().size(), clock);
        change.starting().replaceAll((name, plan) -> plan.inGroup(group));
        Map<String, String> verbs = new TreeMap<>();
        // Each with the state that it was in.
        Map<Channel, ChannelState> ending = new LinkedHashMap<>();
        supervisor.channels().forEach((name, channel) -> {
            if (change.starting().containsKey(name) || !change.channels().contains(name)) {
                verbs.put(name, change.channels().contains(name) ? "restarted" : "ended");
                ending.put(channel, channel.state());
                channel.end();
            }
        });
        change.starting().forEach((name, plan) -> {
            if (verbs.putIfAbsent(name, "started") == null) {
                add(Channel.start(plan, outcomes, clock));
            }
        });
        // Each is replaced as soon as it has ended, so one that is in a long statement holds up no other.
        while (!ending.isEmpty()) {
            for (Channel old : List.copyOf(ending.keySet())) {
                if (old.ended().isDone()) {
                    replace(
                            old,
                            requireNonNull(ending.remove(old)),
                            change.starting().get(old.plan().name()));
                }
            }
            if (supervisor.isEnding() || !(ending.isEmpty() || new Deadline(clock, START_WAIT).pause())) {
                return new ReloadResult(ExitStatus.STOPPED, "baton was told to end during the reload.");
            }
        }
        return report(verbs, change.channels().size() - change.starting().size());
    }

    private void replace(Channel old, ChannelState before, @Nullable ChannelPlan plan) {
        String name = old.plan().name();
        if (before != ChannelState.STANDING_BY
                && (plan == null || plan.apply() == null || plan.apply().heartbeatTable() == null)) {
            try {
                old.leaveHeartbeatTable();
            } catch (SQLException | StopException e) {
                LOG.warn("Channel {} stays in the heartbeat table until it is reset: {}", name, e.getMessage());
            }
        }
        if (plan == null) {
            supervisor.remove(name);
        } else if (before.holdsLock() && targetOf(plan).equals(targetOf(old.plan()))) {
            add(Channel.restart(plan, outcomes, clock));
        } else {
            add(Channel.start(plan, outcomes, clock));
        }
    }

    private static String targetOf(ChannelPlan plan) {
        ServerAddress target = requireNonNull(plan.apply()).target();
        return target.host() + ":" + target.port();
    }

    private void add(Channel channel) {
        supervisor.add(
                channel,
                wrong -> outcomes.refused(new StopException(
                        "Channel " + channel.plan().name() + " cannot start: " + wrong.getMessage(),
                        "Then reload again.")));
    }

    private ReloadResult report(Map<String, String> verbs, int unchanged) {
        Deadline deadline = new Deadline(clock, START_WAIT);
        List<String> lines = new ArrayList<>();
        int status = ExitStatus.DONE;
        for (Map.Entry<String, String> verb : verbs.entrySet()) {
            Channel channel = supervisor.channels().get(verb.getKey());
            if (channel != null) {
                awaitStart(channel, deadline);
            }
            RuntimeException failure = channel == null ? null : channel.failure();
            String outcome = verb.getValue() + ".";
            if (failure != null) {
                outcome = "failed to start: " + failure.getMessage();
                status = ExitStatus.STOPPED;
            } else if (channel != null && channel.state() == ChannelState.STOPPED) {
                outcome = verb.getValue() + ", and has stopped at an error. See baton status.";
                status = ExitStatus.STOPPED;
            } else if (channel != null && !channel.state().isWell()) {
                outcome = verb.getValue() + ", and is " + channel.state().word() + ".";
            }
            lines.add("Channel " + verb.getKey() + ": " + outcome);
        }
        lines.add(unchanged + (unchanged == 1 ? " channel is" : " channels are") + " unchanged.");
        return new ReloadResult(status, Urls.maskWithin(String.join("\n", lines)));
    }

    /** One that is ending has failed, and is about to say why. */
    private static void awaitStart(Channel channel, Deadline deadline) {
        ChannelState state;
        do {
            state = channel.state();
        } while ((state == ChannelState.STARTING || state == ChannelState.ENDING) && deadline.pause());
    }
}
