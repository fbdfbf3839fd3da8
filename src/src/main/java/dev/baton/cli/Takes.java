package dev.baton.cli;

import dev.baton.options.Option;
import dev.baton.options.Option.Scope;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;

/**
 * What may follow a command's name.
 *
 * @param operands as the synopsis shows them, or empty if it takes none
 */
record Takes(Set<Option> options, String operands, String operandsDescription) {
    Takes {
        options = Set.copyOf(options);
    }

    static Takes of(Option... options) {
        return new Takes(Set.of(), "", "").and(options);
    }

    /** The options of one stage, and those of the process that runs it. */
    static Takes ofStage(Scope stage) {
        return of(Option.CONFIG).and(Scope.PROCESS).and(stage);
    }

    /** For a command that finds channels in the relay folder. */
    static Takes ofChannels() {
        return of(Option.CONFIG, Option.RELAY_DIR, Option.CHANNEL);
    }

    static Takes ofRun() {
        return ofStage(Scope.FETCH).and(Scope.APPLY).and(Option.IN_DOUBT);
    }

    Takes and(Option... more) {
        Set<Option> all = new HashSet<>(options);
        Collections.addAll(all, more);
        return new Takes(all, operands, operandsDescription);
    }

    Takes and(Scope scope) {
        Set<Option> all = new HashSet<>(options);
        for (Option option : Option.values()) {
            if (option.scope() == scope) {
                all.add(option);
            }
        }
        return new Takes(all, operands, operandsDescription);
    }

    /** The target, and how to log in to it. */
    Takes andTarget() {
        return andServer(Option.TARGET);
    }

    Takes andSource() {
        return andServer(Option.SOURCE);
    }

    private Takes andServer(Option url) {
        Takes all = and(url);
        for (Option option : Option.values()) {
            all = option.isLogin() && option.scope() == url.scope() ? all.and(option) : all;
        }
        return all;
    }

    Takes operands(String synopsis, String description) {
        return new Takes(options, synopsis, description);
    }
}
