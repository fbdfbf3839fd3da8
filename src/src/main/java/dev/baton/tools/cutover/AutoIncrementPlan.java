package dev.baton.tools.cutover;

import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.Grants;
import dev.baton.filters.TableName;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * Plans the AUTO_INCREMENT counters. Rollbacks, deletes before the copy and row filters leave the target's lower than the
 * source's, so it would give out numbers a second time.
 */
final class AutoIncrementPlan {
    private static final String COUNTERS = """
            SELECT TABLE_NAME, AUTO_INCREMENT FROM information_schema.TABLES
            WHERE TABLE_SCHEMA = ? AND TABLE_TYPE = 'BASE TABLE';
            SELECT TABLE_NAME FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = ? AND EXTRA LIKE '%auto_increment%'""";

    private AutoIncrementPlan() {}

    static void plan(List<CutoverChannel> channels, CutoverPlan plan) throws SQLException {
        Map<TableName, BigInteger> highest = new HashMap<>();
        for (CutoverChannel channel : channels) {
            List<TableName> tables = channel.tables();
            channel.askSource("Reading the AUTO_INCREMENT counters", connection -> read(connection, tables))
                    .forEach((table, next) -> highest.merge(
                            channel.filter.rules().fold(channel.filter.destinationOf(table)), next, BigInteger::max));
        }
        CutoverChannel any = channels.get(0);
        Grants grants = new Grants(any.target);
        any.askTarget(connection -> read(connection, highest.keySet())).forEach((table, present) -> {
            BigInteger next = highest.getOrDefault(any.filter.rules().fold(table), present);
            if (next.compareTo(present) > 0) {
                if (!grants.has("ALTER", table)) {
                    plan.obstacles.add(
                            "To raise its counter, baton's account on the target needs ALTER on " + table + ".");
                }
                plan.counters.add(new CutoverPlan.Change(
                        "Raise the AUTO_INCREMENT of " + table + " from " + present + " to " + next,
                        "ALTER TABLE " + Sql.name(table) + " AUTO_INCREMENT = " + next));
            }
        });
    }

    /** Of those of the tables that have such a column. */
    private static Map<TableName, BigInteger> read(Connection connection, Collection<TableName> tables)
            throws SQLException {
        Map<TableName, BigInteger> counters = new TreeMap<>(Comparator.comparing(Sql::name));
        for (String database :
                tables.stream().map(TableName::database).distinct().toList()) {
            Map<String, String> values = new HashMap<>();
            Queries.forEachRow(
                    connection,
                    COUNTERS,
                    List.of(database, database),
                    row -> values.put(row.getString(1), Objects.toString(row.getString(2), "1")),
                    row -> counters.put(
                            new TableName(database, row.getString(1)),
                            new BigInteger(values.getOrDefault(row.getString(1), "1"))));
        }
        counters.keySet().retainAll(Set.copyOf(tables));
        return counters;
    }
}
