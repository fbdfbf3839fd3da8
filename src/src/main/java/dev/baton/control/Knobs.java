package dev.baton.control;

import dev.baton.applier.pace.Pace;
import dev.baton.applier.pace.Until;
import dev.baton.options.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Values for some knobs, as typed and checked. */
public record Knobs(Map<Knob, String> values) {
    public static final Knobs NONE = new Knobs(Map.of());

    public Knobs {
        values = Collections.unmodifiableMap(new TreeMap<>(values));
    }

    /** Reads what {@link #store} wrote. */
    public static Knobs load(Properties file) {
        Map<Knob, String> values = new HashMap<>();
        for (Knob knob : Knob.values()) {
            String value = file.getProperty(knob.toString());
            if (value != null) {
                values.put(knob, value);
            }
        }
        return new Knobs(values);
    }

    public void store(Properties file) {
        for (Knob knob : Knob.values()) {
            file.remove(knob.toString());
        }
        values.forEach((knob, value) -> file.setProperty(knob.toString(), value));
    }

    public String get(Knob knob) {
        return values.getOrDefault(knob, knob.unset());
    }

    /** These values, and the other's where these have none. */
    public Knobs over(Knobs other) {
        Map<Knob, String> both = new HashMap<>(other.values);
        both.putAll(values);
        return new Knobs(both);
    }

    public Knobs without(Collection<Knob> knobs) {
        Map<Knob, String> rest = new HashMap<>(values);
        knobs.forEach(rest::remove);
        return new Knobs(rest);
    }

    public Pace pace() {
        return values.isEmpty()
                ? Pace.FULL
                : new Pace(
                        KnobValues.delay(get(Knob.SOURCE_DELAY)),
                        KnobValues.rate(get(Knob.MAX_ROWS_PER_SECOND)),
                        KnobValues.rate(get(Knob.MAX_TRANSACTIONS_PER_SECOND)),
                        KnobValues.latency(get(Knob.LATENCY)),
                        KnobValues.stall(get(Knob.STALL)),
                        Values.flag(get(Knob.BATCHING)));
    }

    public List<Until> untils() {
        List<Until> untils = new ArrayList<>();
        KnobValues.untilGtids(get(Knob.UNTIL_GTIDS)).ifPresent(untils::add);
        KnobValues.untilTime(get(Knob.UNTIL_TIME)).ifPresent(untils::add);
        return untils;
    }

    /** As options. */
    @Override
    public String toString() {
        StringJoiner line = new StringJoiner(" ");
        values.forEach((knob, value) -> line.add(knob + "=" + value));
        return line.toString();
    }
}
