package dev.baton.applier.plan.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.plan.statements.SourceTables;
import dev.baton.applier.plan.statements.StatementContext;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.source.ColumnEdits;
import dev.baton.applier.schema.source.SchemaChange;
import dev.baton.applier.schema.source.SourceSchema;
import dev.baton.applier.schema.source.SourceTable;
import dev.baton.applier.schema.source.TableState;
import dev.baton.filters.FilterRules;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.NOPLogger;

/**
 * The source's definitions at the place in the log that a channel has reached. They are read from the source's catalog,
 * follow each DDL in the log, and are stored with the checkpoint. Each table map is checked against them and gets the
 * names that they have. For one thread.
 *
 * <p>The catalog is asked again whenever a table comes with a new table id, which every ALTER gives it, logged or not.
 */
public final class SchemaHistory implements SourceTables {

    /**
     * Where the log is being read, and for which target.
     *
     * @param position the GTIDs of all whole transactions so far, and where the latest event ends. It is asked for rarely
     * @param answer whether the operator has said "applied" about this transaction, and not "retry"; else it stops
     */
    public record Reader(Supplier<Position> position, Predicate<Supplier<StopException>> answer, TargetTables target) {}

    /** Finds the target's table that takes a source table's rows, without a {@code --source-column}. */
    @FunctionalInterface
    public interface TargetTables {
        @Nullable
        TableDefinition tableFor(TableName source) throws SQLException;
    }

    private final ApplierOptions options;
    private final TableFilter filter;
    private final SourceCatalog catalog;
    private final SchemaRecord record;
    private final CompletedMaps maps = new CompletedMaps();
    private final Set<TableName> lost = new HashSet<>();
    private final Set<TableName> warned = new HashSet<>();
    private CatalogLookup lookup;
    private @Nullable Reader reader;
    private boolean keptByAnswer;
    private @Nullable CatalogReading compared;
    private boolean followedDdl;
    private Logger log = LoggerFactory.getLogger(SchemaHistory.class);

    /** @param rows those that were stored with the checkpoint at that position */
    public SchemaHistory(
            ApplierOptions options,
            TableFilter filter,
            SourceCatalog catalog,
            Map<TableName, String> rows,
            Position start) {
        this.options = options;
        this.filter = filter;
        this.catalog = catalog;
        String rules = Arrays.stream(FilterRules.Kind.values())
                        .map(options.filters()::of)
                        .toList() + " " + options.semantics() + " " + options.replicateAccounts();
        record = new SchemaRecord(filter, rules, rows);
        lookup = new CatalogLookup(catalog, start);
    }

    /** Whether it can go on from a checkpoint that was stored with this header. */
    public boolean isStoredAs(@Nullable String header) {
        return record.isStoredAs(header);
    }

    /** For each start from a checkpoint that has these definitions. */
    public void startAt(Position checkpoint) {
        lookup = new CatalogLookup(catalog, checkpoint);
        readCatalog(checkpoint);
    }

    /** Comes before the first event. */
    public void readWith(Reader current) {
        reader = current;
    }

    /** For a reader that applies nothing. */
    public void logNothing() {
        log = NOPLogger.NOP_LOGGER;
    }

    public SourceCatalog catalog() {
        return catalog;
    }

    private Reader reader() {
        return requireNonNull(reader, "readWith comes first");
    }

    /** Takes from the catalog what a new channel lacks at this position, or what has changed without being logged. */
    private void readCatalog(Position at) {
        SourceSchema read = record.hasRead() ? null : lookup.schemaAt(at);
        if (read != null) {
            record.fill(read);
            maps.clear();
        }
        CatalogReading latest = catalog.latest();
        if (latest == null || latest.equals(compared) || !CatalogReading.reaches(at, latest.after())) {
            return;
        }
        compared = latest;
        for (TableName table : lookup.isCurrent(latest) ? latest.schema().tables() : Set.<TableName>of()) {
            String text = latest.schema().text(table);
            if (text != null
                    && TableState.isDefinition(text)
                    && record.differs(table, text)
                    && record.isReplicated(table)) {
                adopt(table, TableState.fromText(text));
            }
        }
    }

    private void adopt(TableName table, TableState state) {
        if (record.schema().table(table) instanceof SourceTable old
                && state instanceof SourceTable now
                && !ColumnOrder.meanTheSame(old, now)) {
            log.warn(
                    "The columns of {} have changed on the source without DDL in its log. Channel {} goes by the new ones.",
                    table,
                    options.channel());
        }
        record.put(table, state);
        maps.forget(record.schema().fold(table));
    }

    /** The definitions before the statement or rows that come next. Only this class changes them. */
    public SourceSchema schema() {
        return record.schema();
    }

    @Override
    public @Nullable TableState table(TableName source) {
        return record.schema().table(source);
    }

