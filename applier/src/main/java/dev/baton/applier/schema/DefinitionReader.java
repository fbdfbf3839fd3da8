package dev.baton.applier.schema;

import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the definitions of one table, or of all in a database, from the target's information_schema. */
final class DefinitionReader {
    private static final String TABLES =
            "SELECT TABLE_NAME, ENGINE FROM information_schema.TABLES WHERE TABLE_TYPE = 'BASE TABLE' AND %1$s";
    private static final String COLUMNS =
            "SELECT TABLE_NAME, %5$s FROM information_schema.COLUMNS WHERE %1$s ORDER BY ORDINAL_POSITION";
    private static final String KEYS = """
            SELECT TABLE_NAME, INDEX_NAME, NON_UNIQUE, SEQ_IN_INDEX, COLUMN_NAME, SUB_PART,
              /*!80000 IS_VISIBLE, */ 'YES' AS IS_VISIBLE
            FROM information_schema.STATISTICS WHERE %1$s""";
    private static final String TRIGGERS =
            "SELECT EVENT_OBJECT_TABLE AS TABLE_NAME FROM information_schema.TRIGGERS WHERE %2$s";
    private static final String CHECKS =
            "SELECT TABLE_NAME FROM information_schema.TABLE_CONSTRAINTS WHERE CONSTRAINT_TYPE = 'CHECK' AND %1$s";
    private static final String FOREIGN_KEYS = """
            SELECT CONSTRAINT_SCHEMA, TABLE_NAME, CONSTRAINT_NAME, DELETE_RULE, UPDATE_RULE,
                EXISTS (SELECT 1 FROM information_schema.REFERENTIAL_CONSTRAINTS AS further
                  WHERE further.UNIQUE_CONSTRAINT_SCHEMA = own.CONSTRAINT_SCHEMA
                  AND further.REFERENCED_TABLE_NAME = own.TABLE_NAME)
              FROM information_schema.REFERENTIAL_CONSTRAINTS AS own WHERE (%3$s) OR (%4$s)""";
    private static final int FIRST_WITH_DICTIONARY = 8;

    private final Connection connection;
    private final Function<String, Collation> collations;
    private final boolean ignoreCase;
    private final boolean seesAllTables;
    private final boolean hasDictionary;
    private final CascadeReader cascades;
    private final Map<TableName, Set<String>> references = new HashMap<>();
    private final Map<TableName, Draft> drafts = new HashMap<>();

    DefinitionReader(
            Connection connection, Function<String, Collation> collations, boolean ignoreCase, boolean seesAllTables)
            throws SQLException {
        this.connection = connection;
        this.collations = collations;
        this.ignoreCase = ignoreCase;
        this.seesAllTables = seesAllTables;
        hasDictionary = connection.getMetaData().getDatabaseMajorVersion() >= FIRST_WITH_DICTIONARY;
        cascades = new CascadeReader(connection);
    }

    /** Reads one table, or all of a database. A reader serves one call. */
    Map<TableName, TableDefinition> read(List<TableName> tables) throws SQLException {
        List<String> fingerprints = Fingerprints.of(tables, new RawQuery(connection)::run);
        // An older server is only ever a source.
        if (hasDictionary) {
            references.putAll(Dependents.referencesTo(tables, new RawQuery(connection)::run));
        }
        readDrafts(tables.get(0).database(), tables.size() == 1 ? tables.get(0).table() : null, fingerprints);
        Map<TableName, TableDefinition> definitions = new HashMap<>();
        for (int i = 0; i < tables.size(); i++) {
            TableName name = name(tables.get(i).database(), tables.get(i).table());
            Draft draft = drafts.get(name);
            if (draft != null && draft.engine != null) {
                definitions.put(name, draft.build(name, fingerprints.get(i)));
            }
        }
        return definitions;
    }

    /** @param table null for all of the database */
    private void readDrafts(String database, @Nullable String table, List<String> fingerprints) throws SQLException {
        ForeignKeyReader foreignKeys = new ForeignKeyReader(this::name);
        Map<String, Queries.RowHandler> queries = new LinkedHashMap<>();
        queries.put(TABLES, row -> draft(database, row).engine = row.getString("ENGINE"));
        queries.put(COLUMNS, row -> draft(database, row).addColumn(row));
        queries.put(KEYS, row -> draft(database, row).addKeyPart(row));
        queries.put(TRIGGERS, row -> draft(database, row).hasTriggers = true);
        // These two are slow, and most tables have no constraints.
        boolean constrained = fingerprints.stream().anyMatch(text -> text.contains("CONSTRAINT"));
        if (constrained) {
            queries.put(CHECKS, row -> draft(database, row).hasChecks = true);
        }
        if (constrained || !references.isEmpty() || !hasDictionary) {
            queries.put(FOREIGN_KEYS, foreignKeys::add);
        }
        String scope = table == null ? "%s = ?" : "%s = ? AND %s = ?";
        String sql = String.join(";", queries.keySet())
                .formatted(
                        scope.formatted("TABLE_SCHEMA", "TABLE_NAME"),
                        scope.formatted("EVENT_OBJECT_SCHEMA", "EVENT_OBJECT_TABLE"),
                        scope.formatted("CONSTRAINT_SCHEMA", "TABLE_NAME"),
                        scope.formatted("UNIQUE_CONSTRAINT_SCHEMA", "REFERENCED_TABLE_NAME"),
                        ColumnReader.FIELDS);
        List<String> arguments = new ArrayList<>();
        for (int i = 0; i < queries.size() + (queries.containsKey(FOREIGN_KEYS) ? 1 : 0); i++) {
            arguments.addAll(table == null ? List.of(database) : List.of(database, table));
        }
        Queries.forEachRow(connection, sql, arguments, queries.values().toArray(Queries.RowHandler[]::new));
        for (ForeignKey key : foreignKeys.read(connection)) {
            Stream.of(key.child(), key.parent())
                    .distinct()
                    .map(drafts::get)
                    .filter(Objects::nonNull)
                    .forEach(draft -> draft.foreignKeys.add(key));
        }
    }

