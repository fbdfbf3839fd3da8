package dev.baton.channel.checks;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Payload;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.binlog.TransactionReader;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.plan.statements.StatementContext;
import dev.baton.applier.schema.source.SchemaChange;
import dev.baton.applier.schema.source.SourceSchema;
import dev.baton.applier.schema.source.SourceTable;
import dev.baton.applier.schema.source.TableState;
import dev.baton.config.Suggestions;
import dev.baton.copy.scan.ScannedServer;
import dev.baton.filters.TableName;
import dev.baton.io.source.PastLog;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is known of one source's tables, under its own names: from itself, from its log, or from the target. */
final class KnownTables {
    private static final String COLUMNS =
            "SELECT TABLE_NAME, COLUMN_NAME FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = ?";

    private static final long MOST_PAST_BYTES = 1L << 30;

    private final ApplierOptions options;
    private final List<NamedRule> rules;
    private final boolean ignoreCase;

    /** With the columns, if a rule matches the table and they are known. */
    private final Map<TableName, Set<String>> tables = new LinkedHashMap<>();

    /** Those whose columns are the source's. A target need not have a column that a rule leaves out. */
    private final Set<TableName> exact = new HashSet<>();

    /** What the log's own DDL has defined so far. */
    private final SourceSchema defined;

    private long bytesRead;

    KnownTables(ApplierOptions options, boolean ignoreCase) {
        defined = new SourceSchema(false, ignoreCase);
        this.options = options;
        this.ignoreCase = ignoreCase;
        rules = NamedRule.of(options);
    }

    Set<TableName> names() {
        return tables.keySet();
    }

    void readSource(Connection source) throws SQLException {
        Map<TableName, TableName> same = new LinkedHashMap<>();
        ScannedServer.tables(source).forEach(table -> same.put(table, table));
        read(source, same);
        exact.addAll(same.keySet());
    }

    /** Adds, for each table there, the source's tables that would be applied to it. */
    void readTarget(Connection target) throws SQLException {
        TableFilter filter = TablePlanning.filterOf(options, ignoreCase);
        Set<TableName> there = new LinkedHashSet<>(ScannedServer.tables(target));
        List<TableName> candidates = new ArrayList<>(there);
        for (String database : options.filters().rewrittenDatabases()) {
            there.forEach(table -> candidates.add(new TableName(database, table.table())));
        }
        rules.forEach(rule -> candidates.add(rule.literal()));
        Map<TableName, TableName> places = new LinkedHashMap<>();
        for (TableName table : candidates) {
            if (!tables.containsKey(table)
                    && there.contains(filter.destinationOf(table))
                    && (!filter.destinationOf(table).equals(table) || !isMadeUp(table, filter))) {
                places.put(table, filter.destinationOf(table));
            }
        }
        read(target, places);
    }

    /** Whether a rewrite or a route gives the target this name, which is then no sign that the source has it. */
    private boolean isMadeUp(TableName table, TableFilter filter) {
        return options.filters().rewrittenDatabases().stream()
                        .anyMatch(from -> filter.rules().rewrite(from).equals(table.database()))
                || (filter.rules().routing().routeOf(table) == null
                        && filter.rules().routing().routes().stream().anyMatch(route -> route.leadsTo(table)));
    }

    /** @param places for each of the source's tables, its name on this server */
    private void read(Connection server, Map<TableName, TableName> places) throws SQLException {
        Predicate<TableName> ruled = anyRuleNames();
        Map<TableName, Set<String>> columns = new LinkedHashMap<>();
        places.forEach((table, place) -> tables.put(
                table, ruled.test(table) ? columns.computeIfAbsent(place, unused -> new LinkedHashSet<>()) : Set.of()));
        for (String database :
                columns.keySet().stream().map(TableName::database).distinct().toList()) {
            Queries.forEachRow(server, COLUMNS, List.of(database), row -> {
                Set<String> names = columns.get(new TableName(database, row.getString(1)));
                if (names != null) {
                    names.add(row.getString(2));
                }
            });
        }
    }

