package dev.baton.cli;

import dev.baton.config.Option;
import dev.baton.config.Option.Scope;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;

/**
 * What may follow a command's name.
 *
 * @param options those that the command acts on, and that its help lists
 * @param tolerated those that it also accepts, so that the command line of a replica can be pasted
 * @param operands as the synopsis shows them, or empty if it takes none
 */
record Syntax(Set<Option> options, Set<Option> tolerated, String operands, String operandsDescription) {
    Syntax {
        options = Set.copyOf(options);
        tolerated = Set.copyOf(tolerated);
    }

    static Syntax of(Option... options) {
        return new Syntax(Set.of(options), Set.of(), "", "");
    }

    /** The options of one stage, and those of the process that runs it. */
    static Syntax ofStage(Scope stage) {
        return of(Option.CONFIG).and(Scope.PROCESS).and(stage);
    }

    static Syntax ofRun() {
        return ofStage(Scope.FETCH).and(Scope.APPLY).and(Option.IN_DOUBT);
    }

    /** For a command that finds channels in the relay folder. */
    static Syntax ofChannels() {
        return of(Option.CONFIG, Option.RELAY_DIR, Option.CHANNEL);
    }

    /** For a command that judges what a replica would store. */
    static Syntax ofRules() {
        Syntax rules = of(Option.CONFIG, Option.JSON, Option.SEMANTICS, Option.REPLICA_TYPE_CONVERSIONS)
                .and(Option.REPLICATE_ACCOUNTS, Option.KEEP_ROWS, Option.IGNORE_EVENTS)
                .and(Option.IGNORE_COLUMN, Option.KEEP_COLUMNS, Option.MASK_COLUMN, Option.MASK_KEY_FILE);
        Set<Option> all = new HashSet<>(rules.options);
        for (Option option : Option.values()) {
            if (option.filter() != null) {
                all.add(option);
            }
        }
        return rules.with(all);
    }

    Syntax and(Option... more) {
        Set<Option> all = new HashSet<>(options);
        Collections.addAll(all, more);
        return with(all);
    }

    Syntax and(Scope scope) {
        Set<Option> all = new HashSet<>(options);
        for (Option option : Option.values()) {
            if (option.scope() == scope) {
                all.add(option);
            }
        }
        return with(all);
    }

    /** Adds {@code --source} or {@code --target}, and how to log in there. */
    Syntax andServer(Option url) {
        Set<Option> all = new HashSet<>(options);
        for (Option option : Option.values()) {
            if (option == url || (option.isLogin() && option.scope() == url.scope())) {
                all.add(option);
            }
        }
        return with(all);
    }

    Syntax tolerating(Syntax other) {
        return new Syntax(options, other.options, operands, operandsDescription);
    }

    Syntax operands(String synopsis, String description) {
        return new Syntax(options, tolerated, synopsis, description);
    }

    private Syntax with(Set<Option> all) {
        return new Syntax(all, tolerated, operands, operandsDescription);
    }
}
