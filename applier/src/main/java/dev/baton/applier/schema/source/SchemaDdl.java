package dev.baton.applier.schema.source;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.source.SourceSchema.Database;
import dev.baton.applier.schema.source.TableState.Unknown;
import dev.baton.applier.schema.sql.Cursor;
import dev.baton.applier.schema.sql.LoggedStatement;
import dev.baton.applier.schema.sql.Name;
import dev.baton.applier.schema.sql.ParsedStatement;
import dev.baton.applier.schema.sql.Renames;
import dev.baton.applier.schema.sql.SqlText;
import dev.baton.applier.schema.sql.TableOptions;
import dev.baton.applier.schema.types.BuiltInCharsets;
import dev.baton.filters.TableName;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out a {@link SchemaChange}: which tables and databases a statement makes, moves and drops. */
final class SchemaDdl {
    private static final Set<String> VERBS = Set.of("CREATE", "ALTER", "DROP", "RENAME");

    private final LoggedStatement logged;
    private final SqlText text;
    private final SourceSchema schema;
    private final Map<TableName, TableState> tables = new LinkedHashMap<>();
    private final Set<TableName> dropped = new LinkedHashSet<>();
    private final Map<String, Database> databases = new HashMap<>();
    private final Set<String> droppedDatabases = new HashSet<>();
    private Map<TableName, TableName> renamedTables = Map.of();
    private Map<String, String> renamedColumns = Map.of();
    private @Nullable TableName template;

    SchemaDdl(LoggedStatement logged, SourceSchema schema) {
        this.logged = logged;
        this.text = logged.text();
        this.schema = schema;
    }

    SchemaChange change() {
        try {
            SqlText other =
                    text.dialect().version() < LoggedStatement.FIRST_TO_LOG_DATABASES ? text.asServerWrote() : null;
            if (other != null) {
                markEitherUnknown(other);
            } else if (text.cursor().current().in(VERBS)) {
                follow(text.parse());
            }
        } catch (RuntimeException e) {
            Unknown unknown = new Unknown("baton cannot tell which tables a statement changed");
            schema.tables().forEach(name -> put(name, unknown));
        }
        return new SchemaChange(
                Collections.unmodifiableMap(tables),
                Collections.unmodifiableSet(dropped),
                Map.copyOf(databases),
                Set.copyOf(droppedDatabases),
                renamedTables,
                renamedColumns,
                template);
    }

    private void markEitherUnknown(SqlText server) {
        for (SqlText reading : List.of(text, server)) {
            Name name = reading.parse().name();
            put(
                    schema.fold(name.in(logged.database())),
                    new Unknown("the log does not say whether the client or the server spelt its CREATE TABLE"));
        }
    }

    private void follow(ParsedStatement statement) {
        if (statement.is(ParsedStatement.Trait.TEMPORARY)) {
            return;
        }
        List<TableName> names = statement.names().stream()
                .map(name -> schema.fold(name.in(logged.database())))
                .toList();
        // For these forms, only IF NOT EXISTS makes a statement repeatable.
        boolean ifNotExists = statement.is(ParsedStatement.Trait.REPEATABLE);
        switch (statement.form()) {
            case CREATE_TABLE -> create(statement.name(), names.get(0), ifNotExists);
            case ALTER_TABLE, ALTER_AND_RENAME -> alter(statement, names);
            case RENAME -> rename(names);
            case DROP -> names.forEach(name -> put(name, null));
            case CREATE_DATABASE -> createDatabase(statement.name(), ifNotExists);
            case ALTER_DATABASE -> alterDatabase(statement.names());
            case DROP_DATABASE -> dropDatabase(schema.fold(statement.name().object()));
            default -> {
                return;
            }
        }
        // The server marks every DROP TABLE as if it used temporary tables, and logs those in a statement of their own.
        boolean mayBeTemporary = logged.usesTemporaryTables() && statement.form() != ParsedStatement.Form.DROP;
        if (logged.failed() || mayBeTemporary) {
            Unknown unknown = new Unknown(
                    logged.failed()
                            ? "a statement on it failed halfway"
                            : "a statement on it may have meant a temporary table");
            Stream.concat(tables.keySet().stream(), dropped.stream()).toList().forEach(name -> put(name, unknown));
        }
    }

    private void create(Name spelt, TableName name, boolean ifNotExists) {
        TableState existing = get(name);
        if (ifNotExists && existing != null) {
            return;
        }
        Name like = text.template(spelt);
        if (like == null) {
            put(name, TableDdl.orUnknown(() -> new TableDdl(logged, name, schema).create(spelt)));
            return;
        }
        template = schema.fold(like.in(logged.database()));
        put(
                name,
                get(template) instanceof SourceTable table
                        ? table.withoutForeignKeys()
                        : new Unknown("it was created LIKE " + template + ", whose definition is not known"));
    }

