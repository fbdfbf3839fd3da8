package dev.baton.copy.target;

import dev.baton.applier.plan.options.ApplierOptions;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rules under which a channel has applied the log since its objects were last created, the oldest first. */
record RuleHistory(List<CopyRules> all) {
    /** Before the first copy. */
    static final RuleHistory NONE = new RuleHistory(List.of());

    static RuleHistory of(ApplierOptions options) {
        return NONE.plus(CopyRules.of(options));
    }

    static RuleHistory parse(String text) {
        return new RuleHistory(text.lines().map(CopyRules::parse).toList());
    }

    String encode() {
        return all.stream().map(rules -> rules.encode() + "\n").collect(Collectors.joining());
    }

    RuleHistory plus(CopyRules rules) {
        return new RuleHistory(
                Stream.concat(all.stream(), Stream.of(rules)).distinct().toList());
    }

    /** Whether the target surely has all that the rules want. */
    boolean covers(CopyRules rules) {
        return !all.isEmpty() && all.stream().allMatch(rules::followOn);
    }
}