    @Override
    public Set<TableName> names() {
        return record.schema().tables();
    }

    @Override
    public boolean logsCascades(int version) {
        return version >= FIRST_TO_LOG_CASCADES && !catalog.hasNativeForeignKeys();
    }

    /** What a statement does to the definitions. Ask before it runs on the target, and then {@link #apply} that. */
    public SchemaChange changeOf(QueryEvent statement, int originalVersion) throws SQLException {
        SchemaChange change = SchemaChange.of(StatementContext.logged(statement, originalVersion), record.schema());
        if (change.isEmpty()) {
            return change;
        }
        Map<TableName, TableState> tables = new LinkedHashMap<>(change.tables());
        for (Map.Entry<TableName, TableState> entry : tables.entrySet()) {
            if (entry.getValue() instanceof TableState.Unknown unknown && !unknown.needsNames()) {
                TableName before = change.renamedTables().entrySet().stream()
                        .filter(rename -> rename.getValue().equals(entry.getKey()))
                        .map(Map.Entry::getKey)
                        .findFirst()
                        .orElse(requireNonNullElse(change.template(), entry.getKey()));
                entry.setValue(unknown(before, unknown.reason()));
            }
        }
        return change.withTables(tables);
    }

    /** For every statement of the source, also one that is filtered out or skipped. */
    public void apply(SchemaChange change) {
        if (change.isEmpty()) {
            return;
        }
        followedDdl = true;
        record.apply(change);
        change.droppedTables().forEach(table -> {
            maps.forget(table);
            warned.remove(table);
        });
        change.tables().forEach((table, state) -> {
            maps.forget(table);
            if (state instanceof TableState.Unknown && wantsNames(table)) {
                lost.add(table);
            }
        });
    }

    private TableState.Unknown unknown(TableName table, String reason) throws SQLException {
        TableState old = table(table);
        if (old instanceof SourceTable known && wantsNames(table)) {
            TableDefinition there = reader().target.tableFor(table);
            return new TableState.Unknown(reason, there != null && !ColumnOrder.pairsByPosition(known, there));
        }
        return new TableState.Unknown(reason, old instanceof TableState.Unknown unknown && unknown.needsNames());
    }

    private boolean wantsNames(TableName table) {
        return record.isReplicated(table)
                && (options.semantics() == Semantics.SAFE
                        || filter.rowAndColumnRules().narrows(table));
    }

    /** Ends a transaction. Returns the rows that must commit with it, with null for those to delete. */
    public Map<TableName, @Nullable String> endTransaction() {
        if (followedDdl) {
            followedDdl = false;
            Position at = reader().position.get();
            lookup.changedAt(at);
            lost.forEach(table -> readAgain(table, at));
            lost.clear();
        }
        return takeChanges();
    }

    /** The rows that have changed since the last call, with null for those to delete. */
    public Map<TableName, @Nullable String> takeChanges() {
        return record.takeChanges();
    }

    /** The next DDL on the table may come before its next row, and would then hide what the catalog shows now. */
    private void readAgain(TableName table, Position at) {
        CatalogReading reading = lookup.readingOf(table, at, true);
        if (reading != null && reading.schema().table(table) instanceof SourceTable read) {
            PendingDdl ddl = lookup.pendingBefore(reading, at);
            if (ddl != null && !ddl.changes(table, at)) {
                adopt(table, read);
            }
        }
    }

    /**
     * The table map with the names, members, signedness and collations that the source did not log, or the event itself
     * if they are logged, not wanted or not known.
     *
     * @throws StopException if the rows would go to the wrong columns, or might
     */
    public Event complete(Event tableMap) throws SQLException {
        Event known = maps.find(tableMap);
        return known != null ? known : check(tableMap);
    }

    private Event check(Event event) throws SQLException {
        TableName table = record.schema().fold(TableMap.parseName(event));
        if (!wantsNames(table)) {
            return maps.put(table, event, null, null);
        }
        Position at = reader().position.get();
        readCatalog(at);
        // A source with more tables than its table_definition_cache gives out new ids all the time.
        CompletedMaps.Entry earlier = maps.withSameColumns(table, event);
        if (earlier != null && earlier.checkedUpTo() != null && !CatalogReading.reaches(at, earlier.checkedUpTo())) {
            return maps.put(table, event, earlier.completed(), earlier.checkedUpTo());
        }
        TableMap map = TableMap.parse(event);
        SourceTable found = earlier == null ? recordedFor(table, map) : null;
        boolean known = TableState.isDefinition(record.schema().text(table));
        CatalogReading reading = known && map.hasNames() ? null : lookup.readingOf(table, at, !known);
        if (earlier != null && reading == null) {
            return maps.put(table, event, earlier.completed(), null);
        }
        keptByAnswer = false;
        if (reading != null) {
            found = compare(map, recordedFor(table, map), reading, at);
        }
        if (found == null && !map.hasNames()) {
            requireNoNames(table);
        }
        // No source logs what its generated columns are computed from, which the rules on columns must know.
        boolean lacksSomething = !map.hasNames() || filter.rowAndColumnRules().hasColumnRules(table);
        // An answer holds for one table id.
        return maps.put(
                table,
                event,
                found != null && lacksSomething ? found.complete(map) : null,
                reading == null || keptByAnswer ? null : reading.before());
    }

