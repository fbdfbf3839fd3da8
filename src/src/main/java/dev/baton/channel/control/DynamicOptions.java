package dev.baton.channel.control;

import dev.baton.applier.engine.pace.RateLimits;
import dev.baton.applier.engine.pace.Until;
import dev.baton.config.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Values for some dynamic options, as typed and checked. */
public record DynamicOptions(Map<DynamicOption, String> values) {
    public static final DynamicOptions NONE = new DynamicOptions(Map.of());

    public DynamicOptions {
        values = Collections.unmodifiableMap(new TreeMap<>(values));
    }

    /** Reads what {@link #store} wrote. */
    public static DynamicOptions load(Properties file) {
        Map<DynamicOption, String> values = new HashMap<>();
        for (DynamicOption dynamicOption : DynamicOption.values()) {
            String value = file.getProperty(dynamicOption.toString());
            if (value != null) {
                values.put(dynamicOption, value);
            }
        }
        return new DynamicOptions(values);
    }

    public void store(Properties file) {
        for (DynamicOption dynamicOption : DynamicOption.values()) {
            file.remove(dynamicOption.toString());
        }
        values.forEach((dynamicOption, value) -> file.setProperty(dynamicOption.toString(), value));
    }

    public String get(DynamicOption dynamicOption) {
        return values.getOrDefault(dynamicOption, dynamicOption.unset());
    }

    /** These values, and the other's where these have none. */
    public DynamicOptions over(DynamicOptions other) {
        Map<DynamicOption, String> both = new HashMap<>(other.values);
        both.putAll(values);
        return new DynamicOptions(both);
    }

    public DynamicOptions without(Collection<DynamicOption> dynamicOptions) {
        Map<DynamicOption, String> rest = new HashMap<>(values);
        dynamicOptions.forEach(rest::remove);
        return new DynamicOptions(rest);
    }

    public RateLimits pace() {
        return values.isEmpty()
                ? RateLimits.FULL
                : new RateLimits(
                        DynamicOptionValues.delay(get(DynamicOption.SOURCE_DELAY)),
                        DynamicOptionValues.rate(get(DynamicOption.MAX_ROWS_PER_SECOND)),
                        DynamicOptionValues.rate(get(DynamicOption.MAX_TRANSACTIONS_PER_SECOND)),
                        DynamicOptionValues.latency(get(DynamicOption.LATENCY)),
                        DynamicOptionValues.stall(get(DynamicOption.STALL)),
                        Values.flag(get(DynamicOption.BATCHING)));
    }

    public List<Until> untils() {
        List<Until> untils = new ArrayList<>();
        DynamicOptionValues.untilGtids(get(DynamicOption.UNTIL_GTIDS)).ifPresent(untils::add);
        DynamicOptionValues.untilTime(get(DynamicOption.UNTIL_TIME)).ifPresent(untils::add);
        return untils;
    }

    /** As options. */
    @Override
    public String toString() {
        StringJoiner line = new StringJoiner(" ");
        values.forEach((dynamicOption, value) -> line.add(dynamicOption + "=" + value));
        return line.toString();
    }
}
