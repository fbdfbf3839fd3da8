package dev.baton.channel.control;

import dev.baton.applier.engine.pace.RateLimits;
import dev.baton.applier.engine.pace.Until;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.config.Settings;
import dev.baton.config.Values;
import dev.baton.copy.source.CopyLimits;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Values for some dynamic options, as typed and checked. */
public record DynamicOptions(Map<DynamicOption, String> values) {
    public static final DynamicOptions NONE = new DynamicOptions(Map.of());

    public DynamicOptions {
        values = Collections.unmodifiableMap(new TreeMap<>(values));
    }

    public static DynamicOptions of(Settings settings, String channel) {
        return from(option -> settings.last(option.option(), channel, option::checked));
    }

    /** Reads what {@link #store} wrote. */
    public static DynamicOptions load(Properties file) {
        return from(option -> Optional.ofNullable(file.getProperty(option.toString())));
    }

    private static DynamicOptions from(Function<DynamicOption, Optional<String>> source) {
        Map<DynamicOption, String> values = new HashMap<>();
        for (DynamicOption option : DynamicOption.values()) {
            source.apply(option).ifPresent(value -> values.put(option, value));
        }
        return new DynamicOptions(values);
    }

    public void store(Properties file) {
        for (DynamicOption option : DynamicOption.values()) {
            file.remove(option.toString());
        }
        values.forEach((option, value) -> file.setProperty(option.toString(), value));
    }

    public String get(DynamicOption option) {
        return values.getOrDefault(option, option.unset());
    }

    /** These values, and the other's where these have none. */
    public DynamicOptions over(DynamicOptions other) {
        Map<DynamicOption, String> both = new HashMap<>(other.values);
        both.putAll(values);
        return new DynamicOptions(both);
    }

    public DynamicOptions without(Collection<DynamicOption> options) {
        Map<DynamicOption, String> rest = new HashMap<>(values);
        options.forEach(rest::remove);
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

    /** Those of them that say what to do about errors, for which the SQL stage connects anew. */
    public DynamicOptions onErrors() {
        return without(
                EnumSet.complementOf(EnumSet.of(DynamicOption.REPLICA_SKIP_ERRORS, DynamicOption.REPLICA_EXEC_MODE)));
    }

    /** The options, with what these say about errors in place of their own. */
    public ApplierOptions over(ApplierOptions options) {
        String mode = values.get(DynamicOption.REPLICA_EXEC_MODE);
        String skipped = values.get(DynamicOption.REPLICA_SKIP_ERRORS);
        return options.with(
                mode == null ? options.execMode() : DynamicOptionValues.execMode(mode),
                skipped == null ? options.skipErrors() : Values.errors(skipped));
    }

    public CopyLimits copyLimits() {
        return new CopyLimits(
                DynamicOptionValues.rate(get(DynamicOption.COPY_MAX_ROWS_PER_SECOND)),
                DynamicOptionValues.bytes(get(DynamicOption.COPY_MAX_BYTES_PER_SECOND)),
                DynamicOptionValues.threads(get(DynamicOption.COPY_MAX_THREADS_RUNNING)));
    }

    public List<Until> untils() {
        return Stream.of(
                        DynamicOptionValues.untilGtids(get(DynamicOption.UNTIL_GTIDS)),
                        DynamicOptionValues.untilTime(get(DynamicOption.UNTIL_TIME)))
                .flatMap(Optional::stream)
                .toList();
    }

    /** As options. */
    @Override
    public String toString() {
        StringJoiner line = new StringJoiner(" ");
        values.forEach((option, value) -> line.add(option + "=" + value));
        return line.toString();
    }
}
