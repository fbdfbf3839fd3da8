package dev.baton.applier.plan.rules;

import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The tables that follow the rules of other names too: one that was created LIKE a table with rules, and one that has
 * had such a name. They are kept in {@code baton.inherited_rule}, and commit with the checkpoint. Thread-safe.
 */
public final class InheritedRules {
    private static final String READ =
            "SELECT source_database, source_name, rule_database, rule_name FROM baton.inherited_rule WHERE channel = ?";

    private final Map<TableName, Set<TableName>> names = new ConcurrentHashMap<>();
    private final boolean ignoreCase;

    InheritedRules(boolean ignoreCase) {
        this.ignoreCase = ignoreCase;
    }

    /** Replaces all by what the target has at the channel's checkpoint. */
    void read(Target target, String channel) {
        Map<TableName, Set<TableName>> stored = new HashMap<>();
        Queries.RowHandler add = row -> stored.computeIfAbsent(
                        new TableName(row.getString(1), row.getString(2)), unused -> new HashSet<>())
                .add(new TableName(row.getString(3), row.getString(4)));
        try {
            target.forEachOwnRow(READ, add, channel);
        } catch (SQLException e) {
            throw TargetErrors.stop("Reading baton.inherited_rule", e);
        }
        names.putAll(stored);
        names.keySet().retainAll(stored.keySet());
    }

    Set<TableName> of(TableName table) {
        return names.getOrDefault(key(table), Set.of());
    }

    /** Returns those of the changes that are news. An empty set ends a table's inheritance. */
    Map<TableName, Set<TableName>> update(Map<TableName, Set<TableName>> changes) {
        Map<TableName, Set<TableName>> news = new LinkedHashMap<>();
        changes.forEach((table, others) -> {
            if (!others.equals(of(table))) {
                news.put(key(table), others);
                names.compute(key(table), (unused, old) -> others.isEmpty() ? null : others);
            }
        });
        return news;
    }

    private TableName key(TableName table) {
        return ignoreCase ? table.lower() : table;
    }

    /** The statements that store what one table inherits. */
    public static List<String> sql(String channel, TableName table, Set<TableName> others) {
        List<String> key = Stream.of(channel, table.database(), table.table())
                .map(Sql::text)
                .toList();
        List<String> sql = new ArrayList<>(List.of(
                "DELETE FROM baton.inherited_rule WHERE channel = %s AND source_database = %s AND source_name = %s"
                        .formatted(key.toArray())));
        others.forEach(other -> sql.add("INSERT INTO baton.inherited_rule VALUES (" + String.join(", ", key) + ", "
                + Sql.text(other.database()) + ", " + Sql.text(other.table()) + ")"));
        return sql;
    }
}
