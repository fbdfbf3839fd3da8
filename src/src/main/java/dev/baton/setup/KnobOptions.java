package dev.baton.setup;

import dev.baton.control.Knob;
import dev.baton.control.KnobValues;
import dev.baton.control.Knobs;
import dev.baton.options.Option;
import dev.baton.options.Setting;
import dev.baton.options.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The options that {@code baton set} can change too. */
public final class KnobOptions {
    /** As the value of a set, it hands the knob back to the options. */
    public static final String DEFAULT = "default";

    private KnobOptions() {}

    static Option optionOf(Knob knob) {
        return Option.valueOf(knob.name());
    }

    public static Option[] all() {
        List<Option> options = new ArrayList<>();
        for (Knob knob : Knob.values()) {
            options.add(optionOf(knob));
        }
        return options.toArray(new Option[0]);
    }

    public static Knobs of(Settings settings, String channel) {
        Map<Knob, String> values = new HashMap<>();
        for (Knob knob : Knob.values()) {
            settings.last(optionOf(knob), channel, knob::checked).ifPresent(value -> values.put(knob, value));
        }
        return new Knobs(values);
    }

    /** What a set command names, with {@link #DEFAULT} where it takes a value back. A file has no say in that. */
    public static Knobs typed(List<Setting> commandLine) {
        Map<Knob, String> values = new HashMap<>();
        for (Setting setting : commandLine) {
            for (Knob knob : Knob.values()) {
                if (setting.option() == optionOf(knob)) {
                    String text = setting.value();
                    boolean lifts = text.equalsIgnoreCase(DEFAULT) || (knob.isUntil() && KnobValues.isOff(text));
                    values.put(knob, lifts ? DEFAULT : setting.parse(knob::checked));
                }
            }
        }
        return new Knobs(values);
    }
}
