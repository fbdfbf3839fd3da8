package dev.baton.copy.target;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.binlog.RowLayout;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.EventFilter;
import dev.baton.applier.plan.OriginMarker;
import dev.baton.applier.plan.statements.StatementObjects;
import dev.baton.applier.schema.Catalog;
import dev.baton.applier.schema.ForeignKey;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.copy.scan.LiveSource;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lets through the logged changes to what the copy has finished, and no others. So the finished part moves on as one
 * state of the source, to where the next snapshot stands.
 */
public final class CopyEventFilter implements EventFilter {
    /**
     * What becomes of one table's rows.
     *
     * @param checksKeys whether its events pass as they are
     * @param keys null if all rows pass, or none
     */
    private record TableVerdict(
            TableName table,
            boolean admits,
            boolean checksKeys,
            @Nullable CopiedKeys keys,
            List<ForeignKey> cascades) {}

    private record Mapped(Event tableMap, TableVerdict verdict) {}

    private final CopyRecord copy;
    private final LiveSource source;
    private final Catalog catalog;
    private final ForeignKeyGraph foreignKeys;
    private final CopyStatementFilter statements;
    private final boolean rowsLack;
    private final Map<TableName, TableVerdict> verdicts = new HashMap<>();
    private final Map<Long, Mapped> mapped = new HashMap<>();
    private final Set<TableName> written = new HashSet<>();
    private boolean redefined;
    private @Nullable RecopyReason recopyReason;

    public CopyEventFilter(CopyRecord copy, LiveSource source) {
        this.copy = copy;
        this.source = source;
        catalog = copy.channelTarget.newPlanning().catalog();
        foreignKeys = new ForeignKeyGraph(catalog, copy.scope(), copy.tables().values());
        statements = new CopyStatementFilter(copy, catalog, foreignKeys, this::recopy);
        rowsLack = copy.tables().values().stream()
                .anyMatch(table -> !table.isComplete() && copy.scope().wants(table.name()));
    }

    /** Why this filter has stopped the applier, if it has. */
    public @Nullable RecopyReason recopyReason() {
        return recopyReason;
    }

    /** The source's tables that it has seen changes to. */
    public Set<TableName> written() {
        return written;
    }

    private StopException recopy(RecopyReason found) {
        recopyReason = found;
        // This ends the applier's run before the event at hand, with all earlier transactions committed.
        return new StopException(
                found.tables() + " must be copied again: " + found.why() + ".", "Run the same command again.");
    }

    @Override
    public boolean isShut() {
        return copy.scope().isFirst();
    }

    @Override
    public @Nullable QueryEvent admitStatement(QueryEvent query) throws SQLException {
        forgetRedefined();
        StatementObjects subjects = new StatementObjects(query, copy.channelTarget.objects());
        written.addAll(subjects.names());
        QueryEvent admitted = statements.admit(query, subjects);
        redefined = admitted != null && subjects.effect() != StatementObjects.Effect.WRITES;
        return admitted;
    }

    private void forgetRedefined() {
        if (redefined) {
            catalog.clear();
            verdicts.clear();
            redefined = false;
        }
    }

    @Override
    public boolean admitsTable(Event tableMap) throws SQLException {
        forgetRedefined();
        TableName name = TableMap.parseName(tableMap);
        TableVerdict verdict = verdicts.get(name);
        if (verdict == null) {
            verdict = verdictOn(name);
            verdicts.put(name, verdict);
            written.add(name);
        }
        mapped.put(TableMap.tableId(tableMap), new Mapped(tableMap, verdict));
        return verdict.admits;
    }

    private TableVerdict verdictOn(TableName table) throws SQLException {
        CopyScope scope = copy.scope();
        if (scope.isNew(table) || !scope.wants(table) || !rowsLack) {
            // Accounts are not copied, so their changes count only from the snapshot on.
            boolean early = scope.isFirst() && !OriginMarker.isIn(table);
            return new TableVerdict(table, !early && !scope.isNew(table), true, null, List.of());
        }
        TableCopy part = copy.tables().get(table);
        CopiedKeys keys = part != null && part.isBegun() && !part.isComplete()
                ? new CopiedKeys(requireNonNull(source.definition(table)), part, source::compare)
                : null;
        TableName target = scope.target(table);
        return new TableVerdict(
                table,
                part == null || part.isBegun(),
                foreignKeys.canCheckKeys(target),
                keys,
                foreignKeys.cascadesFrom(target));
    }

    @Override
    public @Nullable List<Event> replaceRows(Event event) throws SQLException {
        RowsEvent rows = RowsEvent.parse(event);
        Mapped table = mapped.get(rows.tableId());
        if (rows.endsStatement()) {
            mapped.clear();
        }
        if (table == null) {
            return null;
        }
        TableVerdict verdict = table.verdict;
        int quietFlags = RowsEvent.FLAG_SQL_LAYER_FOREIGN_KEYS | RowsEvent.FLAG_NO_FOREIGN_KEY_CHECKS;
        if (rows.kind() != RowKind.INSERT && (rows.flags() & quietFlags) == 0) {
            refuseUnloggedCascades(rows, table);
        }
        if (!verdict.admits) {
            return List.of();
        }
        if (verdict.keys == null) {
            return verdict.checksKeys ? null : List.of(CopyRowFilter.unchecked(event));
        }
        List<Event> kept = new CopyRowFilter(
                        rows, TableMap.parse(table.tableMap).layout(), verdict.keys)
                .filter(copy.scope().rowRules(verdict.table).ignored().isEmpty());
        if (kept == null) {
            throw recopy(new RecopyReason(
                    Set.of(verdict.table),
                    "a row moved into or out of the finished chunks, and the log cannot redo that"));
        }
        return kept;
    }

    private void refuseUnloggedCascades(RowsEvent rows, Mapped table) throws SQLException {
        for (ForeignKey key : table.verdict.cascades) {
            boolean cascades = rows.kind() == RowKind.DELETE
                    ? key.cascadesDelete()
                    : key.cascadesUpdate() && changesParentColumns(rows, table, key);
            Set<TableName> missed = cascades ? foreignKeys.missedBy(key) : Set.of();
            if (!missed.isEmpty()) {
                throw recopy(new RecopyReason(
                        missed, "a change to " + table.verdict.table + " cascaded, which the source does not log"));
            }
        }
    }

    private boolean changesParentColumns(RowsEvent rows, Mapped table, ForeignKey key) {
        RowLayout layout = TableMap.parse(table.tableMap).layout();
        TableDefinition parent = source.definition(table.verdict.table);
        if (parent == null || parent.columns().size() != layout.size()) {
            return true;
        }
        List<Integer> columns =
                key.parentColumns().stream().map(parent::indexOf).toList();
        List<Row> images = rows.images(layout);
        Cells before = new Cells(layout);
        Cells after = new Cells(layout);
        boolean changes = columns.contains(-1);
        for (int i = 0; !changes && i < images.size(); i += 2) {
            changes = CopyRowFilter.changes(columns, before.load(images.get(i)), after.load(images.get(i + 1)));
        }
        return changes;
    }
}
