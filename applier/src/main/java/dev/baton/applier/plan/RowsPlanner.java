package dev.baton.applier.plan;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.MappedTable;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.plan.rows.TableMaps;
import dev.baton.applier.plan.rows.TablesToLock;
import dev.baton.applier.plan.statements.StatementContext;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.plan.types.Semantics;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns table maps and rows events into steps. */
final class RowsPlanner {
    private static final Logger LOG = LoggerFactory.getLogger(RowsPlanner.class);

    private final Semantics semantics;
    private final TargetSchema target;
    private final Sink sink;
    private final TableMaps maps;
    private final TablesToLock tables;
    /** By their ids, the statement's tables that pass the filters and have no plan. */
    private final Map<Long, MappedTable> unplanned = new HashMap<>();

    private @Nullable MappedTable markers;
    private byte[] lastStatus = {};
    private String zone = RowRun.TARGETS_ZONE;

    RowsPlanner(ApplierOptions options, TargetSchema target, Sink sink) {
        this.target = target;
        this.sink = sink;
        semantics = options.semantics();
        maps = new TableMaps(target.filter());
        tables = new TablesToLock(semantics, options.skipErrors(), target);
    }

    /** Returns whether the table passes the filters. */
    boolean tableMap(Event event, boolean xaActive) {
        long id = TableMap.tableId(event);
        MappedTable table = maps.of(id, event);
        if (table.verdict().applies() && !target.isReady(table)) {
            unplanned.put(id, table);
            return true;
        } else if (!table.verdict().applies() && OriginMarker.isIn(table.source())) {
            markers = table;
        }
        TablesToLock.Outcome outcome = tables.checkTableMap(id, table, xaActive);
        if (outcome == TablesToLock.Outcome.SAME_ID_MAPPING_DIFFERENT_TABLE) {
            throw new StopException(
                    ErrorNumber.REPLICA_FATAL,
                    "Table id " + id + " is mapped to " + table.source() + " and to another table in one statement.",
                    "The log is damaged. Get it from the source again.");
        } else if (outcome == TablesToLock.Outcome.FILTERED_WITH_XA_ACTIVE && semantics == Semantics.NATIVE) {
            // MySQL's replica reports this and goes on.
            LOG.warn(
                    "error {}: {} is filtered out inside an XA transaction at {}",
                    ErrorNumber.XA_FILTERED,
                    table.source(),
                    event.location());
        }
        return table.verdict().applies();
    }

    /** The marker of another baton that these rows write, or null. */
    @Nullable
    OriginMarker markerIn(RowsEvent rows) {
        return markers != null && rows.tableId() == TableMap.tableId(markers.event())
                ? OriginMarker.read(markers.event(), rows)
                : null;
    }

    void plan(RowsEvent rows) throws SQLException, IOException {
        MappedTable waiting = unplanned.isEmpty() ? null : unplanned.get(rows.tableId());
        if (waiting != null) {
            sink.accept(new Step.UnplannedRows(waiting, rows, zone));
            return;
        }
        MappedTable table = tables.mapped(rows.tableId());
        List<RowRun> runs;
        try {
            runs = tables.convert(rows, zone);
        } catch (StopException stop) {
            refuse(table, rows, stop);
            return;
        }
        if (table != null) {
            int leftOut = Math.max(0, table.countRows(rows) - RowRun.count(runs));
            sink.accept(new Step.Rows(table, rows, zone, runs, leftOut));
        }
    }

    private void refuse(@Nullable MappedTable table, RowsEvent rows, StopException stop)
            throws SQLException, IOException {
        TablesToLock.Entry refused = tables.removeUnopened();
        if (refused != null) {
            sink.accept(new Step.RefusedTable(refused.table(), stop));
            unplanned.put(refused.id(), refused.table());
            plan(rows);
        } else if (table != null) {
            sink.accept(new Step.RefusedRows(table, rows, stop));
        } else {
            throw stop;
        }
    }

    /** As on a native replica, the last time zone that a statement or a BEGIN was logged with holds for rows too. */
    void see(QueryEvent query) {
        if (!Arrays.equals(query.status(), lastStatus)) {
            lastStatus = query.status();
            zone = Objects.requireNonNullElse(StatementContext.timeZone(query), zone);
        }
    }

    void endStatement() {
        tables.clear();
        unplanned.clear();
        markers = null;
    }

    void beforeDdl(StatementPlan.Run ddl) {
        if (ddl.tableEffects().isConfined()) {
            maps.forget(target.forget(ddl.changed()));
        } else {
            forgetPlans();
        }
    }

    void forgetPlans() {
        maps.clear();
        target.forget();
    }
}
