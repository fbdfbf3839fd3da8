package dev.baton.applier.engine;

import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.Grants;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.plan.TargetSchema;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.MappedTable;
import dev.baton.applier.plan.rows.TablePlan;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.plan.statements.ReachGuard;
import dev.baton.applier.plan.statements.ServerObjects;
import dev.baton.applier.plan.statements.ShardCopy;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.plan.statements.TargetObjects;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.types.ServerCharsets;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.checkpoint.PreparedXaStore;
import dev.baton.applier.write.rows.sql.Triggers;
import dev.baton.filters.TableName;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Answers the planner from the target's dictionary, and tells when the answers may be out of date. */
public class LiveTargetSchema implements TargetSchema {
    /**
     * Each commit checks the tables that it has written rows to. The account's grants, and the tables behind logged
     * statements, are read again after such a pause, or at this age.
     */
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private static final Duration AGE = Duration.ofSeconds(10);

    /** Under load, planning takes no more than one part in so many of the time. */
    private static final int WORK_PER_PLANNING = 100;

    private final ApplierOptions options;
    private final Target target;
    private final TablePlanning planning;
    private final MappedTable.Planning tables;
    private final boolean writesRowImages;
    private final Clock clock;
    private final ServerObjects objects;
    private final ReachGuard reach;
    private @Nullable Grants grants;
    private long cleared;
    private long planningNanos;

    /** @param tables plans each table, through {@code planning} */
    public LiveTargetSchema(
            ApplierOptions options,
            Target target,
            TablePlanning planning,
            MappedTable.Planning tables,
            boolean writesRowImages,
            Clock clock) {
        this.options = options;
        this.target = target;
        this.planning = planning;
        this.tables = tables;
        this.writesRowImages = writesRowImages;
        this.clock = clock;
        objects = new ServerObjects(target, planning.charsets());
        reach = new ReachGuard(planning.filter(), options.filters(), target.pool(), clock);
        cleared = clock.nanos();
    }

    @Override
    public TableFilter filter() {
        return planning.filter();
    }

    @Override
    public TargetObjects objects() {
        return objects;
    }

    @Override
    public ServerCharsets charsets() {
        return planning.charsets();
    }

    @Override
    public @Nullable TableDefinition definitionOf(TableName table) throws SQLException {
        return planning.catalog().find(table);
    }

    @Override
    public Map<TableName, ShardCopy> readShardCopies() throws SQLException {
        return ShardCopy.read(target, options.channel());
    }

    @Override
    public boolean readPreparedXa(String xid, OutputStream out) throws SQLException, IOException {
        return new PreparedXaStore(options.channel()).load(target, xid, out);
    }

    @Override
    public boolean isReady(MappedTable table) {
        return tables.isReady(table);
    }

    @Override
    public TablePlan plan(TableMap source, int sourceVersion, TableName name) throws SQLException {
        long start = clock.nanos();
        TablePlan plan = tables.plan(source, sourceVersion, name);
        if (!writesRowImages) {
            Triggers.requireVisible(name, grants());
        }
        planningNanos += clock.nanos() - start;
        return plan;
    }

    /** The table that takes a source table's rows, without a {@code --source-column}; or null. */
    public @Nullable TableDefinition tableFor(TableName source) throws SQLException {
        TableDefinition table = planning.catalog().find(filter().destinationOf(source));
        return table == null ? null : planning.withoutSourceColumn(source, table);
    }

    private Grants grants() throws SQLException {
        grants = grants == null ? new Grants(target) : grants;
        return grants;
    }

    @Override
    public @Nullable TableName check(QueryEvent query, StatementPlan.Run plan, Set<TableName> temporary)
            throws SQLException {
        if (options.semantics() == Semantics.SAFE) {
            reach.check(plan, query.database(), query.sql(), temporary);
        }
        return plan.kind() == StatementPlan.Kind.DML ? nonTransactionalTableOf(plan, temporary) : null;
    }

    /** A table that the statement may write and that no rollback restores, or null. */
    private @Nullable TableName nonTransactionalTableOf(StatementPlan.Run statement, Set<TableName> temporary)
            throws SQLException {
        boolean indirect = statement.changed().isEmpty();
        for (TableName name : statement.changed()) {
            TableDefinition table =
                    temporary.contains(name) ? null : planning.catalog().find(name);
            if (table != null && !table.transactional()) {
                return name;
            }
            indirect |= table == null ? !temporary.contains(name) : table.hasTriggers();
            if (table != null && !filter().rowAndColumnRules().isEmpty() && !grants().has("TRIGGER", name)) {
                throw new StopException(
                        "baton's account cannot see whether " + name
                                + " has triggers, through which a statement could write what --ignore-column, --keep-rows or --ignore-events leaves out.",
                        "Grant it TRIGGER on the table.");
            }
        }
        if (indirect && !filter().rowAndColumnRules().isEmpty()) {
            throw new StopException(
                    "A statement goes through a trigger, a view or a function, so it may write to a table for which --ignore-column, --keep-rows or --ignore-events can be kept only for rows.",
                    "Use binlog_format=ROW on the source. Make the same change on the target by hand, then skip this transaction.");
        }
        // A trigger, a view or a function may write anywhere.
        return indirect ? planning.catalog().anyNonTransactionalTable() : null;
    }

    /** @param pausedNanos how long nothing has come from the log */
    boolean isStale(long pausedNanos) {
        long age = clock.nanos() - cleared;
        return pausedNanos > PAUSE.toNanos() || age > Math.max(AGE.toNanos(), WORK_PER_PLANNING * planningNanos);
    }

    @Override
    public Set<TableName> forget(List<TableName> changed) {
        tables.forget();
        reach.forget();
        return planning.catalog().forget(changed);
    }

    @Override
    public void forget() {
        planning.catalog().clear();
        tables.forget();
        reach.forget();
        grants = null;
        cleared = clock.nanos();
        planningNanos = 0;
    }
}
