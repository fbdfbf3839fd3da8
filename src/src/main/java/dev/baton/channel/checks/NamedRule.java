package dev.baton.channel.checks;

import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rules.ColumnPatterns;
import dev.baton.applier.plan.rules.ColumnRule;
import dev.baton.applier.plan.rules.ColumnRules;
import dev.baton.filters.TableName;
import dev.baton.filters.Wildcard;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * A name in a column or row rule, which has to match something.
 *
 * @param column a pattern for {@code --ignore-column} and {@code --mask-column}; otherwise a name, or empty
 */
record NamedRule(String option, String tables, String column) {
    private static final String IGNORE_COLUMN = "--ignore-column";

    static List<NamedRule> of(ApplierOptions options) {
        List<NamedRule> rules = new ArrayList<>();
        options.columnRules().ignored().forEach(pattern -> rules.add(ofPattern(IGNORE_COLUMN, pattern)));
        options.columnRules().masks().forEach(mask -> rules.add(ofPattern(ColumnRule.Masked.OPTION, mask.columns())));
        for (ColumnRules.Keep keep : options.columnRules().keeps()) {
            keep.columns().forEach(column -> rules.add(new NamedRule("--keep-columns", keep.tables(), column)));
        }
        options.rowRules()
                .keeps()
                .forEach(rule -> rule.condition()
                        .columns()
                        .forEach(column -> rules.add(new NamedRule("--keep-rows", rule.tables(), column))));
        options.rowRules().ignores().forEach(rule -> rules.add(new NamedRule("--ignore-events", rule.tables(), "")));
        return rules.stream().distinct().toList();
    }

    private static NamedRule ofPattern(String option, String pattern) {
        int dot = pattern.lastIndexOf('.');
        return new NamedRule(option, pattern.substring(0, Math.max(0, dot)), pattern.substring(dot + 1));
    }

    boolean hasColumnPattern() {
        return option.equals(IGNORE_COLUMN) || option.equals(ColumnRule.Masked.OPTION);
    }

    Predicate<TableName> tableTest(boolean ignoreCase) {
        if (hasColumnPattern()) {
            return pattern(ignoreCase)::coversAnyOf;
        }
        Wildcard pattern = new Wildcard(tables, ignoreCase);
        return table -> pattern.matches(table.toString());
    }

    /** For a table that it matches. A column pattern that ends with % may be for columns that are still to come. */
    boolean findsItsColumn(TableName table, List<String> columns) {
        if (hasColumnPattern()) {
            ColumnPatterns pattern = pattern(true);
            return column.endsWith("%") || columns.stream().anyMatch(name -> pattern.covers(table, name));
        }
        return column.isEmpty() || columns.stream().anyMatch(column::equalsIgnoreCase);
    }

    private ColumnPatterns pattern(boolean ignoreCase) {
        return new ColumnPatterns(List.of(tables + "." + column), ignoreCase);
    }

    /** The table that it names, if it is read without wildcards. */
    TableName literal() {
        String[] parts = tables.replaceAll("(?s)\\\\(.)", "$1").split("\\.", 2);
        return new TableName(parts[0], parts.length > 1 ? parts[1] : "");
    }

    /** As it is stored, so it must not change. */
    String key() {
        return option + "\0" + tables + "\0" + column;
    }

    String shown() {
        String name = hasColumnPattern() ? tables + "." + column : tables;
        return option + "=" + Spelling.shownIfOdd(name);
    }
}
