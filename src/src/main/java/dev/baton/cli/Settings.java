package dev.baton.cli;

import dev.baton.applier.connection.ServerAddress;
import dev.baton.applier.options.ApplierOptions;
import dev.baton.applier.options.ApplierOptions.ExecMode;
import dev.baton.applier.options.ApplierOptions.InDoubt;
import dev.baton.applier.options.ApplierOptions.Writer;
import dev.baton.applier.select.RowRules;
import dev.baton.applier.types.Semantics;
import dev.baton.applier.types.TypeConversion;
import dev.baton.channel.ApplyPlan;
import dev.baton.channel.FetchPlan;
import dev.baton.channel.UsageException;
import dev.baton.filters.FilterRules;
import dev.baton.filters.FilterRules.Kind;
import dev.baton.relay.RelayLog;
import dev.baton.snapshot.CopyOptions;
import dev.baton.source.FetchOptions;
import dev.baton.source.Start;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The options of one call, and what they mean for each channel. The command line beats a channel's section, which beats
 * {@code [baton]}. Repeatable options add up.
 */
final class Settings {
    static final String DEFAULT_CHANNEL = "default";

    private static final String ANY_CHANNEL = "";
    private static final long DEFAULT_RELAY_FILE_SIZE = 128L << 20;

    /** In rising order of precedence. */
    private final List<Setting> settings = new ArrayList<>();

    private final Logins logins;

    Settings(List<Setting> commandLine) {
        this(commandLine, System.getenv());
    }

    Settings(List<Setting> commandLine, Map<String, String> environment) {
        for (Setting setting : commandLine) {
            if (setting.option() == Option.CONFIG) {
                settings.addAll(ConfigFile.read(setting.parse(Settings::path)));
            }
        }
        settings.addAll(Setting.sharedFirst(commandLine));
        logins = new Logins(this, environment);
    }

    boolean isOn(Option option) {
        return last(option, ANY_CHANNEL, Values::flag).orElse(false);
    }

    Optional<Duration> seconds(Option option) {
        return last(option, ANY_CHANNEL, Values::netTimeout);
    }

    boolean isOnCommandLine(Option option) {
        return settings.stream()
                .anyMatch(setting ->
                        setting.option() == option && setting.origin().isEmpty());
    }

    Path relayDir() {
        Path relayDir =
                last(Option.RELAY_DIR, ANY_CHANNEL, Settings::path).orElseThrow(() -> missing(Option.RELAY_DIR));
        RelayLog.refuseNewer(relayDir);
        return relayDir;
    }

    /** Those that {@code --channel} names. */
    Set<String> chosenChannels() {
        return new LinkedHashSet<>(all(Option.CHANNEL, ANY_CHANNEL, Values::channel));
    }

    /** For a call that is about one channel. */
    String oneChannel() {
        if (chosenChannels().size() > 1) {
            throw new UsageException("This is about one channel. Give --channel once.");
        }
        return chosenChannels().stream().findFirst().orElse(DEFAULT_CHANNEL);
    }

    /** The chosen ones of a relay folder's channels, or else all of them. */
    Collection<String> channelsAmong(List<String> known, Path relayDir) {
        if (known.isEmpty() || !known.containsAll(chosenChannels())) {
            throw Replicate.noSuchChannel(relayDir, known);
        }
        return chosenChannels().isEmpty() ? known : chosenChannels();
    }

    /** Those that a section or a filter's prefix is for. */
    Set<String> mentionedChannels() {
        Set<String> channels = new LinkedHashSet<>();
        for (Setting setting : settings) {
            int colon = setting.option().filter() == null ? -1 : setting.value().indexOf(':');
            if (!setting.channel().isEmpty()) {
                channels.add(setting.channel());
            } else if (colon >= 0) {
                channels.add(
                        colon == 0
                                ? DEFAULT_CHANNEL
                                : setting.value().substring(0, colon).toLowerCase(Locale.ROOT));
            }
        }
        channels.addAll(rowRules(ANY_CHANNEL).mentionedChannels());
        return channels;
    }

