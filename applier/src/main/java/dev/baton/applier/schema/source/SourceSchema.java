package dev.baton.applier.schema.source;

import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.types.BuiltInCharsets;
import dev.baton.filters.Names;
import dev.baton.filters.TableName;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The source's definitions at one place in its log. It holds no earlier ones. For one thread. */
public final class SourceSchema {
    static final TableState NEVER_SEEN = new TableState.Unknown("baton has not seen its definition");

    /**
     * A database that exists.
     *
     * @param collation its default, or null if that is not known
     * @param listsAllTables whether a table that is not recorded does not exist, which CREATE TABLE IF NOT EXISTS needs
     */
    public record Database(@Nullable Collation collation, boolean listsAllTables) {
        private static final String ALL = "all ";
        private static final String SOME = "some ";

        public String toText() {
            return (listsAllTables ? ALL : SOME) + (collation == null ? "" : collation.name());
        }

        public static Database fromText(String text) {
            return new Database(BuiltInCharsets.named(text.substring(text.indexOf(' ') + 1)), text.startsWith(ALL));
        }
    }

    private boolean listsAllDatabases;
    private final boolean foldsNames;
    private final Map<String, Database> databases = new HashMap<>();
    /** As text, which takes a tenth of the memory and is what gets stored. */
    private final Map<TableName, String> tables = new HashMap<>();

    private final Map<String, Set<TableName>> byDatabase = new HashMap<>();
    private final Map<TableName, Set<TableName>> byParent = new HashMap<>();

    /**
     * @param listsAllDatabases whether a database that is not recorded does not exist
     * @param foldsNames whether the source's {@code lower_case_table_names} is 1 or 2
     */
    public SourceSchema(boolean listsAllDatabases, boolean foldsNames) {
        this.listsAllDatabases = listsAllDatabases;
        this.foldsNames = foldsNames;
    }

    /** Null only if the table is known not to exist. */
    public @Nullable TableState table(TableName name) {
        String text = text(name);
        if (text != null) {
            return TableState.fromText(text);
        }
        Database database = database(name.database());
        return (database == null ? listsAllDatabases : database.listsAllTables()) ? null : NEVER_SEEN;
    }

    /** The table's state as {@link TableState#toText} gives it, or null if none is recorded. */
    public @Nullable String text(TableName name) {
        return tables.get(fold(name));
    }

    public @Nullable Database database(String name) {
        return databases.get(fold(name));
    }

    public Set<TableName> tables() {
        return Collections.unmodifiableSet(tables.keySet());
    }

    public Map<String, Database> databases() {
        return Collections.unmodifiableMap(databases);
    }

    public boolean listsAllDatabases() {
        return listsAllDatabases;
    }

    public void setListsAllDatabases(boolean all) {
        listsAllDatabases = all;
    }

    public boolean foldsNames() {
        return foldsNames;
    }

    public void apply(SchemaChange change) {
        change.droppedTables().forEach(this::remove);
        change.droppedDatabases().forEach(databases::remove);
        change.databases().forEach(this::put);
        change.tables().forEach(this::put);
    }

    public void put(String name, Database database) {
        databases.put(fold(name), database);
    }

    public void put(TableName table, TableState state) {
        putText(table, state.toText());
    }

    public void putText(TableName table, String text) {
        TableName name = fold(table);
        remove(name);
        tables.put(name, text);
        byDatabase.computeIfAbsent(name.database(), unused -> new HashSet<>()).add(name);
        parentsOf(text)
                .forEach(parent -> byParent.computeIfAbsent(parent, unused -> new HashSet<>())
                        .add(name));
    }

    private void remove(TableName name) {
        parentsOf(tables.remove(name)).forEach(parent -> unlist(byParent, parent, name));
        unlist(byDatabase, name.database(), name);
    }

    private static <K> void unlist(Map<K, Set<TableName>> index, K key, TableName name) {
        Set<TableName> names = index.get(key);
        if (names != null && names.remove(name) && names.isEmpty()) {
            index.remove(key);
        }
    }

    private static List<TableName> parentsOf(@Nullable String text) {
        return text != null && text.contains(" FOREIGN KEY(") && TableState.fromText(text) instanceof SourceTable table
                ? table.foreignKeys().stream()
                        .map(SourceTable.ForeignKey::parent)
                        .toList()
                : List.of();
    }

    Set<TableName> tablesOf(String database) {
        return byDatabase.getOrDefault(database, Set.of());
    }

    Set<TableName> childrenOf(TableName parent) {
        return byParent.getOrDefault(parent, Set.of());
    }

    public TableName fold(TableName name) {
        return foldsNames ? name.lower() : name;
    }

    String fold(String name) {
        return foldsNames ? Names.lower(name) : name;
    }
}
