package dev.baton.check;

import dev.baton.applier.connection.Queries;
import dev.baton.applier.options.ApplierOptions;
import dev.baton.applier.select.ColumnPatterns;
import dev.baton.check.Finding.Level;
import dev.baton.check.Finding.Topic;
import dev.baton.filters.TableName;
import dev.baton.filters.Wildcard;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Finds rules on columns and rows that match nothing. A misspelt one would let through what was to stay behind. */
final class RuleChecks {
    private static final String COLUMNS =
            "SELECT COLUMN_NAME FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";

    private final List<TableName> tables;
    private final List<Finding> findings = new ArrayList<>();
    private final Map<String, List<TableName>> withoutColumn = new LinkedHashMap<>();

    /** Case is left aside here, so that only a rule which surely matches nothing is reported. */
    RuleChecks(ApplierOptions options, List<TableName> tables, Connection source) throws SQLException {
        this.tables = tables;
        for (String rule : options.ignoredColumns()) {
            ColumnPatterns pattern = new ColumnPatterns(List.of(rule), true);
            List<TableName> matched = matching(rule, "--ignore-column", pattern::coversAnyOf);
            if (!matched.isEmpty() && !coversAColumn(pattern, matched, source)) {
                withoutColumn.put(rule, matched);
            }
        }
        options.rowRules().keeps().forEach(rule -> requireTable(rule.tables(), "--keep-rows"));
        options.rowRules().ignores().forEach(rule -> requireTable(rule.tables(), "--ignore-events"));
    }

    private static boolean coversAColumn(ColumnPatterns pattern, List<TableName> matched, Connection source)
            throws SQLException {
        for (TableName table : matched) {
            if (Queries.strings(source, COLUMNS, table.database(), table.table()).stream()
                    .anyMatch(column -> pattern.covers(table, column))) {
                return true;
            }
        }
        return false;
    }

    private void requireTable(String rule, String option) {
        Wildcard pattern = new Wildcard(rule, true);
        matching(rule, option, table -> pattern.matches(table.toString()));
    }

    private List<TableName> matching(String rule, String option, Predicate<TableName> test) {
        List<TableName> matched = tables.stream().filter(test).toList();
        if (matched.isEmpty()) {
            findings.add(new Finding(
                    Level.WARNING,
                    Topic.TABLE,
                    option + "=" + rule + " matches no table that the source has now.",
                    "Check its spelling. It takes the source's names, before any rewrite or route."));
        }
        return matched;
    }

    /** @param fromNow whether a new channel starts with the source's tables as they are now */
    List<Finding> findings(boolean fromNow) {
        List<Finding> all = new ArrayList<>(findings);
        withoutColumn.forEach((rule, matched) -> all.add(new Finding(
                fromNow && !rule.contains("%") ? Level.FATAL : Level.WARNING,
                Topic.TABLE,
                "--ignore-column=" + rule + " matches no column of " + ServerSurvey.some(matched) + ".",
                "Check its spelling. For a column that is yet to come, end the rule with %.")));
        return all;
    }
}
