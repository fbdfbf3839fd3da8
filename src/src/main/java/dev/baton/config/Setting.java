package dev.baton.config;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * One option's value, as typed.
 *
 * @param channel the only one that it is for, or empty
 * @param origin the file and section that hold it, or empty for the command line
 */
public record Setting(Option option, String value, String channel, String origin) {
    /** Outside a channel's section, a {@code CHANNEL:} prefix confines an option of the login. */
    public static Setting of(Option option, String value, String channel, String origin) {
        if (channel.isEmpty() && option.isLogin() && value.matches("(?s)[\\w-]+:.*")) {
            int colon = value.indexOf(':');
            return new Setting(
                    option,
                    value.substring(colon + 1),
                    value.substring(0, colon).toLowerCase(Locale.ROOT),
                    origin);
        }
        return new Setting(option, value, channel, origin);
    }

    /** In rising order of precedence. */
    public static List<Setting> sharedFirst(List<Setting> settings) {
        List<Setting> sorted = new ArrayList<>(settings);
        sorted.sort(Comparator.comparing(setting -> !setting.channel().isEmpty()));
        return sorted;
    }

    boolean isFor(Option wanted, String wantedChannel) {
        return option == wanted && (channel.isEmpty() || channel.equals(wantedChannel));
    }

    /** Reads the value with a parser that throws {@link IllegalArgumentException}. */
    public <T> T parse(Function<String, T> parser) {
        try {
            return parser.apply(value);
        } catch (IllegalArgumentException e) {
            String why = String.valueOf(e.getMessage());
            throw new UsageException(
                    (origin.isEmpty() ? "" : origin + ": ") + (why.startsWith("--") ? why : option + ": " + why));
        }
    }

    /** Leaves out the value, which can hold a password. */
    @Override
    public String toString() {
        return option.toString();
    }
}
