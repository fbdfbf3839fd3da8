package dev.baton.channel.setup;

import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.support.Clock;
import dev.baton.channel.ApplyPlan;
import dev.baton.channel.ChannelPlan;
import dev.baton.channel.FetchPlan;
import dev.baton.channel.StartGroup;
import dev.baton.config.Option;
import dev.baton.config.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Turns the options of run, fetch and apply into a plan for each channel. */
public final class ChannelPlans {
    private final Settings settings;
    private final StageOptions options;
    private final Clock clock;

    public ChannelPlans(Settings settings, Clock clock) {
        this.settings = settings;
        this.clock = clock;
        options = new StageOptions(settings);
    }

    /** @param applies false if another process does */
    public List<ChannelPlan> ofSources(boolean applies) {
        Channels.refuseUnmatched(options.servers().channels(), settings);
        List<ChannelPlan> plans = withoutAskingServers(applies);
        if (applies) {
            requireRulesMatch(
                    plans.stream().map(ChannelPlan::name).collect(Collectors.toCollection(LinkedHashSet::new)));
        }
        return plans;
    }

    /** The plans of the channels that {@code --channel} matches, which may be none. */
    public List<ChannelPlan> withoutAskingServers(boolean applies) {
        Set<String> all = options.servers().channels();
        Map<String, ServerAddress> sources = options.servers().sources(Channels.matching(all, settings));
        Path relayDir = Channels.relayDir(settings);
        StartGroup group = new StartGroup(sources.keySet(), clock);
        List<ChannelPlan> plans = new ArrayList<>();
        sources.forEach((channel, source) -> {
            ApplyPlan apply = applies ? options.applyPlan(channel) : null;
            if (apply != null && apply.options().semantics() == Semantics.SAFE) {
                Channels.refuseStrayOptions(settings, all);
            }
            FetchPlan fetch = options.fetchPlan(channel, source, apply);
            plans.add(new ChannelPlan(channel, relayDir, List.of(), fetch, apply, untilCaughtUp(), group, () -> {}));
        });
        return plans;
    }

    /** Asks the servers whether these channels' column and row rules match anything. */
    public void requireRulesMatch(Set<String> channels) {
        options.rules().ofSources(options.servers().sources(channels)).require(channels);
    }

    /** For a relay log that another process fetches. */
    public ChannelPlan ofRelayLog(String channel) {
        Path relayDir = Channels.relayDir(settings);
        Runnable check = () -> options.rules().requireForRelayLog(channel, relayDir, clock);
        return new ChannelPlan(
                channel, relayDir, List.of(), null, options.applyPlan(channel), untilCaughtUp(), alone(), check);
    }

    public ChannelPlan ofFiles(List<Path> files) {
        String channel = Channels.chosenOrDefault(settings);
        ApplyPlan apply = options.applyPlan(channel);
        options.rules().requireForFiles(channel, files);
        return new ChannelPlan(channel, null, files, null, apply, true, alone(), () -> {});
    }

    private boolean untilCaughtUp() {
        return settings.isOn(Option.UNTIL_CAUGHT_UP);
    }

    private StartGroup alone() {
        return new StartGroup(Set.of(), clock);
    }
}
