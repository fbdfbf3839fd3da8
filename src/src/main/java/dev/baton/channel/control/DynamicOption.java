package dev.baton.channel.control;

import dev.baton.config.Option;
import dev.baton.config.Values;
import java.util.function.Consumer;

/** An option that {@code baton set} can change. */
public enum DynamicOption {
    SOURCE_DELAY("0", DynamicOptionValues::delay),
    MAX_ROWS_PER_SECOND("0", DynamicOptionValues::rate),
    MAX_TRANSACTIONS_PER_SECOND("0", DynamicOptionValues::rate),
    LATENCY("0", DynamicOptionValues::latency),
    STALL("off", DynamicOptionValues::stall),
    BATCHING("ON", Values::flag),
    COPY_MAX_ROWS_PER_SECOND("0", DynamicOptionValues::rate),
    COPY_MAX_BYTES_PER_SECOND("0", DynamicOptionValues::bytes),
    COPY_MAX_THREADS_RUNNING("0", DynamicOptionValues::threads),
    REPLICA_SKIP_ERRORS("off", Values::errors),
    REPLICA_EXEC_MODE("STRICT", DynamicOptionValues::execMode),
    UNTIL_GTIDS("off", DynamicOptionValues::untilGtids),
    UNTIL_TIME("off", DynamicOptionValues::untilTime);

    private final String unset;

    @SuppressWarnings("ImmutableEnumChecker") // A static method.
    private final Consumer<String> parser;

    DynamicOption(String unset, Consumer<String> parser) {
        this.unset = unset;
        this.parser = parser;
    }

    /** @throws IllegalArgumentException saying what to write instead */
    public String checked(String value) {
        parser.accept(value);
        return value;
    }

    public Option option() {
        return Option.valueOf(name());
    }

    public boolean isUntil() {
        return this == UNTIL_GTIDS || this == UNTIL_TIME;
    }

    String unset() {
        return unset;
    }

    @Override
    public String toString() {
        return option().toString();
    }
}
