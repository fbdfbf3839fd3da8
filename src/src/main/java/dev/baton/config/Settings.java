package dev.baton.config;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The options of one call. The command line beats a channel's section, which beats {@code [baton]}. Repeatable options
 * add up. Each parser throws {@link IllegalArgumentException}, which becomes a complaint that names the option.
 */
public final class Settings {
    /** Finds only the settings that are for all channels. */
    public static final String ANY_CHANNEL = "";

    private static final Duration DEFAULT_WAIT = Duration.ofSeconds(30);

    private final List<Setting> commandLine;
    private final Map<String, String> environment;
    private final List<Setting> settings = new ArrayList<>();

    public Settings(List<Setting> commandLine, Map<String, String> environment) {
        this.commandLine = commandLine;
        this.environment = environment;
        for (Setting setting : commandLine) {
            if (setting.option() == Option.CONFIG) {
                settings.addAll(ConfigFile.read(setting.parse(Values::path)));
            }
        }
        settings.addAll(Setting.sharedFirst(commandLine));
    }

    /** All of them, in rising order of precedence. */
    public List<Setting> inOrder() {
        return Collections.unmodifiableList(settings);
    }

    public List<Setting> commandLine() {
        return commandLine;
    }

    public Map<String, String> environment() {
        return environment;
    }

    public boolean isOn(Option option) {
        return last(option, Values::flag).orElse(false);
    }

    /** The value of {@code --wait}. */
    public Duration waitLimit() {
        return last(Option.WAIT, Values::wholeSeconds).orElse(DEFAULT_WAIT);
    }

    public boolean isOnCommandLine(Option option) {
        return commandLine.stream().anyMatch(setting -> setting.option() == option);
    }

    /** The setting that counts for the channel. */
    public @Nullable Setting lastSetting(Option option, String channel) {
        Setting last = null;
        for (Setting setting : settings) {
            last = setting.isFor(option, channel) ? setting : last;
        }
        return last;
    }

    @SafeVarargs
    public final <E extends Enum<E>> Optional<E> choice(Option option, String channel, E... choices) {
        return last(option, channel, text -> Values.choice(text, choices));
    }

    public <T> Optional<T> last(Option option, Function<String, T> parser) {
        return last(option, ANY_CHANNEL, parser);
    }

    public <T> Optional<T> last(Option option, String channel, Function<String, T> parser) {
        List<T> values = all(option, channel, parser);
        return values.isEmpty() ? Optional.empty() : Optional.of(values.get(values.size() - 1));
    }

    public <T> List<T> all(Option option, Function<String, T> parser) {
        return all(option, ANY_CHANNEL, parser);
    }

    public <T> List<T> all(Option option, String channel, Function<String, T> parser) {
        List<T> values = new ArrayList<>();
        for (Setting setting : settings) {
            if (setting.isFor(option, channel)) {
                values.add(setting.parse(parser));
            }
        }
        return values;
    }

    public static UsageException missing(Option option) {
        return new UsageException("Missing " + option + "=" + option.label() + ". " + option.description());
    }
}