    /** The recorded definition, if there is one and the map fits it. If it does not fit, the table becomes unknown. */
    private @Nullable SourceTable recordedFor(TableName table, TableMap map) throws SQLException {
        if (!(table(table) instanceof SourceTable recorded)) {
            return null;
        }
        String mismatch = record.objection(recorded, map);
        if (mismatch != null) {
            record.put(table, unknown(table, mismatch));
        }
        return mismatch == null ? recorded : null;
    }

    /** Returns the definition of the map's rows, or null if there is none. */
    private @Nullable SourceTable compare(
            TableMap map, @Nullable SourceTable recorded, CatalogReading reading, Position at) throws SQLException {
        TableName table = map.name();
        String text = reading.schema().text(table);
        if (text == null || !record.differs(table, text) || !(TableState.fromText(text) instanceof SourceTable read)) {
            return recorded;
        }
        boolean fits = read.mismatch(map) == null;
        // A later ALTER, logged or not, explains a definition that these rows do not fit, unless it moves columns.
        boolean explained = recorded != null && !fits && ColumnOrder.keepsOrder(recorded, read, column -> true);
        PendingDdl ddl = explained ? null : lookup.pendingBefore(reading, at);
        if (ddl == null) {
            return recorded;
        } else if (ddl.changes(table, at)) {
            return map.hasNames() ? recorded : beforeDdl(map, recorded, read, ddl.editsOf(table, at));
        } else if (!fits) {
            return recorded;
        } else if (recorded != null && !ColumnOrder.meanTheSame(recorded, read) && isBeforeUnloggedAlter(table)) {
            return recorded;
        }
        adopt(table, read);
        lookup.changedAt(at);
        return read;
    }

    private boolean isBeforeUnloggedAlter(TableName table) {
        keptByAnswer = !reader().answer.test(() -> unlogged(table));
        return keptByAnswer;
    }

    private static StopException unlogged(TableName table) {
        return new StopException(
                "The columns of " + table
                        + " have changed on the source without DDL in its log, and its rows do not show"
                        + " whether this transaction came before or after that.",
                "Go on with --in-doubt=applied if the table had been altered by then, or with --in-doubt=retry if not.");
    }

    /** What a later definition tells of the columns before the DDL that led to it. */
    private @Nullable SourceTable beforeDdl(
            TableMap map, @Nullable SourceTable recorded, SourceTable later, @Nullable ColumnEdits edits)
            throws SQLException {
        if (edits == null) {
            return recorded;
        } else if (recorded != null) {
            if (ColumnOrder.keepsOrder(recorded, later, column -> !edits.covers(column))
                    || isBeforeUnloggedAlter(map.name())) {
                return recorded;
            }
            record.put(map.name(), unknown(map.name(), "it was altered without DDL in the log"));
        }
        if (edits.onlyAppend() && map.columns().size() <= later.columns().size()) {
            SourceTable earlier =
                    later.withColumns(later.columns().subList(0, map.columns().size()));
            if (earlier.mismatch(map) == null) {
                return earlier;
            }
        }
        TableDefinition there = reader().target.tableFor(map.name());
        List<SourceTable.Column> untouched =
                later.columns().stream().filter(column -> !edits.covers(column)).toList();
        if (there != null && !ColumnOrder.hasSameOrder(untouched, there)) {
            throw needsNames(map.name(), "DDL changed it before baton could read its definition");
        }
        return null;
    }

    private void requireNoNames(TableName table) {
        TableState.Unknown unknown = table(table) instanceof TableState.Unknown state
                ? state
                : new TableState.Unknown("baton has not seen it created");
        if (unknown.needsNames()) {
            throw needsNames(table, unknown.reason());
        } else if (!filter.rowAndColumnRules().narrows(table) && warned.add(table)) {
            log.info(
                    "Channel {} pairs the columns of {} by position, since the log has no names and {}.",
                    options.channel(),
                    table,
                    unknown.reason());
        }
    }

    private static StopException needsNames(TableName table, String reason) {
        return new StopException(
                "The target has the columns or members of " + table
                        + " in another order than the source, and baton does not know"
                        + " the source's at this place in the log: " + reason + ".",
                TableMap.UNKNOWN_COLUMNS_REMEDY
                        + " If the target has the source's order at this place, go on with --semantics=native until that DDL.");
    }
}