    /** Each channel's source. The command line may replace one that the file gives. */
    Map<String, ServerAddress> sources() {
        Map<String, ServerAddress> sources = new LinkedHashMap<>();
        Set<String> seen = new LinkedHashSet<>();
        for (Setting setting : settings) {
            if (setting.option() == Option.SOURCE) {
                Map.Entry<String, ServerAddress> source = setting.parse(text -> source(text, setting.channel()));
                if (!seen.add(source.getKey() + " " + setting.origin().isEmpty())) {
                    throw new UsageException("Channel " + source.getKey()
                            + " has two sources. Give each a name of its own, as in --source NAME=URL.");
                }
                sources.put(source.getKey(), timed(source.getValue()));
            }
        }
        if (sources.isEmpty()) {
            throw missing(Option.SOURCE);
        }
        refuseStrayLogins(sources.keySet());
        sources.replaceAll((channel, url) -> logins.complete(Option.SOURCE, channel, url));
        return sources;
    }

    /** With a misspelt channel, the real one would go without the checks that were asked for. */
    private void refuseStrayLogins(Set<String> channels) {
        for (Setting setting : settings) {
            if (setting.option().isLogin() && !setting.channel().isEmpty() && !channels.contains(setting.channel())) {
                throw new UsageException(setting + " is for channel '" + setting.channel()
                        + "', which has no --source. The channels are: " + String.join(", ", channels) + ".");
            }
        }
    }

    /** The setting that counts for the channel. */
    @Nullable
    Setting lastSetting(Option option, String channel) {
        Setting last = null;
        for (Setting setting : settings) {
            last = setting.isFor(option, channel) ? setting : last;
        }
        return last;
    }

    FetchPlan fetchPlan(String channel, ServerAddress source) {
        FetchOptions options = new FetchOptions(
                last(Option.SERVER_ID, channel, Values::serverId).orElse(0L),
                last(Option.MAX_RELAY_LOG_SIZE, channel, text -> Values.relayFileSize(text, DEFAULT_RELAY_FILE_SIZE))
                        .orElse(DEFAULT_RELAY_FILE_SIZE),
                last(Option.RELAY_LOG_SPACE_LIMIT, channel, Values::size).orElse(0L),
                isOn(Option.UNTIL_CAUGHT_UP));
        CopyOptions copy = new CopyOptions(
                last(Option.COPY_THREADS, channel, text -> Values.count(text, CopyOptions.MOST_THREADS))
                        .orElse(CopyOptions.THREADS),
                last(Option.COPY_CHUNK_ROWS, channel, text -> Values.count(text, CopyOptions.MOST_CHUNK_ROWS))
                        .orElse(CopyOptions.CHUNK_ROWS));
        return new FetchPlan(source, last(Option.START, channel, Start::parse).orElse(null), options, copy);
    }

    ApplierOptions applierOptions(String channel) {
        ApplierOptions.Builder options = ApplierOptions.builder(channel)
                .filters(filters(channel))
                .allowedLoss(all(Option.ALLOW_LOSS, channel, Values::columnPattern))
                .ignoredColumns(all(Option.IGNORE_COLUMN, channel, Values::columnPattern))
                .rowRules(rowRules(channel).forChannel(channel))
                .inDoubt(inDoubt());
        choice(Option.SEMANTICS, channel, Semantics.values()).ifPresent(options::semantics);
        last(Option.REPLICA_TYPE_CONVERSIONS, channel, Settings::conversions).ifPresent(options::conversions);
        choice(Option.WRITER, channel, Writer.values()).ifPresent(options::writer);
        choice(Option.REPLICA_EXEC_MODE, channel, ExecMode.values()).ifPresent(options::execMode);
        last(Option.REPLICA_SKIP_ERRORS, channel, Values::errors).ifPresent(options::skipErrors);
        last(Option.REPLICATE_ACCOUNTS, channel, Values::flag).ifPresent(options::replicateAccounts);
        last(Option.PRESERVE_GTIDS, channel, Values::flag).ifPresent(options::preserveGtids);
        return options.build();
    }

