package dev.baton.applier.engine;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.Shards;
import dev.baton.applier.mysql.target.Grants;
import dev.baton.applier.plan.rows.MappedTable;
import dev.baton.applier.plan.rows.TableMaps;
import dev.baton.applier.plan.rows.TablePlan;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.schema.Catalog;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.rows.sql.Triggers;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Plans tables against the target's definitions, and forgets both when they may be out of date. */
public final class TablePlans implements MappedTable.Planning {
    /**
     * Each commit checks the tables that it has written rows to. The account's grants, and the tables behind logged
     * statements, are read again after such a pause, or at this age.
     */
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private static final Duration AGE = Duration.ofSeconds(10);

    /** Under load, planning takes no more than one part in so many of the time. */
    private static final int WORK_PER_PLANNING = 100;

    private final ChannelTarget channelTarget;
    private final TablePlanning planning;
    private final Catalog catalog;
    private final TableMaps maps;
    private final Shards shards;
    private @Nullable Grants grants;
    private long cleared = System.nanoTime();
    private long planningNanos;

    public TablePlans(ChannelTarget channelTarget) {
        this.channelTarget = channelTarget;
        planning = new TablePlanning(channelTarget.options(), channelTarget.target(), channelTarget.charsets());
        catalog = planning.catalog();
        maps = new TableMaps(planning.filter());
        shards = new Shards(channelTarget, planning);
    }

    public Shards shards() {
        return shards;
    }

    TableFilter filter() {
        return planning.filter();
    }

    MappedTable of(long id, Event tableMap) {
        return maps.of(id, tableMap);
    }

    @Override
    public TablePlan plan(TableMap source, int sourceVersion, TableName target) throws SQLException {
        long start = System.nanoTime();
        TablePlan plan = shards.plan(source, sourceVersion, target);
        if (!channelTarget.writesRowImages()) {
            Triggers.requireVisible(target, grants());
        }
        planningNanos += System.nanoTime() - start;
        return plan;
    }

    private Grants grants() throws SQLException {
        grants = grants == null ? new Grants(channelTarget.target()) : grants;
        return grants;
    }

    /** A table that the statement may write and that no rollback restores, or null. */
    @Nullable
    TableName lastingTableOf(StatementPlan.Run statement, Set<TableName> temporary) throws SQLException {
        boolean indirect = statement.changed().isEmpty();
        for (TableName name : statement.changed()) {
            TableDefinition table = temporary.contains(name) ? null : catalog.find(name);
            if (table != null && !table.transactional()) {
                return name;
            }
            indirect |= table == null ? !temporary.contains(name) : table.hasTriggers();
            if (table != null && !filter().narrowings().isEmpty() && !grants().has("TRIGGER", name)) {
                throw new StopException(
                        "baton's account cannot see whether " + name
                                + " has triggers, through which a statement could write what --ignore-column, --keep-rows or --ignore-events leaves out.",
                        "Grant it TRIGGER on the table.");
            }
        }
        if (indirect && !filter().narrowings().isEmpty()) {
            throw new StopException(
                    "A statement goes through a trigger, a view or a function, so it may write to a table for which --ignore-column, --keep-rows or --ignore-events can be kept only for rows.",
                    "Use binlog_format=ROW on the source. Make the same change on the target by hand, then skip this transaction.");
        }
        // A trigger, a view or a function may write anywhere.
        return indirect ? catalog.anyNonTransactionalTable() : null;
    }

    /** @param pausedNanos how long nothing has come from the log */
    void clearIfStale(long pausedNanos) {
        long age = System.nanoTime() - cleared;
        if (pausedNanos > PAUSE.toNanos() || age > Math.max(AGE.toNanos(), WORK_PER_PLANNING * planningNanos)) {
            clear();
        }
    }

    void clear() {
        catalog.clear();
        maps.clear();
        shards.forget();
        grants = null;
        cleared = System.nanoTime();
        planningNanos = 0;
    }
}
