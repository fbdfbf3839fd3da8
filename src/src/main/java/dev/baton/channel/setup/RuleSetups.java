package dev.baton.channel.setup;

import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.files.LogFiles;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.support.Clock;
import dev.baton.channel.checks.ChannelGuard;
import dev.baton.channel.checks.RuleChecks;
import dev.baton.config.Option;
import dev.baton.config.Settings;
import dev.baton.config.UsageException;
import dev.baton.config.Values;
import dev.baton.io.relay.RelayLog;
import dev.baton.io.source.Start;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives the check of column and row rules what each command knows of its sources. */
public record RuleSetups(Settings settings, StageOptions options) {
    /** A shared rule need match in only one channel, so the other channels' sources are asked if these lack its table. */
    public RuleChecks ofSources(Map<String, ServerAddress> sources) {
        Set<String> all = options.servers().channels();
        RuleChecks own = ask(sources);
        boolean settled = sources.keySet().containsAll(all)
                || sources.keySet().stream().allMatch(name -> own.findings(name).isEmpty());
        return settled ? own : ask(options.servers().sources(all));
    }

    private RuleChecks ask(Map<String, ServerAddress> sources) {
        refuseStrayPrefixes(sources.keySet(), options.servers().channels());
        List<RuleChecks.Channel> channels = new ArrayList<>();
        sources.forEach((name, source) -> channels.add(channel(name, source, null, null)));
        return new RuleChecks(channels);
    }

    public void requireForFiles(String name, List<Path> files) {
        refuseStrayPrefixes(List.of(name), Channels.chosen(settings));
        require(name, List.of(channel(name, null, null, () -> new LogFiles(files))));
    }

    /** Also judges the filters by what the source logs. A shared rule may match in another of the folder's channels. */
    public void requireForRelayLog(String name, Path relayDir, Clock clock) {
        List<String> known = RelayLog.channelsIn(relayDir);
        refuseStrayPrefixes(known, Channels.chosen(settings));
        new ChannelGuard(options.servers().requireTarget(name), options.applierOptions(name))
                .checkFetched(relayDir.resolve(name));
        List<RelayLog> opened = new ArrayList<>();
        try {
            require(
                    name,
                    known.stream()
                            .filter(other -> other.equals(name) || settings.lastSetting(Option.TARGET, other) != null)
                            .map(other -> channel(other, null, relayDir.resolve(other), () -> {
                                RelayLog relay = RelayLog.open(relayDir, other, clock);
                                opened.add(relay);
                                return relay.readerUntilNow();
                            }))
                            .toList());
        } finally {
            opened.forEach(RelayLog::close);
        }
    }

    private void require(String name, List<RuleChecks.Channel> channels) {
        new RuleChecks(channels).require(List.of(name));
        RuleChecks.remember(options.servers().requireTarget(name), options.applierOptions(name));
    }

    private RuleChecks.Channel channel(
            String name, @Nullable ServerAddress source, @Nullable Path relayFolder, @Nullable Supplier<EventLog> log) {
        return new RuleChecks.Channel(
                options.applierOptions(name),
                settings.all(Option.EXPECT_TABLE, name, Values::table),
                options.servers().requireTarget(name),
                source,
                settings.last(Option.START, name, Start::parse).orElse(null),
                log,
                relayFolder);
    }

    /** A channel that this call does not run is real if it has a source, a section or a folder, or is chosen. */
    private void refuseStrayPrefixes(Collection<String> running, Collection<String> others) {
        List<String> known = new ArrayList<>(running);
        known.addAll(others);
        settings.inOrder().forEach(setting -> {
            known.add(setting.channel());
            if (setting.option() == Option.SOURCE && setting.value().matches("(?s)[\\w-]+=.*")) {
                known.add(Values.channel(setting.value().split("=", 2)[0]));
            }
        });
        for (String channel : running) {
            for (String prefix : StageOptions.rowRules(settings, channel).mentionedChannels()) {
                if (!known.contains(prefix)) {
                    throw new UsageException("A --keep-rows or --ignore-events rule is for channel '" + prefix
                            + "', which has no --source or relay log. The channels are: " + String.join(", ", running)
                            + ".");
                }
            }
        }
    }
}
