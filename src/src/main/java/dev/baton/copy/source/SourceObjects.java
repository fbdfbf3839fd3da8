package dev.baton.copy.source;

import dev.baton.applier.mysql.Queries;
import dev.baton.copy.scan.LiveSource;
import dev.baton.copy.target.CopyScope;
import dev.baton.copy.target.SchemaObject;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The objects of the source that the filters want, as information_schema lists them at one time. */
final class SourceObjects {
    private static final Set<String> ENGINES_WITHOUT_ROWS = Set.of("MRG_MYISAM", "FEDERATED", "BLACKHOLE");

    /** Sizes are otherwise up to a day old. */
    private static final String OBJECTS = """
            SELECT /*+ SET_VAR(information_schema_stats_expiry = 0) */
                TABLE_NAME, TABLE_TYPE, ENGINE, TABLE_ROWS, DATA_LENGTH
            FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? ORDER BY 1;
            SELECT ROUTINE_NAME, ROUTINE_TYPE FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = ? ORDER BY 1;
            SELECT TRIGGER_NAME, EVENT_OBJECT_TABLE FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = ?
            ORDER BY ACTION_ORDER, 1;
            SELECT EVENT_NAME FROM information_schema.EVENTS WHERE EVENT_SCHEMA = ? ORDER BY 1""";

    /**
     * A base table, with the server's estimates.
     *
     * @param hasRows false if its engine only shows those of other tables
     */
    record Table(boolean hasRows, long rows, long bytes) {}

    /** @param table what the filters judge it by: itself, or for a trigger its table */
    record Entry(SchemaObject.Type type, TableName name, TableName table) {
        @Override
        public String toString() {
            return type.describe(name);
        }
    }

    final List<String> databases = new ArrayList<>();
    final Map<TableName, Table> tables;

    /** Those that have yet to be created, in an order in which they can be. */
    final List<Entry> newObjects = new ArrayList<>();

    private final CopyScope scope;

    SourceObjects(LiveSource source, CopyScope scope) {
        this.scope = scope;
        tables = new TreeMap<>(source.nameOrder());
        source.ask("Listing what there is to copy", this::read);
        newObjects.sort(Comparator.comparing(Entry::type));
    }

    private SourceObjects read(Connection connection) throws SQLException {
        String sql = "SELECT SCHEMA_NAME FROM information_schema.SCHEMATA ORDER BY 1";
        for (String database : Queries.strings(connection, sql)) {
            if (scope.wantsDatabase(database)) {
                databases.add(database);
                read(connection, database);
            }
        }
        return this;
    }

    private void read(Connection connection, String database) throws SQLException {
        addMember(SchemaObject.Type.DATABASE, new TableName(database, ""));
        Queries.forEachRow(
                connection,
                OBJECTS,
                Collections.nCopies(4, database),
                row -> addTable(new TableName(database, row.getString(1)), row),
                row -> addMember(
                        SchemaObject.Type.valueOf(row.getString(2)), new TableName(database, row.getString(1))),
                row -> add(
                        SchemaObject.Type.TRIGGER,
                        new TableName(database, row.getString(1)),
                        new TableName(database, row.getString(2))),
                row -> addMember(SchemaObject.Type.EVENT, new TableName(database, row.getString(1))));
    }

    private void addTable(TableName name, ResultSet row) throws SQLException {
        boolean base = row.getString(2).equals("BASE TABLE");
        if (base && scope.wants(name)) {
            String engine = String.valueOf(row.getString(3)).toUpperCase(Locale.ROOT);
            tables.put(name, new Table(!ENGINES_WITHOUT_ROWS.contains(engine), row.getLong(4), row.getLong(5)));
        }
        add(base ? SchemaObject.Type.TABLE : SchemaObject.Type.VIEW, name, name);
    }

    private void add(SchemaObject.Type type, TableName name, TableName table) {
        if (scope.isNew(table)) {
            newObjects.add(new Entry(type, name, table));
        }
    }

    private void addMember(SchemaObject.Type type, TableName name) {
        if (scope.isNewDatabase(name.database())) {
            newObjects.add(new Entry(type, name, name));
        }
    }

    List<TableName> newTables() {
        return tables.keySet().stream().filter(scope::isNew).toList();
    }
}