    /** The server's order decides which key finds a row, and information_schema does not show it. */
    private void sortAsTheServerDoes(TableName table, List<UniqueKey> keys) throws SQLException {
        keys.sort(Comparator.comparing(key -> !key.isPrimary()));
        if (keys.stream().filter(key -> !key.isPrimary()).count() < 2) {
            return;
        }
        try {
            List<String> order =
                    Queries.list(connection, "SHOW INDEX FROM " + Sql.name(table), row -> row.getString("Key_name"));
            keys.sort(Comparator.comparingInt(key -> order.indexOf(key.name())));
        } catch (SQLException e) {
            // Another channel may drop one table while the whole database is being read.
            if (e.getErrorCode() != ErrorNumber.NO_SUCH_TABLE) {
                throw e;
            }
        }
    }

    private Draft draft(String database, ResultSet row) throws SQLException {
        return drafts.computeIfAbsent(name(database, row.getString("TABLE_NAME")), unused -> new Draft());
    }

    private TableName name(String database, String table) {
        TableName name = new TableName(database, table);
        return ignoreCase ? name.lower() : name;
    }

    private static final class KeyDraft {
        final Map<Integer, Integer> columns = new TreeMap<>();
        final Map<Integer, Integer> prefixes = new HashMap<>();
        boolean hasExpression;
        boolean visible;
    }

    private final class Draft {
        final List<ColumnDefinition> columns = new ArrayList<>();
        final Map<String, Integer> columnIndexes = new HashMap<>();
        final Map<String, KeyDraft> keys = new LinkedHashMap<>();
        final Map<String, Map<Integer, Integer>> indexes = new TreeMap<>();
        final List<ForeignKey> foreignKeys = new ArrayList<>();

        @Nullable
        String engine;

        boolean hasChecks;
        boolean hasTriggers;
        boolean hasGeneratedKey;

        void addColumn(ResultSet row) throws SQLException {
            if (engine != null) {
                hasGeneratedKey |= columns.isEmpty() && ColumnReader.isGeneratedKey(row);
                columnIndexes.put(row.getString("COLUMN_NAME"), columns.size());
                columns.add(ColumnReader.read(row, collations));
            }
        }

        void addKeyPart(ResultSet row) throws SQLException {
            Integer column = columnIndexes.get(row.getString("COLUMN_NAME"));
            hasChecks |= column == null;
            if (column != null) {
                indexes.computeIfAbsent(row.getString("INDEX_NAME"), unused -> new TreeMap<>())
                        .put(row.getInt("SEQ_IN_INDEX"), column);
            }
            if (row.getBoolean("NON_UNIQUE")) {
                return;
            }
            KeyDraft key = keys.computeIfAbsent(row.getString("INDEX_NAME"), unused -> new KeyDraft());
            key.visible = row.getString("IS_VISIBLE").equals("YES");

            key.hasExpression |= column == null;
            if (column != null) {
                key.columns.put(row.getInt("SEQ_IN_INDEX"), column);
            }
            if (column != null && row.getObject("SUB_PART") != null) {
                key.prefixes.put(column, row.getInt("SUB_PART"));
            }
        }

        TableDefinition build(TableName name, String fingerprint) throws SQLException {
            List<UniqueKey> uniqueKeys = new ArrayList<>();
            keys.forEach((keyName, key) -> uniqueKeys.add(new UniqueKey(
                    keyName,
                    List.copyOf(key.columns.values()),
                    Map.copyOf(key.prefixes),
                    key.hasExpression,
                    key.visible)));
            sortAsTheServerDoes(name, uniqueKeys);
            for (int i = 0; hasDictionary && i < columns.size(); i++) {
                columns.set(i, MemberReader.complete(connection, name, columns.get(i)));
            }
            return new TableDefinition(
                    name,
                    "InnoDB".equals(engine),
                    List.copyOf(columns),
                    List.copyOf(uniqueKeys),
                    List.copyOf(foreignKeys),
                    hasChecks,
                    hasTriggers,
                    // With a second column in the key, the server takes it for an ordinary one.
                    hasGeneratedKey
                            && uniqueKeys.stream()
                                    .noneMatch(key ->
                                            key.isPrimary() && key.columns().size() > 1),
                    fingerprint,
                    relatives(name));
        }

        ForeignKeyVisibility relatives(TableName name) throws SQLException {
            List<List<Integer>> referable = new ArrayList<>();
            indexes.forEach((index, parts) -> {
                if (parts.size() > 1 || !keys.containsKey(index)) {
                    referable.add(List.copyOf(parts.values()));
                }
            });
            boolean isChild = foreignKeys.stream().anyMatch(key -> key.child().equals(name));
            return new ForeignKeyVisibility(
                    references.getOrDefault(name, Set.of()),
                    !seesAllTables,
                    !seesAllTables && hasDictionary && isChild && cascades.isBelowHiddenTable(name),
                    List.copyOf(referable));
        }
    }
}
