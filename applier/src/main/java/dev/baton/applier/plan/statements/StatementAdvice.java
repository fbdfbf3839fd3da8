package dev.baton.applier.plan.statements;

import dev.baton.applier.error.StopException;
import dev.baton.applier.schema.sql.SqlText;
import dev.baton.filters.Filter;
import dev.baton.filters.TableName;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What to tell the user about a statement that cannot be replayed. */
final class StatementAdvice {
    static final String BY_HAND = SqlText.BY_HAND;

    private StatementAdvice() {}

    /** For a statement that ties replicated tables to others. All names are the target's. */
    static StopException mixed(List<TableName> tables, Predicate<TableName> replicated, Filter rules) {
        // A table whose name starts with "_" is mostly a temporary copy, which should follow the other.
        TableName main = tables.stream()
                .filter(table -> !table.table().startsWith("_"))
                .findFirst()
                .orElse(tables.get(0));
        boolean keep = replicated.test(main);
        List<TableName> others = tables.stream()
                .filter(t -> replicated.test(t) != keep)
                .distinct()
                .toList();
        String names = others.stream().map(TableName::toString).collect(Collectors.joining(", "));
        String why = "One statement changes " + main + ", which is " + (keep ? "replicated" : "filtered out") + ", and "
                + names + ", which " + (others.size() == 1 ? "is" : "are") + " not. It cannot be applied in part.";
        if (tables.stream().anyMatch(t -> rules.decide(t).applies() != replicated.test(t))) {
            return new StopException(why, BY_HAND);
        }
        String advice = others.stream().map(rules::adviceToReverse).distinct().collect(Collectors.joining(" and "));
        return new StopException(
                why,
                keep
                        ? BY_HAND + " To replicate such statements from now on, " + advice + "."
                        : "To leave such statements out, " + advice + ". What is left of those tables on the target "
                                + "can then be dropped.");
    }
}