    /** Reads until each of the rules has matched. */
    void readLog(EventLog log, List<NamedRule> wanted) throws IOException {
        try (TransactionReader transactions = TransactionReader.of(log)) {
            read(transactions, new ArrayList<>(wanted), Long.MAX_VALUE);
        }
    }

    /** For a start in the past, when the source may have had other tables and columns. The oldest file is "". */
    void readPast(ServerAddress source, String file, List<NamedRule> wanted) throws IOException {
        List<NamedRule> open = new ArrayList<>(wanted);
        Position start = new Position(GtidSet.EMPTY, file, EventReader.MAGIC_LENGTH);
        PastLog.readFrom(source, start, false, log -> read(log, open, MOST_PAST_BYTES));
    }

    /** Returns whether it has read enough. It passes over very large events, of which the source's log gives a part. */
    private boolean read(TransactionReader log, List<NamedRule> open, long mostBytes) throws IOException {
        while (!open.isEmpty() && bytesRead < mostBytes) {
            Event event = log.poll();
            if (event == null) {
                return false;
            }
            bytesRead += event.statedLength();
            if (event.statedLength() == event.bytes().length) {
                see(event, open);
            }
        }
        return true;
    }

    private void see(Event event, List<NamedRule> open) throws IOException {
        if (event.type() == EventType.TRANSACTION_PAYLOAD) {
            Payload.forEachEvent(event, part -> see(part, open));
        } else if (event.type() == EventType.TABLE_MAP) {
            TableMap map = TableMap.parse(event);
            add(
                    map.name(),
                    map.columns().stream()
                            .map(SourceColumn::name)
                            .filter(Objects::nonNull)
                            .toList(),
                    open);
        } else if (QueryEvent.isStatement(event)) {
            SchemaChange change = SchemaChange.of(
                    StatementContext.logged(
                            QueryEvent.parse(event), event.format().version()),
                    defined);
            defined.apply(change);
            change.tables().forEach((table, state) -> add(table, state, open));
        }
    }

    /** Adds what a relay folder has of the source's catalog. */
    void readCatalog(SourceSchema catalog) {
        catalog.tables().stream()
                .filter(anyRuleNames())
                .forEach(table -> add(table, catalog.table(table), new ArrayList<>()));
    }

    private Predicate<TableName> anyRuleNames() {
        List<Predicate<TableName>> tests =
                rules.stream().map(rule -> rule.tableTest(ignoreCase)).toList();
        return table -> tests.stream().anyMatch(test -> test.test(table));
    }

    private void add(TableName table, @Nullable TableState state, List<NamedRule> open) {
        if (state instanceof SourceTable known) {
            add(table, known.columns().stream().map(SourceTable.Column::name).toList(), open);
        }
    }

    private void add(TableName table, List<String> names, List<NamedRule> open) {
        Set<String> columns = new LinkedHashSet<>(exact.contains(table) ? columnsOf(table) : List.of());
        boolean grew = columns.addAll(names);
        if (grew || !tables.containsKey(table)) {
            tables.put(table, columns);
            if (grew) {
                exact.add(table);
            }
            open.removeIf(this::surelyMatches);
        }
    }

    Stream<TableName> matching(NamedRule rule) {
        return tables.keySet().stream().filter(rule.tableTest(ignoreCase));
    }

    List<String> columnsOf(TableName table) {
        return List.copyOf(tables.getOrDefault(table, Set.of()));
    }

    boolean surelyMatches(NamedRule rule) {
        return matching(rule).anyMatch(table -> rule.findsItsColumn(table, columnsOf(table)));
    }

    /** Where the source's columns are not known, only a column with nearly that name shows a typo. */
    boolean mayMatch(NamedRule rule) {
        return surelyMatches(rule)
                || matching(rule)
                        .anyMatch(table -> !exact.contains(table)
                                && Suggestions.nearestIdentifier(rule.column(), columnsOf(table))
                                        .isEmpty());
    }
}
