package dev.baton.filters;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a source's table goes, and how its rows are told from those of other shards there. Routes see the source's own
 * names; the first that matches decides, and beats a rewrite. Immutable.
 */
public final class Routing {
    /** A channel, a database and a table of 64 characters each, and two marks between them. */
    public static final int LONGEST_ORIGIN = 194;

    /** @param tables null for a bare name, which is for every table */
    private record ColumnRule(@Nullable Wildcard tables, String name) {}

    private final Filter filter;
    private final List<Route> routes = new ArrayList<>();
    private final List<ColumnRule> columns = new ArrayList<>();

    Routing(FilterRules rules, Filter filter, boolean ignoreCase) {
        this.filter = filter;
        for (String route : rules.of(FilterRules.Kind.ROUTE)) {
            routes.add(new Route(route, ignoreCase));
        }
        for (String column : rules.of(FilterRules.Kind.SOURCE_COLUMN)) {
            List<String> parts = DottedName.parts(column);
            Wildcard tables = parts.size() == 1 ? null : new Wildcard(parts.get(0) + "." + parts.get(1), ignoreCase);
            columns.add(new ColumnRule(tables, DottedName.unescaped(parts.get(parts.size() - 1))));
        }
    }

    static boolean isColumnRule(String text) {
        List<String> parts = DottedName.parts(text);
        String column = parts.get(parts.size() - 1);
        return (parts.size() == 1 || parts.size() == 3)
                && parts.stream().allMatch(DottedName::isName)
                && DottedName.syntaxOf(column).matches("[^%=]*")
                && DottedName.unescaped(column).matches(".{0,63}\\S");
    }

    public List<Route> routes() {
        return Collections.unmodifiableList(routes);
    }

    public @Nullable Route routeOf(TableName source) {
        WorkTable work = routedWorkTable(source);
        return firstRoute(work == null ? source : work.original());
    }

    public boolean isRouted(TableName source) {
        return routeOf(source) != null;
    }

    /** Whether its route can lead any number of tables to the same place. */
    public boolean merges(TableName source) {
        Route route = routeOf(source);
        return route != null && route.merges();
    }

    private @Nullable Route firstRoute(TableName source) {
        for (Route route : routes) {
            if (route.matches(source)) {
                return route;
            }
        }
        return null;
    }

    /** Null unless the table is a work table whose original has a route. */
    private @Nullable WorkTable routedWorkTable(TableName source) {
        for (WorkTable work : filter.asWorkTable(source)) {
            if (firstRoute(work.original()) != null) {
                return work;
            }
        }
        return null;
    }

    /** Null unless it is the work table of one shard, which must not replace the table that holds the rows of all. */
    public @Nullable WorkTable asWorkTableOfShard(TableName source) {
        WorkTable work = routedWorkTable(source);
        Route route = work == null ? null : firstRoute(work.original());
        // Where a route's pattern matches a name such as _a_old, that may be an ordinary table.
        return work != null && route != null && route.merges() && (work.isGhost() || !route.matches(source))
                ? work
                : null;
    }

    /** The table on the target, by a route or else by the rewrites. A work table goes beside its original. */
    public TableName destinationOf(TableName source) {
        WorkTable work = routedWorkTable(source);
        if (work != null) {
            return work.beside(destinationOf(work.original()));
        }
        Route route = firstRoute(source);
        return route == null ? filter.rewrite(source) : filter.fold(route.destinationOf(source));
    }

    /** The target's databases into which routes lead tables of this one. */
    public List<String> routedDatabasesOf(String source) {
        return routes.stream()
                .filter(route -> route.matchesSomeTableOf(source))
                .map(route -> filter.fold(
                        route.destinationOf(new TableName(source, "")).database()))
                .toList();
    }

    /** The name of the column that takes the origin of this table's rows, if the target's table has such a one. */
    public @Nullable String sourceColumnOf(TableName source) {
        ColumnRule rule = ruleFor(source);
        return rule == null ? null : rule.name;
    }

    /** Whether the target's table must have that column. */
    public boolean needsSourceColumn(TableName source) {
        ColumnRule rule = ruleFor(source);
        return rule != null && (rule.tables != null || isRouted(source));
    }

    /** Whether the rules mean the table to share its place on the target, or give it another. */
    public boolean isShard(TableName source) {
        return isRouted(source) || addsSourceColumn(source) || filter.mergesInto(filter.rewrite(source.database()));
    }

    /** Whether a table that baton creates gets that column. Where there are routes, they say what is a shard. */
    public boolean addsSourceColumn(TableName source) {
        return ruleFor(source) != null
                && (needsSourceColumn(source)
                        || routes.isEmpty()
                        || filter.mergesInto(filter.rewrite(source.database())));
    }

    private @Nullable ColumnRule ruleFor(TableName source) {
        for (ColumnRule rule : columns) {
            if (rule.tables == null || matches(rule.tables, destinationOf(source))) {
                return rule;
            }
        }
        return null;
    }

    private boolean matches(Wildcard tables, TableName target) {
        return tables.matches(target.toString())
                || filter.asWorkTable(target).stream()
                        .anyMatch(work -> tables.matches(work.original().toString()));
    }

    /**
     * What the source column holds: the channel, then as much of the source's name as differs on the target. So the
     * tables of one shard database share a value, and foreign keys between them can include it.
     */
    public static String originOf(String channel, TableName source, TableName target) {
        for (WorkTable from : WorkTable.readingsOf(source)) {
            for (WorkTable to : WorkTable.readingsOf(target)) {
                if (from.beside(to.original()).equals(target)) {
                    return originOf(channel, from.original(), to.original());
                }
            }
        }
        if (!source.table().equals(target.table())) {
            return channel + ":" + source;
        }
        return source.database().equals(target.database()) ? channel : channel + ":" + source.database();
    }
}
