package dev.baton.channel.checks;

import dev.baton.channel.checks.Finding.Level;
import dev.baton.channel.checks.Finding.Topic;
import dev.baton.filters.Filter;
import dev.baton.filters.FilterRules;
import dev.baton.filters.FilterRules.Kind;
import dev.baton.filters.TableName;
import dev.baton.filters.Wildcard;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Finds {@code replicate-*} rules that match nothing. As in MySQL, that is no error, since the table may yet come. */
final class FilterChecks {
    private static final Set<Kind> INCLUDES = Set.of(Kind.DO_DB, Kind.DO_TABLE, Kind.WILD_DO_TABLE);
    private static final List<Kind> KINDS = List.of(
            Kind.DO_DB, Kind.IGNORE_DB, Kind.DO_TABLE, Kind.IGNORE_TABLE, Kind.WILD_DO_TABLE, Kind.WILD_IGNORE_TABLE);

    /** What an editor or a pasted page leaves in a rule, and nobody means as part of a name. */
    private static final Pattern STRAY = Pattern.compile("[\\p{Z}\\p{Cf}&&[^ ]]|^[ `‘’“”]|[ `‘’“”]$");

    private FilterChecks() {}

    /** @param tables the source's */
    static List<Finding> of(FilterRules rules, boolean ignoreCase, List<TableName> tables, boolean seesAll) {
        Filter filter = new Filter(rules, ignoreCase);
        List<TableName> rewritten = tables.stream().map(filter::rewrite).toList();
        List<String> databases =
                rewritten.stream().map(TableName::database).distinct().toList();
        List<String> names = rewritten.stream().map(TableName::toString).toList();
        List<Finding> findings = new ArrayList<>();
        for (Kind kind : KINDS) {
            boolean wild = kind == Kind.WILD_DO_TABLE || kind == Kind.WILD_IGNORE_TABLE;
            List<String> known = kind == Kind.DO_DB || kind == Kind.IGNORE_DB ? databases : names;
            for (String rule : rules.of(kind)) {
                Predicate<String> test = wild ? new Wildcard(rule, ignoreCase)::matches : filter.fold(rule)::equals;
                if (known.stream().anyMatch(test)) {
                    continue;
                }
                String suggestion = rule.endsWith(".%")
                        ? Spelling.suggestion(
                                rule,
                                databases.stream().map(name -> name + ".%").toList())
                        : Spelling.suggestion(rule, known);
                boolean includes = INCLUDES.contains(kind);
                boolean stray = STRAY.matcher(rule).find();
                if (stray || !suggestion.isEmpty() || (includes && (seesAll || !tables.isEmpty()))) {
                    findings.add(new Finding(
                            stray && !includes ? Level.FATAL : Level.WARNING,
                            Topic.TABLE,
                            "--" + kind.option() + "=" + Spelling.shown(rule)
                                    + " matches no table that the source's account sees." + suggestion,
                            "Check its spelling, case and spaces. It takes the names after any rewrite."));
                }
            }
        }
        return findings;
    }
}
