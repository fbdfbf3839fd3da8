package dev.baton.channel.setup;

import dev.baton.channel.control.DynamicOption;
import dev.baton.channel.control.DynamicOptionValues;
import dev.baton.channel.control.DynamicOptions;
import dev.baton.config.Option;
import dev.baton.config.Setting;
import dev.baton.config.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The options that {@code baton set} can change too. */
public final class DynamicOptionSettings {
    /** As the value of a set, it goes back to what the command line and the file say. */
    public static final String DEFAULT = "default";

    private DynamicOptionSettings() {}

    private static Option optionOf(DynamicOption dynamicOption) {
        return Option.valueOf(dynamicOption.name());
    }

    public static Option[] all() {
        return Stream.of(DynamicOption.values())
                .map(DynamicOptionSettings::optionOf)
                .toArray(Option[]::new);
    }

    public static DynamicOptions of(Settings settings, String channel) {
        Map<DynamicOption, String> values = new HashMap<>();
        for (DynamicOption dynamicOption : DynamicOption.values()) {
            settings.last(optionOf(dynamicOption), channel, dynamicOption::checked)
                    .ifPresent(value -> values.put(dynamicOption, value));
        }
        return new DynamicOptions(values);
    }

    /** What a set command names, with {@link #DEFAULT} where it takes a value back. A file has no say in that. */
    public static DynamicOptions typed(List<Setting> commandLine) {
        Map<DynamicOption, String> values = new HashMap<>();
        for (Setting setting : commandLine) {
            for (DynamicOption dynamicOption : DynamicOption.values()) {
                if (setting.option() == optionOf(dynamicOption)) {
                    String text = setting.value();
                    boolean lifts = text.equalsIgnoreCase(DEFAULT)
                            || (dynamicOption.isUntil() && DynamicOptionValues.isOff(text));
                    values.put(dynamicOption, lifts ? DEFAULT : setting.parse(dynamicOption::checked));
                }
            }
        }
        return new DynamicOptions(values);
    }
}
