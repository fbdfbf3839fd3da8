package dev.baton.cli;

import dev.baton.config.Option;
import dev.baton.config.Option.Scope;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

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
        return of(Option.CONFIG, Option.JSON, Option.SEMANTICS, Option.REPLICA_TYPE_CONVERSIONS)
                .and(Option.REPLICATE_ACCOUNTS, Option.KEEP_ROWS, Option.IGNORE_EVENTS)
                .and(Option.IGNORE_COLUMN, Option.KEEP_COLUMNS, Option.MASK_COLUMN, Option.MASK_KEY_FILE)
                .and(Option.PAIR_COLUMN)
                .andAll(option -> option.filter() != null);
    }

    Syntax and(Option... more) {
        return andAll(List.of(more)::contains);
    }

    Syntax and(Scope scope) {
        return andAll(option -> option.scope() == scope);
    }

    /** Adds {@code --source} or {@code --target}, and how to log in there. */
    Syntax andServer(Option url) {
        return andAll(option -> option == url || (option.isLogin() && option.scope() == url.scope()));
    }

    Syntax without(Option... fewer) {
        Set<Option> rest = new HashSet<>(options);
        rest.removeAll(Set.of(fewer));
        return new Syntax(rest, tolerated, operands, operandsDescription);
    }

    Syntax tolerating(Syntax other) {
        return new Syntax(options, other.options, operands, operandsDescription);
    }

    Syntax operands(String synopsis, String description) {
        return new Syntax(options, tolerated, synopsis, description);
    }

    private Syntax andAll(Predicate<Option> more) {
        Set<Option> all = new HashSet<>(options);
        Stream.of(Option.values()).filter(more).forEach(all::add);
        return new Syntax(all, tolerated, operands, operandsDescription);
    }
}
