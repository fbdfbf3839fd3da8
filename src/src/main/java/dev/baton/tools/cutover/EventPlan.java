package dev.baton.tools.cutover;

import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.Sql;
import dev.baton.filters.Filter;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Plans the states of the events, which replication has left disabled on the target. */
final class EventPlan {
    private static final String ENABLED = "ENABLED";

    private record Event(String status, String definer) {
        /** The status has two spellings. */
        boolean isDisabledAsOnAReplica() {
            return status.endsWith("SIDE_DISABLED");
        }
    }

    private EventPlan() {}

    static void plan(List<CutoverChannel> channels, CutoverPlan plan) throws SQLException {
        CutoverChannel any = channels.get(0);
        Map<TableName, Event> wanted = newMap();
        Set<String> databases = new TreeSet<>();
        for (CutoverChannel channel : channels) {
            Filter rules = channel.filter.rules();
            channel.tables().forEach(table -> databases.add(rules.rewrite(table.database())));
            // An event that several shards have runs if it runs on any.
            channel.askSource("Listing the events", EventPlan::read).forEach((name, event) -> {
                if (channel.replicatesDatabase(name.database())) {
                    wanted.merge(
                            new TableName(rules.rewrite(name.database()), name.table()),
                            event,
                            (first, second) -> first.status.equals(ENABLED) ? first : second);
                }
            });
        }
        Map<TableName, Event> present = any.askTarget(EventPlan::read);
        wanted.forEach((name, event) -> planOne(name, event, present.get(name), plan));
        present.forEach((name, event) -> {
            if (event.isDisabledAsOnAReplica() && databases.contains(name.database()) && !wanted.containsKey(name)) {
                plan.notes.add("Event " + name + " stays disabled: the source lacks it, or its account lacks EVENT.");
            }
        });
        if (wanted.values().stream().anyMatch(event -> event.status.equals(ENABLED))
                && !Queries.strings(any.target.pool(), "SELECT @@event_scheduler")
                        .contains("ON")) {
            plan.notes.add("No event runs on the target until its event_scheduler is ON.");
        }
    }

    /** An event that someone has enabled or disabled on the target is left so. */
    private static void planOne(TableName name, Event source, @Nullable Event target, CutoverPlan plan) {
        if (target == null) {
            plan.notes.add("The target lacks event " + name + ", or its account lacks EVENT.");
        } else if (target.isDisabledAsOnAReplica() && !source.isDisabledAsOnAReplica()) {
            String verb = source.status.equals(ENABLED) ? "Enable" : "Disable";
            // Without the clause, baton's account would become the definer.
            plan.events.add(new CutoverPlan.Change(
                    verb + " event " + name,
                    "ALTER DEFINER = " + Sql.account(target.definer) + " EVENT " + Sql.name(name) + " " + verb));
        }
    }

    private static Map<TableName, Event> read(Connection connection) throws SQLException {
        Map<TableName, Event> events = newMap();
        Queries.forEachRow(
                connection,
                "SELECT EVENT_SCHEMA, EVENT_NAME, STATUS, DEFINER FROM information_schema.EVENTS",
                List.of(),
                row -> events.put(
                        new TableName(row.getString(1), row.getString(2)),
                        new Event(row.getString(3), row.getString(4))));
        return events;
    }

    private static Map<TableName, Event> newMap() {
        return new TreeMap<>(Comparator.comparing(TableName::database)
                .thenComparing(TableName::table, String.CASE_INSENSITIVE_ORDER));
    }
}
