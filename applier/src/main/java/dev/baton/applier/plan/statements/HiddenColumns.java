package dev.baton.applier.plan.statements;

import dev.baton.applier.plan.rules.ColumnRule;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.schema.source.SourceTable;
import dev.baton.applier.schema.sql.Element;
import dev.baton.filters.TableName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which columns of one table the rules leave out or mask. A generated column shares the fate of those it is made from. */
final class HiddenColumns {
    private final RowAndColumnRules rules;
    private final TableName table;

    /** Each column in lower case, with the names in its expression. */
    private final Map<String, List<String>> references;

    private final boolean listsAll;

    private HiddenColumns(
            RowAndColumnRules rules, TableName table, Map<String, List<String>> references, boolean listsAll) {
        this.rules = rules;
        this.table = table;
        this.references = references;
        this.listsAll = listsAll;
    }

    /** @param definition null if it is not known; any word may then be a column */
    static HiddenColumns of(RowAndColumnRules rules, TableName table, @Nullable SourceTable definition) {
        Map<String, List<String>> references = new HashMap<>();
        if (definition != null) {
            definition.columns().forEach(column -> references.put(column.lowerCaseName(), column.references()));
        }
        return new HiddenColumns(rules, table, references, definition != null);
    }

    /** As they are once a statement with these elements has run. */
    HiddenColumns after(List<Element> elements, boolean creates) {
        Map<String, List<String>> next = new HashMap<>(references);
        elements.stream()
                .filter(element -> element.renamesColumn() || element.drops())
                .forEach(element -> next.remove(element.columnName()));
        for (Element element : elements) {
            if (element.definesColumn()) {
                next.put(
                        element.newColumnName(),
                        element.text().namesIn(element.column().expression()));
            } else if (element.renamesColumn() && listsAll) {
                next.put(element.newColumnName(), references.getOrDefault(element.columnName(), List.of()));
            }
        }
        return new HiddenColumns(rules, table, next, creates || listsAll);
    }

    /** @param name in lower case, as for all methods */
    boolean isLeftOut(String name) {
        return follows(name, ColumnRule::isLeftOut, new HashSet<>());
    }

    /** Whether it is left out or masked. */
    boolean isHidden(String name) {
        return follows(name, ColumnRule::hides, new HashSet<>());
    }

    boolean leavesAnyOut() {
        return listsAll ? references.keySet().stream().anyMatch(this::isLeftOut) : rules.hasColumnRules(table);
    }

    private boolean follows(String name, Predicate<ColumnRule> test, Set<String> seen) {
        if ((listsAll && !references.containsKey(name)) || !seen.add(name)) {
            return false;
        }
        return test.test(rules.ruleFor(table, name))
                || references.getOrDefault(name, List.of()).stream().anyMatch(other -> follows(other, test, seen));
    }
}