    ApplyPlan applyPlan(String channel) {
        ApplierOptions options = applierOptions(channel);
        boolean purge = last(Option.RELAY_LOG_PURGE, channel, Values::flag).orElse(true);
        return new ApplyPlan(
                target(channel).orElseThrow(() -> missing(Option.TARGET)),
                options,
                purge,
                KnobOptions.of(this, channel));
    }

    Optional<ServerAddress> target(String channel) {
        return last(Option.TARGET, channel, Urls::parse)
                .map(url -> logins.complete(Option.TARGET, channel, timed(url)));
    }

    InDoubt inDoubt() {
        return choice(Option.IN_DOUBT, ANY_CHANNEL, InDoubt.APPLIED, InDoubt.RETRY)
                .orElse(InDoubt.STOP);
    }

    boolean standsBy(String channel) {
        boolean standby = last(Option.STANDBY, channel, Values::flag).orElse(false);
        if (standby && isOnCommandLine(Option.IN_DOUBT)) {
            throw new UsageException("--in-doubt answers for the next transaction, which for a standby could be any."
                    + " Add --standby=OFF.");
        }
        return standby;
    }

    private ServerAddress timed(ServerAddress server) {
        return last(Option.REPLICA_NET_TIMEOUT, ANY_CHANNEL, Values::netTimeout)
                .map(server::withNetTimeout)
                .orElse(server);
    }

    private RowRules rowRules(String channel) {
        return new RowRules(
                all(Option.KEEP_ROWS, channel, RowRules.Keep::parse),
                all(Option.IGNORE_EVENTS, channel, RowRules.Ignore::parse));
    }

    private FilterRules filters(String channel) {
        Map<Kind, List<String>> typed = new EnumMap<>(Kind.class);
        for (Setting setting : settings) {
            Kind kind = setting.option().filter();
            if (kind != null) {
                String prefix = setting.channel().isEmpty() ? "" : setting.channel() + ":";
                typed.computeIfAbsent(kind, unused -> new ArrayList<>()).add(setting.parse(text -> {
                    kind.validate(prefix + text);
                    return prefix + text;
                }));
            }
        }
        return FilterRules.forChannel(channel, typed);
    }

    @SafeVarargs
    private <E extends Enum<E>> Optional<E> choice(Option option, String channel, E... choices) {
        return last(option, channel, text -> Values.choice(text, choices));
    }

    <T> Optional<T> last(Option option, String channel, Function<String, T> parser) {
        List<T> values = all(option, channel, parser);
        return values.isEmpty() ? Optional.empty() : Optional.of(values.get(values.size() - 1));
    }

    <T> List<T> all(Option option, String channel, Function<String, T> parser) {
        List<T> values = new ArrayList<>();
        for (Setting setting : settings) {
            if (setting.isFor(option, channel)) {
                values.add(setting.parse(parser));
            }
        }
        return values;
    }

    private static Map.Entry<String, ServerAddress> source(String text, String section) {
        if (section.isEmpty() && text.matches("(?s)[^:@]*=.*")) {
            int equals = text.indexOf('=');
            return Map.entry(Values.channel(text.substring(0, equals)), Urls.parse(text.substring(equals + 1)));
        }
        return Map.entry(section.isEmpty() ? DEFAULT_CHANNEL : section, Urls.parse(text));
    }

    private static Set<TypeConversion> conversions(String text) {
        Set<TypeConversion> conversions = EnumSet.noneOf(TypeConversion.class);
        for (String item : Values.list(text)) {
            conversions.add(Values.choice(item, TypeConversion.values()));
        }
        return conversions;
    }

    static Path path(String text) {
        if (text.isEmpty()) {
            throw new IllegalArgumentException("the path is empty.");
        }
        return Path.of(text);
    }

    private static UsageException missing(Option option) {
        return new UsageException("Missing " + option + "=" + option.label() + ". " + option.description());
    }
}
