package dev.baton.applier.merge;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.RetryException;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.rows.Alignment;
import dev.baton.applier.plan.rows.TablePlan;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.statements.Clause;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.support.Printable;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Plans a shard's rows for a table that may be at another stage of its changes, and explains their failures. */
record ShardPlanner(ShardRegistry registry, TablePlanning planning) {
    TablePlan plan(TableMap map, int version, TableName target) throws SQLException {
        TableDefinition definition = planning.catalog().require(target);
        Shard shard = registry.shard(map.name());
        List<ShardRecord> feeds = registry.enter(shard, target);
        if (feeds.size() <= 1 && !registry.routing.isRouted(map.name())) {
            return planning.plan(map, version, definition, null);
        }
        try {
            SharedTable table = registry.read(shard, target, feeds, definition);
            return registry.coordinates(table) ? planShared(table, map, version) : planAlone(table, map, version);
        } catch (StopException e) {
            throw explain(map.name(), target, e);
        }
    }

    private TablePlan planAlone(SharedTable table, TableMap map, int version) throws SQLException {
        TablePlan plan = planning.plan(map, version, requireNonNull(table.definition()), null);
        save(table.feed(), table.feed().active());
        return plan;
    }

    private TablePlan planShared(SharedTable found, TableMap map, int version) throws SQLException {
        boolean unplaced = found.history().cannotPlace(found.feed());
        SharedTable table = unplaced ? found.with(ShardStages.place(found, map)) : found;
        ShardRecord feed = table.feed();
        // A first copy puts its shards on record as active before anything has looked at them.
        boolean unchecked = !feed.isActive()
                || (found.feed().columns().isEmpty() && found.feed().passed().isEmpty());
        boolean checks = unchecked && registry.isRouted(feed);
        boolean level = table.history().isLevelWith(feed);
        TablePlan plan;
        try {
            plan = planAt(table, map, version);
        } catch (StopException e) {
            throw checks && level && e.getCause() == null ? e.advising(ShardStages.advice(feed)) : e;
        }
        String lost = level ? null : lostColumn(table);
        if (lost != null) {
            if (!feed.seen().isEmpty()) {
                throw new StopException(
                        WaitingForShards.dropped(table, lost),
                        "Drop it on that source too, and start baton run again.");
            }
            save(found.feed(), feed.active());
            throw WaitingForShards.untilDropped(table, lost);
        }
        if (level) {
            List<String> logged = ColumnNames.loggedIn(map);
            List<String> columns = logged.isEmpty() ? ColumnNames.lower(plan.placesOfSource()) : logged;
            if (checks) {
                ShardStages.check(table, columns, !logged.isEmpty(), registry.columnsOf(table));
            }
            feed = feed.withColumns(columns);
        }
        save(found.feed(), feed.active());
        return plan;
    }

    /** For a shard that has been placed. */
    TablePlan planAt(SharedTable table, TableMap map, int version) {
        TableDefinition definition = requireNonNull(table.definition());
        ShardRecord feed = table.feed();
        List<String> logged = ColumnNames.loggedIn(map);
        List<String> columns = logged.isEmpty() ? feed.columns() : logged;
        boolean fits = columns.size() == map.columns().size();
        if (table.history().isLevelWith(feed)) {
            // Names on record count only where they put the target's columns in another order.
            List<String> available = registry.columnsOf(table);
            boolean reordered = logged.isEmpty()
                    && fits
                    && available.containsAll(columns)
                    && Collections.indexOfSubList(available, columns) != 0;
            return planning.plan(
                    map, version, definition, reordered ? new Alignment(columns, Set.of(), Set.of()) : null);
        }
        if (!fits) {
            throw ShardStages.other(feed, ColumnNames.count(map.columns().size()), columns);
        }
        Alignment alignment = table.history().align(feed, columns);
        if (alignment == null) {
            throw new StopException(
                    "The rows of " + feed.shard() + " cannot be read as those of " + table.name()
                            + ", which is at another stage of its changes.",
                    "Delete that shard's rows on the target, reset the channel and start it with --start=copy.");
        }
        return planning.plan(map, version, definition, alignment);
    }

    /**
     * A column of a shard that joined late, which the others and so the target have dropped. One that the source is
     * known to have dropped by now does not count.
     */
    private @Nullable String lostColumn(SharedTable table) {
        ShardRecord feed = table.feed();
        Alignment alignment = table.history().align(feed, feed.columns());
        for (int i = 0; alignment != null && i < feed.columns().size(); i++) {
            String column = feed.columns().get(i);
            if (alignment.places().get(i).equals(Alignment.DROPPED)
                    && (feed.seen().isEmpty() || feed.seen().contains(column))
                    && !planning.allowedLoss().covers(table.name(), column)
                    && !registry.filter
                            .rowAndColumnRules()
                            .ruleFor(feed.source(), column)
                            .isLeftOut()) {
                return column;
            }
        }
        return null;
    }

    /** Why the rows of a holding shard cannot be applied yet, or null if they can. */
    @Nullable
    StopException reasonToHold(SharedTable table) {
        if (!table.history().aheadOf(table.feed()).isEmpty()) {
            return WaitingForShards.stop(table);
        }
        String lost = lostColumn(table);
        return lost == null ? null : WaitingForShards.untilDropped(table, lost);
    }

    /** Whether the rows may have failed only because this has yet to run. Some clauses have no say in keys. */
    private static boolean mayCause(Clause clause, @Nullable SQLException error, TableDefinition table) {
        int number = error == null ? 0 : error.getErrorCode();
        if (number != ErrorNumber.DUPLICATE_KEY && number != ErrorNumber.ROW_NOT_FOUND) {
            return true;
        }
        return switch (clause.action()) {
            case DROP_COLUMN ->
                table.uniqueKeys().stream()
                        .anyMatch(key -> key.hasExpression() || key.columns().contains(table.indexOf(clause.column())));
            case RESTRICT -> clause.key().startsWith("DROP");
            default -> true;
        };
    }

    private void save(ShardRecord old, ShardRecord next) throws SQLException {
        if (!next.equals(old)) {
            registry.save(next);
        }
    }

    /** The stop to report for rows that failed, if their table's other shards have a part in that. */
    StopException explain(TableName source, TableName target, StopException stop) throws SQLException {
        SQLException error = stop.getCause() instanceof SQLException cause ? cause : null;
        if (stop.getCause() instanceof WaitingForShards || (error != null && TargetErrors.isTransient(error))) {
            return stop;
        }
        SharedTable table = registry.read(source, target);
        TableDefinition planned = planning.catalog().find(target);
        TableDefinition now = table.definition();
        if (!registry.coordinates(table) || planned == null || now == null) {
            return stop;
        } else if (!planned.fingerprint().equals(now.fingerprint())) {
            return stop.causedBy(new RetryException("Another shard has altered " + target));
        } else if (table.history().aheadOf(table.feed()).stream()
                .anyMatch(change -> mayCause(change.clause(), error, now))) {
            return WaitingForShards.stop(table);
        } else if (error == null
                || error.getErrorCode() != ErrorNumber.DUPLICATE_KEY
                || table.others().isEmpty()) {
            return stop;
        }
        return new StopException(
                        ErrorNumber.DUPLICATE_KEY,
                        "A row of " + table.feed().shard() + " collides in " + target
                                + ", which also holds the rows of " + SharedTable.show(table.others()) + ": "
                                + Printable.of(String.valueOf(error.getMessage())) + ".",
                        "Nothing was overwritten. If the shards' values overlap, put a --source-column into that key."
                                + " Otherwise delete the row that is wrong on the target.")
                .causedBy(error);
    }
}
