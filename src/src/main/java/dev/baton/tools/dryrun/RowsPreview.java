package dev.baton.tools.dryrun;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.binlog.RowLayout;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.Grants;
import dev.baton.applier.plan.OriginMarker;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.MappedTable;
import dev.baton.applier.plan.rows.RowConverter;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.plan.rows.TableMaps;
import dev.baton.applier.plan.rows.TablePlan;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.schema.Catalog;
import dev.baton.applier.write.rows.sql.Triggers;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Plans tables and converts rows as the applier does, and tallies the result instead of writing it. */
final class RowsPreview {
    /** A table's converter, or else the fate of all its rows. */
    private record Planned(
            @Nullable RowConverter converter,
            ChangeOutcome fate,
            String reason,
            @Nullable RowLayout layout) {}

    private record Mapped(MappedTable table, Planned planned, Event map) {}

    private final ApplierOptions options;
    private final TablePlanning planning;
    private final @Nullable Grants sqlWritersGrants;
    private final TableMaps maps;
    private final Cache<MappedTable, Planned> plans = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(Catalog.MAX_CACHED_TABLES)
            .build();
    private final Set<TableName> redefined = new HashSet<>();
    private final Map<Long, Mapped> mapped = new HashMap<>();

    /** @param sqlWritersGrants null if row images would be written */
    RowsPreview(ApplierOptions options, TablePlanning planning, @Nullable Grants sqlWritersGrants) {
        this.options = options;
        this.planning = planning;
        this.sqlWritersGrants = sqlWritersGrants;
        maps = new TableMaps(planning.filter());
    }

    /** The target's definitions of these tables no longer tell anything. */
    void redefine(List<TableName> tables) {
        if (redefined.addAll(tables)) {
            plans.invalidateAll();
        }
    }

    void tableMap(Event event, ChangeTotals tally) throws SQLException {
        long id = TableMap.tableId(event);
        MappedTable table = maps.of(id, event);
        Planned planned = plans.getIfPresent(table);
        if (planned == null) {
            planned = plan(table, event);
            plans.put(table, planned);
        }
        mapped.put(id, new Mapped(table, planned, event));
        if (planned.fate == ChangeOutcome.REFUSED) {
            // A mapped table is checked even if it gets no rows.
            tally.addRows(ChangeOutcome.REFUSED, table, planned.reason, RowKind.INSERT, 0, event);
        }
    }

    private Planned plan(MappedTable table, Event event) throws SQLException {
        RowLayout layout = null;
        try {
            TableMap map = TableMap.parse(event);
            layout = map.layout();
            if (!table.verdict().applies()) {
                return new Planned(null, ChangeOutcome.FILTERED, table.verdict().reason(), layout);
            } else if (redefined.contains(table.target())) {
                return new Planned(null, ChangeOutcome.UNCHECKED, "DDL before it defines the table", layout);
            }
            TablePlan plan = planning.plan(map, event.format().version(), table.target());
            if (sqlWritersGrants != null) {
                Triggers.requireNone(plan.target().definition(), sqlWritersGrants);
            }
            return new Planned(new RowConverter(plan), ChangeOutcome.APPLIED, "", layout);
        } catch (StopException e) {
            if (!table.verdict().applies()) {
                return new Planned(null, ChangeOutcome.FILTERED, table.verdict().reason(), null);
            }
            boolean skipped = e.errorNumber() != StopException.UNNUMBERED
                    && options.skipErrors().test(e.errorNumber());
            return skipped
                    ? new Planned(
                            null,
                            ChangeOutcome.FILTERED,
                            "--replica-skip-errors covers error " + e.errorNumber(),
                            layout)
                    : new Planned(null, ChangeOutcome.REFUSED, verdictOf(e), layout);
        }
    }

    /** A stop with a cause is the target's failure to answer, which says nothing about the log. */
    static String verdictOf(StopException stop) {
        if (stop.getCause() instanceof SQLException) {
            throw stop;
        }
        return stop.getMessage();
    }

    /** The table map of these rows, if it is for the row with which another baton starts its commits. */
    @Nullable
    Event markerMapOf(RowsEvent rows) {
        Mapped entry = mapped.get(rows.tableId());
        return entry != null && OriginMarker.isIn(entry.table.source()) ? entry.map : null;
    }

    void rows(RowsEvent rows, ChangeTotals tally) {
        Mapped entry = mapped.get(rows.tableId());
        if (entry == null && rows.hasRows()) {
            tally.addStatement(
                    options.semantics() == Semantics.SAFE ? ChangeOutcome.REFUSED : ChangeOutcome.FILTERED,
                    "(rows of table id " + rows.tableId() + ")",
                    "No table map of their statement names the table.",
                    rows.event());
        } else if (entry != null) {
            Planned planned = entry.planned;
            List<Row> images = planned.layout == null ? List.of() : rows.images(planned.layout);
            if (planned.converter == null) {
                tally.addRows(planned.fate, entry.table, planned.reason, rows.kind(), images.size() / 2, rows.event());
            } else {
                convert(planned.converter, entry.table, rows, images, tally);
            }
        }
        if (rows.endsStatement()) {
            mapped.clear();
        }
    }

    private static void convert(
            RowConverter converter, MappedTable table, RowsEvent rows, List<Row> images, ChangeTotals tally) {
        try {
            long left = images.size() / 2;
            for (RowRun run : converter.convert(rows.kind(), images, 0, 0, RowRun.TARGETS_ZONE)) {
                tally.addRows(
                        ChangeOutcome.APPLIED,
                        table,
                        "",
                        run.kind(),
                        run.changes().size(),
                        rows.event());
                left -= run.changes().size();
            }
            if (left > 0) {
                tally.addRows(
                        ChangeOutcome.FILTERED,
                        table,
                        "a rule on rows, events or columns",
                        rows.kind(),
                        left,
                        rows.event());
            }
        } catch (StopException e) {
            if (images.size() <= 2) {
                tally.addRows(ChangeOutcome.REFUSED, table, verdictOf(e), rows.kind(), 1, rows.event());
            }
            for (int i = 0; images.size() > 2 && i < images.size(); i += 2) {
                convert(converter, table, rows, images.subList(i, i + 2), tally);
            }
        }
    }
}
