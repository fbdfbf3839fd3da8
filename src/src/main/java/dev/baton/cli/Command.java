package dev.baton.cli;

import dev.baton.cli.Option.Scope;
import java.util.Locale;

/** The commands, and the options that each takes. */
enum Command {
    RUN("Fetch from each source and apply to the target."),
    FETCH("Fetch from each source into the relay log, and apply nothing."),
    APPLY("Apply the relay log, or binlog files, to the target."),
    STATUS("Show each channel's state, positions and last errors."),
    DEMO("Replicate between two throwaway MySQL servers, and compare them.");

    private final String description;

    Command(String description) {
        this.description = description;
    }

    String description() {
        return description;
    }

    boolean takes(Option option) {
        boolean replicates = this == RUN || this == FETCH || this == APPLY;
        return switch (option) {
            case CONFIG, RELAY_DIR -> this != DEMO;
            case CHANNEL -> this == APPLY || this == STATUS;
            case JSON -> this == STATUS;
            case UNTIL_CAUGHT_UP -> replicates;
            default -> this == RUN || this == (option.scope() == Scope.FETCH ? FETCH : APPLY);
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
