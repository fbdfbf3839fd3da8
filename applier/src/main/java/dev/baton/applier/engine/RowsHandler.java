package dev.baton.applier.engine;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.Merger;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.OriginMarker;
import dev.baton.applier.plan.Origins;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.MappedTable;
import dev.baton.applier.plan.rows.RowChange;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.plan.rows.TablesToLock;
import dev.baton.applier.plan.statements.StatementContext;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.write.AppliedCounts;
import dev.baton.applier.write.Committer;
import dev.baton.applier.write.NonAtomicWriter;
import dev.baton.applier.write.batch.Write;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns table maps and rows events into steps. */
final class RowsHandler {
    private static final Logger LOG = LoggerFactory.getLogger(RowsHandler.class);

    private final ApplierOptions options;
    private final TablePlans plans;
    private final AppliedCounts appliedCounts;
    private final Origins origins;
    private final Committer committer;
    private final NonAtomicWriter nonAtomicWriter;
    private final Merger merger;
    private final TablesToLock tables;

    /** By their ids, the statement's maps of tables whose rows may have to be set aside. */
    private final Map<Long, Event> held = new HashMap<>();

    private final boolean maySkipRows;
    private @Nullable Event markerMap;
    private byte[] lastStatus = {};
    private String zone = RowRun.TARGETS_ZONE;

    RowsHandler(
            ApplyContext context,
            Origins origins,
            Committer committer,
            NonAtomicWriter nonAtomicWriter,
            Merger merger) {
        this.merger = merger;
        options = context.options();
        plans = context.plans();
        appliedCounts = context.appliedCounts();
        this.origins = origins;
        this.committer = committer;
        this.nonAtomicWriter = nonAtomicWriter;
        tables = new TablesToLock(options.semantics(), options.skipErrors(), plans);
        maySkipRows = IntStream.range(ErrorNumber.FIRST, ErrorNumber.LAST).anyMatch(options.skipErrors());
    }

    /** Returns whether the table passes the filters. */
    boolean tableMap(Event event, boolean xaActive) {
        long id = TableMap.tableId(event);
        MappedTable table = plans.of(id, event);
        if (!table.verdict().applies() && OriginMarker.isIn(table.source())) {
            markerMap = event;
        }
        if (table.verdict().applies() && merger.holder().isActive()) {
            held.put(id, event);
            if (merger.holder().holds(table.source())) {
                return true;
            }
        }
        return switch (tables.checkTableMap(id, table, xaActive)) {
            case OK_TO_PROCESS, SAME_ID_MAPPING_SAME_TABLE -> true;
            case FILTERED_OUT -> false;
            case FILTERED_WITH_XA_ACTIVE -> {
                // MySQL's replica reports this and goes on.
                if (options.semantics() == Semantics.NATIVE) {
                    LOG.warn(
                            "error {}: {} is filtered out inside an XA transaction at {}",
                            ErrorNumber.XA_FILTERED,
                            table.source(),
                            event.location());
                }
                yield false;
            }
            case SAME_ID_MAPPING_DIFFERENT_TABLE ->
                throw new StopException(
                        ErrorNumber.REPLICA_FATAL,
                        "Table id " + id + " is mapped to " + table.source()
                                + " and to another table in one statement.",
                        "The log is damaged. Get it from the source again.");
        };
    }

    /** @param applies false if the rows are to be passed over for now */
    void rows(Event event, boolean applies) throws SQLException, IOException {
        RowsEvent rows = RowsEvent.parse(event);
        if (markerMap != null && rows.tableId() == TableMap.tableId(markerMap)) {
            OriginMarker marker = OriginMarker.read(markerMap, rows);
            if (marker != null) {
                origins.see(marker);
                committer.setOrigin(origins.origin());
            }
        }
        if (applies && !origins.isEcho()) {
            applyOrHold(rows);
        }
        if (rows.endsStatement()) {
            endStatement();
        }
    }

    private void applyOrHold(RowsEvent rows) throws SQLException, IOException {
        Event heldMap = held.isEmpty() ? null : held.get(rows.tableId());
        if (heldMap != null && merger.holder().takes(heldMap, rows, zone)) {
            return;
        }
        try {
            apply(rows);
        } catch (StopException e) {
            MappedTable table = tables.mapped(rows.tableId());
            throw table == null || !table.verdict().applies() ? e : merger.explain(table, e);
        }
    }

    private void apply(RowsEvent rows) throws SQLException {
        List<RowRun> runs = tables.convert(rows, zone);
        count(rows, runs);
        for (int i = 0; i < runs.size(); i++) {
            TableDefinition table = runs.get(i).table().definition();
            if (table.transactional() || nonAtomicWriter.beforeLastingWrite(table.name(), null)) {
                write(runs.get(i));
            }
        }
    }

    private void count(RowsEvent rows, List<RowRun> runs) {
        MappedTable table = tables.mapped(rows.tableId());
        if (table == null || table.source().database().equals(Target.SCHEMA)) {
            return;
        }
        int applied = 0;
        for (int i = 0; i < runs.size(); i++) {
            applied += runs.get(i).changes().size();
        }
        appliedCounts.note(table.source(), applied, Math.max(0, table.countRows(rows) - applied));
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
        held.clear();
        markerMap = null;
    }

    private void write(RowRun run) throws SQLException {
        try {
            if (committer.isDirect() && maySkipRows) {
                writeRowByRow(run);
            } else {
                committer.add(new Write.Rows(run));
            }
        } catch (SQLException e) {
            throw TargetErrors.stop(action(run), e);
        }
    }

    private void writeRowByRow(RowRun run) throws SQLException {
        for (RowChange change : run.changes()) {
            try {
                committer.add(new Write.Rows(run.only(change)));
            } catch (SQLException e) {
                if (TargetErrors.isTransient(e) || !options.skipErrors().test(e.getErrorCode())) {
                    throw e;
                }
                LOG.warn("Skipped error {}: {} failed: {}", e.getErrorCode(), action(run), TargetErrors.reason(e));
                // A scan learns that a row is missing only at its end, when it has applied all the others.
                boolean missedByScan = e.getErrorCode() == ErrorNumber.ROW_NOT_FOUND
                        && run.table().definition().lookupKey(change.before().columns()) == null;
                if (options.semantics() == Semantics.NATIVE && !missedByScan) {
                    return; // MySQL gives up the rest of the event.
                }
            }
        }
    }

    private static String action(RowRun run) {
        String verb = switch (run.kind()) {
            case INSERT -> "Inserting a row into ";
            case UPDATE -> "Updating a row of ";
            case DELETE -> "Deleting a row from ";
        };
        return verb + run.table().name();
    }
}
