package dev.baton.control;

import dev.baton.options.Values;
import java.util.Locale;
import java.util.function.Consumer;

/** An option that {@code baton set} can change. */
public enum Knob {
    SOURCE_DELAY("0", KnobValues::delay),
    MAX_ROWS_PER_SECOND("0", KnobValues::rate),
    MAX_TRANSACTIONS_PER_SECOND("0", KnobValues::rate),
    LATENCY("0", KnobValues::latency),
    STALL("off", KnobValues::stall),
    BATCHING("ON", Values::flag),
    UNTIL_GTIDS("off", KnobValues::untilGtids),
    UNTIL_TIME("off", KnobValues::untilTime);

    private final String unset;

    @SuppressWarnings("ImmutableEnumChecker") // A static method.
    private final Consumer<String> parser;

    Knob(String unset, Consumer<String> parser) {
        this.unset = unset;
        this.parser = parser;
    }

    /** @throws IllegalArgumentException saying what to write instead */
    public String checked(String value) {
        parser.accept(value);
        return value;
    }

    public boolean isUntil() {
        return this == UNTIL_GTIDS || this == UNTIL_TIME;
    }

    String unset() {
        return unset;
    }

    /** The option's name. */
    @Override
    public String toString() {
        return "--" + name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