    private void alter(ParsedStatement statement, List<TableName> names) {
        Name spelt = statement.name();
        TableName name = names.get(0);
        TableState old = requireNonNullElse(get(name), SourceSchema.NEVER_SEEN);
        put(
                name,
                old instanceof SourceTable table
                        ? TableDdl.orUnknown(() -> new TableDdl(logged, name, schema).alter(table, spelt))
                        : old);
        renamedColumns = TableDdl.renamedColumns(text, spelt);
        for (TableName child : renamedColumns.isEmpty() ? Set.<TableName>of() : schema.childrenOf(name)) {
            if (!child.equals(name)) {
                changeReferences(
                        child, name, key -> key.withParent(name, KeyDdl.renamed(key.parentColumns(), renamedColumns)));
            }
        }
        if (statement.form() == ParsedStatement.Form.ALTER_AND_RENAME
                && !names.get(1).equals(name)) {
            rename(names);
        }
    }

    /** @param names old and new names in turn */
    private void rename(List<TableName> names) {
        renamedTables = Collections.unmodifiableMap(new Renames(names).destinations());
        for (int i = 0; i < names.size(); i += 2) {
            TableName from = names.get(i);
            TableName to = names.get(i + 1);
            TableState state = get(from);
            put(from, null);
            put(to, state instanceof SourceTable table ? withGeneratedNames(table, from, to) : state);
            if (state instanceof SourceTable parent && !parent.keepsForeignKeys()) {
                continue; // Foreign keys do not follow a table of such an engine.
            }
            Set<TableName> children = new LinkedHashSet<>(schema.childrenOf(from));
            children.addAll(tables.keySet());
            children.forEach(child -> changeReferences(child, from, key -> key.withParent(to, key.parentColumns())));
        }
    }

    private void changeReferences(TableName child, TableName parent, UnaryOperator<SourceTable.ForeignKey> change) {
        if (get(child) instanceof SourceTable table
                && table.foreignKeys().stream().anyMatch(key -> key.parent().equals(parent))) {
            put(child, table.withForeignKeys(key -> key.parent().equals(parent) ? change.apply(key) : key));
        }
    }

    private static SourceTable withGeneratedNames(SourceTable table, TableName from, TableName to) {
        String prefix = KeyDdl.generatedPrefix(from);
        return table.withForeignKeys(key -> key.name().startsWith(prefix)
                ? key.with(KeyDdl.generatedPrefix(to) + key.name().substring(prefix.length()), key.columns())
                : key);
    }

    private void createDatabase(Name spelt, boolean ifNotExists) {
        String name = schema.fold(spelt.object());
        if (!ifNotExists || (schema.database(name) == null && schema.listsAllDatabases())) {
            dropDatabase(name);
            Collation server = BuiltInCharsets.numbered(logged.serverCollation());
            databases.put(name, new Database(collation(text.cursorAfter(spelt), server), true));
        }
    }

    private void alterDatabase(List<Name> names) {
        String name =
                schema.fold(names.isEmpty() ? logged.database() : names.get(0).object());
        Cursor in = names.isEmpty() ? text.cursor() : text.cursorAfter(names.get(0));
        in.skipAll(Set.of("ALTER", "DATABASE", "SCHEMA"));
        Database old = requireNonNullElse(schema.database(name), new Database(null, false));
        databases.put(name, new Database(collation(in, old.collation()), old.listsAllTables()));
    }

    private void dropDatabase(String name) {
        droppedDatabases.add(name);
        schema.tablesOf(name).forEach(table -> put(table, null));
    }

    private @Nullable Collation collation(Cursor in, @Nullable Collation unsaid) {
        try {
            TableOptions options = new TableOptions().read(in);
            Collation inherited =
                    options.charset().equals("default") ? BuiltInCharsets.numbered(logged.serverCollation()) : unsaid;
            return TableDdl.collation(options, logged, () -> requireNonNull(inherited));
        } catch (RuntimeException e) {
            return null; // Tables that inherit it will be unknown.
        }
    }

    private @Nullable TableState get(TableName name) {
        return dropped.contains(name) ? null : tables.containsKey(name) ? tables.get(name) : schema.table(name);
    }

    private void put(TableName name, @Nullable TableState state) {
        if (state == null) {
            tables.remove(name);
            dropped.add(name);
        } else {
            dropped.remove(name);
            tables.put(name, state);
        }
    }
}
