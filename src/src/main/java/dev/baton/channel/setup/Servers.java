package dev.baton.channel.setup;

import dev.baton.applier.mysql.ServerAddress;
import dev.baton.config.Option;
import dev.baton.config.Setting;
import dev.baton.config.Settings;
import dev.baton.config.Urls;
import dev.baton.config.UsageException;
import dev.baton.config.Values;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Each channel's source and target, ready to log in to. A call has one of these, since it reads password files. */
public final class Servers {
    private final Settings settings;
    private final Logins logins;

    public Servers(Settings settings) {
        this.settings = settings;
        logins = new Logins(settings);
    }

    /** The source of each channel that {@code --channel} matches. The command line may replace one that the file gives. */
    public Map<String, ServerAddress> sources() {
        Channels.refuseUnmatched(channels(), settings);
        return sources(Channels.matching(channels(), settings));
    }

    /** Reads only these channels' password files, since the others' may be on another machine. */
    Map<String, ServerAddress> sources(Set<String> channels) {
        Map<String, ServerAddress> sources = urls();
        sources.keySet().retainAll(channels);
        sources.replaceAll((channel, url) -> logins.complete(Option.SOURCE, channel, url));
        return sources;
    }

    /** Those that have a source. */
    public Set<String> channels() {
        return urls().keySet();
    }

    private Map<String, ServerAddress> urls() {
        Map<String, ServerAddress> sources = new LinkedHashMap<>();
        Set<String> seen = new LinkedHashSet<>();
        for (Setting setting : settings.inOrder()) {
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
            throw Settings.missing(Option.SOURCE);
        }
        refuseStrayLogins(sources.keySet());
        return sources;
    }

    public Optional<ServerAddress> target(String channel) {
        return settings.last(Option.TARGET, channel, Urls::parse)
                .map(url -> logins.complete(Option.TARGET, channel, timed(url)));
    }

    public ServerAddress requireTarget(String channel) {
        return target(channel).orElseThrow(() -> Settings.missing(Option.TARGET));
    }

    /** With a misspelt channel, the real one would go without the checks that were asked for. */
    private void refuseStrayLogins(Set<String> channels) {
        for (Setting setting : settings.inOrder()) {
            if (setting.option().isLogin() && !setting.channel().isEmpty() && !channels.contains(setting.channel())) {
                throw new UsageException(setting + " is for channel '" + setting.channel()
                        + "', which has no --source. The channels are: " + String.join(", ", channels) + ".");
            }
        }
    }

    private ServerAddress timed(ServerAddress server) {
        return settings.last(Option.REPLICA_NET_TIMEOUT, Values::wholeSeconds)
                .map(server::withNetTimeout)
                .orElse(server);
    }

    private static Map.Entry<String, ServerAddress> source(String text, String section) {
        if (section.isEmpty() && text.matches("(?s)[^:@]*=.*")) {
            int equals = text.indexOf('=');
            return Map.entry(Values.channel(text.substring(0, equals)), Urls.parse(text.substring(equals + 1)));
        }
        return Map.entry(section.isEmpty() ? Channels.DEFAULT : section, Urls.parse(text));
    }
}
