package dev.baton.channel.setup;

import dev.baton.config.Option;
import dev.baton.config.Setting;
import dev.baton.config.Settings;
import dev.baton.config.UsageException;
import dev.baton.config.Values;
import dev.baton.filters.Wildcard;
import dev.baton.io.relay.RelayLog;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Finds the channels that a call is about. */
public final class Channels {
    public static final String DEFAULT = "default";

    private Channels() {}

    public static Path relayDir(Settings settings) {
        Path relayDir =
                settings.last(Option.RELAY_DIR, Values::path).orElseThrow(() -> Settings.missing(Option.RELAY_DIR));
        RelayLog.refuseNewer(relayDir);
        return relayDir;
    }

    /** Those that {@code --channel} names. */
    public static Set<String> chosen(Settings settings) {
        return new LinkedHashSet<>(settings.all(Option.CHANNEL, Values::channel));
    }

    /** The channels that match a {@code --channel} of run, or all of them if it has none. */
    static Set<String> matching(Set<String> channels, Settings settings) {
        List<Wildcard> patterns = settings.all(Option.CHANNEL, Channels::pattern);
        Set<String> matching = new LinkedHashSet<>(channels);
        matching.removeIf(name -> !patterns.isEmpty() && patterns.stream().noneMatch(one -> one.matches(name)));
        return matching;
    }

    static void refuseUnmatched(Set<String> channels, Settings settings) {
        for (String text : settings.all(Option.CHANNEL, text -> text)) {
            if (channels.stream().noneMatch(pattern(text)::matches)) {
                throw new UsageException("--channel: '" + text + "' matches no channel. The channels are: "
                        + String.join(", ", channels) + ".");
            }
        }
    }

    /** As in a shell, since the _ of LIKE is common in names. */
    private static Wildcard pattern(String text) {
        return new Wildcard(Wildcard.literal(text).replace('*', '%').replace('?', '_'), true);
    }

    /** For a call that is about one channel, and has no relay folder to find it in. */
    public static String chosenOrDefault(Settings settings) {
        Set<String> chosen = chosen(settings);
        if (chosen.size() > 1) {
            throw new UsageException("This is about one channel. Give --channel once.");
        }
        return chosen.stream().findFirst().orElse(DEFAULT);
    }

    /** The chosen ones of a relay folder's channels, or else all of them. */
    public static List<String> among(List<String> known, Path relayDir, Settings settings) {
        Set<String> chosen = chosen(settings);
        if (known.isEmpty() || !known.containsAll(chosen)) {
            throw notFound(relayDir, known);
        }
        return chosen.isEmpty() ? known : List.copyOf(chosen);
    }

    /** Those that a section or a filter's prefix is for. */
    public static Set<String> mentioned(Settings settings) {
        Set<String> channels = new LinkedHashSet<>();
        for (Setting setting : settings.inOrder()) {
            channels.add(channelOf(setting));
        }
        channels.remove(Settings.ANY_CHANNEL);
        channels.addAll(StageOptions.rowRules(settings, Settings.ANY_CHANNEL).mentionedChannels());
        return channels;
    }

    /** The channel of its section or of a filter's prefix, or else {@link Settings#ANY_CHANNEL}. */
    public static String channelOf(Setting setting) {
        int colon = setting.option().filter() == null ? -1 : setting.value().indexOf(':');
        if (!setting.channel().isEmpty() || colon < 0) {
            return setting.channel();
        }
        return colon == 0 ? DEFAULT : setting.value().substring(0, colon).toLowerCase(Locale.ROOT);
    }

    /** MySQL drops the rules of a channel that does not exist, so a misspelt name replicates what was to stay out. */
    public static void refuseStrayOptions(Settings settings, Set<String> channels) {
        for (String mentioned : mentioned(settings)) {
            if (!channels.contains(mentioned)) {
                throw new UsageException("A filter or section is for channel '" + mentioned
                        + "', which has no --source. The channels are: " + String.join(", ", channels) + ".");
            }
        }
    }

    public static UsageException notFound(Path relayDir, List<String> known) {
        return new UsageException(
                known.isEmpty()
                        ? "There is no relay log in " + relayDir + ". Start one with baton run or baton fetch."
                        : "There is no such channel in " + relayDir + ". It has: " + String.join(", ", known) + ".");
    }
}
