package dev.baton.connect;

import dev.baton.applier.error.StopException;
import dev.baton.applier.support.Clock;
import dev.baton.channel.ChannelPlan;
import dev.baton.channel.setup.ChannelPlans;
import dev.baton.channel.setup.Servers;
import dev.baton.config.Option;
import dev.baton.config.OptionName;
import dev.baton.config.Setting;
import dev.baton.config.Settings;
import dev.baton.config.Suggestions;
import dev.baton.config.Urls;
import dev.baton.config.UsageException;
import dev.baton.config.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a connector's keys as baton's options: {@code [channel.NAME.]OPTION[.NUMBER]}. */
final class ConnectorOptions {
    /** The keys that hold a password as it is, which in a URL would have to be encoded. */
    static final List<String> PASSWORDS = List.of("source-password", "target-password");

    /** The first words of the keys that Connect and its distributions own. Any other unknown key is a mistake. */
    private static final Set<String> CONNECTS_OWN = Set.of(
            "name",
            "connector",
            "tasks",
            "task",
            "key",
            "value",
            "header",
            "transforms",
            "predicates",
            "errors",
            "topic",
            "exactly",
            "transaction",
            "offsets",
            "producer",
            "consumer",
            "admin",
            "confluent",
            "principal");

    private static final Set<Option> WORKERS_OWN =
            Set.of(Option.HTTP, Option.MAX_LAG, Option.LOG_FORMAT, Option.UNTIL_CAUGHT_UP);
    private static final Pattern KEY =
            Pattern.compile("(?s)(?:channel\\.(?<channel>[^.]*)\\.)?(?<option>.*?)(?:\\.(?<number>\\d{1,9}))?");

    private final Map<String, String> keys = new HashMap<>();
    private final List<Setting> settings = new ArrayList<>();
    private final Map<String, String> passwords = new HashMap<>();
    private final Map<String, String> channelOfKey = new LinkedHashMap<>();
    private final Map<String, String> errors = new LinkedHashMap<>();

    ConnectorOptions(Map<String, String> config) {
        // Connect itself refuses a null.
        config.forEach((key, value) -> keys.compute(key, (same, none) -> value));
        // So a task that has outlived a rebalance never takes a channel back from its successor.
        settings.add(new Setting(Option.STANDBY, "ON", "", ""));
        keys.keySet().stream()
                .filter(key -> !CONNECTS_OWN.contains(key.split("\\.", 2)[0]) && !key.startsWith("config."))
                .map(ConnectorOptions::parts)
                .sorted(Comparator.comparingInt(ConnectorOptions::number).thenComparing(key -> key.group()))
                .forEach(key -> {
                    try {
                        add(key);
                    } catch (IllegalArgumentException e) {
                        errors.put(key.group(), key.group() + ": " + e.getMessage());
                    }
                });
    }

    static boolean takes(Option option) {
        return option.scope() != Option.Scope.COMMAND && !WORKERS_OWN.contains(option);
    }

    private static Matcher parts(String key) {
        Matcher parts = KEY.matcher(key);
        if (!parts.matches()) {
            throw new AssertionError("the pattern matches any text");
        }
        return parts;
    }

    private static int number(Matcher key) {
        return key.group("number") == null ? -1 : Integer.parseInt(key.group("number"));
    }

    private void add(Matcher key) {
        String channel = key.group("channel") == null ? "" : Values.channel(key.group("channel"));
        String value = Objects.requireNonNull(keys.get(key.group()));
        OptionName name = OptionName.of(key.group("option"));
        Option option = name.option();
        channelOfKey.put(key.group(), channel);
        if (PASSWORDS.contains(name.typed())) {
            addPassword(name.typed() + (channel.isEmpty() ? "" : "_" + channel), value);
        } else if (option == null) {
            if (!name.loose()) {
                String dashed = name.typed().replace('.', '-');
                Optional<String> meant = Suggestions.misspelt(dashed, PASSWORDS)
                        .or(() -> OptionName.of(dashed).nearest(ConnectorOptions::takes));
                throw new IllegalArgumentException("this is no option of baton's."
                        + Suggestions.didYouMean("", meant)
                        + " Write OPTION, channel.NAME.OPTION for one channel, and OPTION.1, OPTION.2 to repeat one.");
            }
        } else if (!takes(option)) {
            throw new IllegalArgumentException(option + " is for the command line, and not for a connector.");
        } else if (option.scope() == Option.Scope.PROCESS && !channel.isEmpty()) {
            throw new IllegalArgumentException(option + " is for all channels. Write it as " + name.typed() + ".");
        } else {
            settings.add(Setting.of(option, option.isFlag() ? name.switchValue(value) : value, channel, key.group()));
        }
    }

    /** They take the place of the environment's, which is the worker's and not this connector's. */
    private void addPassword(String name, String value) {
        String earlier = passwords.put("BATON_" + name.toUpperCase(Locale.ROOT).replace('-', '_'), value);
        if (earlier != null) {
            throw new IllegalArgumentException("another key sets the same password. Here, - and _ count as the same.");
        }
    }

    /** What is wrong, by key. It asks no server. */
    Map<String, String> errors(Clock clock) {
        if (errors.isEmpty()) {
            try {
                plans(clock);
            } catch (UsageException | StopException e) {
                String message = withoutPasswords(String.valueOf(e.getMessage()));
                return Map.of(keyOf(message), message);
            }
        }
        return Collections.unmodifiableMap(errors);
    }

    /** A message starts with the key of the value at fault, or else names an option. */
    private String keyOf(String message) {
        String origin = message.split(": ", 2)[0];
        if (keys.containsKey(origin)) {
            return origin;
        }
        Matcher named = Pattern.compile("--([\\w-]+)").matcher(message);
        Option option = named.find() ? Option.named(named.group(1)) : null;
        return option != null && takes(option) ? keyOf(option) : "connector.class";
    }

    static String keyOf(Option option) {
        return option.toString().substring("--".length());
    }

    Settings settings() {
        if (!errors.isEmpty()) {
            throw new UsageException(String.join("\n", errors.values()));
        }
        return new Settings(settings, passwords);
    }

    /** Of all the connector's channels, by name. */
    List<ChannelPlan> plans(Clock clock) {
        Set<String> channels = new Servers(settings()).channels();
        channelOfKey.forEach((key, channel) -> {
            if (!channel.isEmpty() && !channels.contains(channel)) {
                throw new UsageException(
                        key + ": channel '" + channel + "' has no source. Add channel." + channel + ".source.");
            }
        });
        List<ChannelPlan> plans = new ArrayList<>(new ChannelPlans(settings(), clock).withoutAskingServers(true));
        plans.sort(Comparator.comparing(ChannelPlan::name));
        return plans;
    }

    /** A value under the wrong key comes back in the complaint about it. */
    String withoutPasswords(String message) {
        return Urls.maskWithin(message, keys.values());
    }
}
