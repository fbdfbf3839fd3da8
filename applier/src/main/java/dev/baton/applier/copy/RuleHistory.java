package dev.baton.applier.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.filters.FilterRules;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The filters under which a channel has applied the log since its objects were last created, the oldest first. */
record RuleHistory(List<FilterRules> all) {
    private static final Set<FilterRules.Kind> INCLUDES =
            EnumSet.of(FilterRules.Kind.DO_DB, FilterRules.Kind.DO_TABLE, FilterRules.Kind.WILD_DO_TABLE);
    private static final Set<FilterRules.Kind> EXCLUDES =
            EnumSet.of(FilterRules.Kind.IGNORE_DB, FilterRules.Kind.IGNORE_TABLE, FilterRules.Kind.WILD_IGNORE_TABLE);

    /** A line for each set of rules, which starts with a dash so that one with no rules is a line too. */
    static RuleHistory parse(String text) {
        List<FilterRules> all = new ArrayList<>();
        for (String line : text.lines().toList()) {
            Map<FilterRules.Kind, List<String>> values = new EnumMap<>(FilterRules.Kind.class);
            Stream.of(line.split(" ", -1))
                    .skip(1)
                    .map(rule -> rule.split("=", 2))
                    .forEach(rule -> values.computeIfAbsent(
                                    FilterRules.Kind.valueOf(rule[0]), unused -> new ArrayList<>())
                            .add(URLDecoder.decode(rule[1], UTF_8)));
            all.add(new FilterRules(values));
        }
        return new RuleHistory(all);
    }

    String encode() {
        StringBuilder text = new StringBuilder();
        for (FilterRules rules : all) {
            text.append('-');
            rules.values()
                    .forEach((kind, values) -> values.forEach(value ->
                            text.append(' ').append(kind).append('=').append(URLEncoder.encode(value, UTF_8))));
            text.append('\n');
        }
        return text.toString();
    }

    RuleHistory plus(FilterRules rules) {
        return new RuleHistory(
                Stream.concat(all.stream(), Stream.of(rules)).distinct().toList());
    }

    /** Whether the rules surely let nothing through that any earlier ones kept out. */
    boolean covers(FilterRules rules) {
        return !all.isEmpty()
                && all.stream()
                        .allMatch(earlier -> Stream.of(FilterRules.Kind.values())
                                .allMatch(kind -> narrows(kind, earlier.of(kind), rules.of(kind))));
    }

    private static boolean narrows(FilterRules.Kind kind, List<String> earlier, List<String> now) {
        if (INCLUDES.contains(kind)) {
            return earlier.containsAll(now) && earlier.isEmpty() == now.isEmpty();
        }
        return EXCLUDES.contains(kind) ? now.containsAll(earlier) : now.equals(earlier);
    }
}
