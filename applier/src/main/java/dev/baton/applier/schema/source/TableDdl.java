package dev.baton.applier.schema.source;

import static java.util.Objects.requireNonNullElse;

import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.source.SourceTable.Column;
import dev.baton.applier.schema.sql.ColumnSyntax;
import dev.baton.applier.schema.sql.Cursor;
import dev.baton.applier.schema.sql.Element;
import dev.baton.applier.schema.sql.KeySyntax;
import dev.baton.applier.schema.sql.KeySyntax.Kind;
import dev.baton.applier.schema.sql.LoggedStatement;
import dev.baton.applier.schema.sql.Name;
import dev.baton.applier.schema.sql.Reference;
import dev.baton.applier.schema.sql.SqlText;
import dev.baton.applier.schema.sql.TableOptions;
import dev.baton.applier.schema.types.DataType;
import dev.baton.filters.Names;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Applies one CREATE TABLE, ALTER TABLE or index statement to one table.
 *
 * <p>MySQL does not run clauses one after another. DROP, CHANGE, MODIFY, RENAME and ALTER all name columns of the old
 * table, so names can be swapped. New and moved columns are then placed in the order of their clauses, where AFTER names
 * a column of the new table. Keys come last.
 */
final class TableDdl {
    private static final int FIRST_WITH_0900 = 80000;

    /** @param oldName in lower case; empty for a new column */
    private record Definition(String oldName, String name, ColumnSyntax syntax) {}

    private final LoggedStatement statement;
    private final SqlText text;
    private final TableName name;
    private final SourceSchema schema;
    private final TableOptions options = new TableOptions();
    private final List<Definition> definitions = new ArrayList<>();
    private final Set<String> dropped = new HashSet<>();
    private final Map<String, String> renamed = new HashMap<>();
    private final Map<String, Boolean> invisible = new HashMap<>();
    private final KeyDdl keys;
    private final boolean asListed;

    TableDdl(LoggedStatement statement, TableName name, SourceSchema schema) {
        this(statement, name, schema, false);
    }

    private TableDdl(LoggedStatement statement, TableName name, SourceSchema schema, boolean asListed) {
        this.asListed = asListed;
        this.statement = statement;
        this.text = statement.text();
        this.name = name;
        this.schema = schema;
        keys = new KeyDdl(text, name, schema, asListed);
    }

    /** Reads a definition that leaves nothing to the session, and lists every index. */
    static TableState ofShowCreate(TableName name, SqlText text, boolean foldsNames) {
        int utf8mb4 = text.dialect().version() < FIRST_WITH_0900
                ? Collation.UTF8MB4_GENERAL_CI
                : Collation.UTF8MB4_0900_AI_CI;
        LoggedStatement statement = new LoggedStatement(text, name.database(), utf8mb4, utf8mb4, true, false, false);
        SourceSchema empty = new SourceSchema(false, foldsNames);
        return orUnknown(() ->
                new TableDdl(statement, name, empty, true).create(text.parse().name()));
    }

    /** Whatever the statement holds, following it must not stop a channel that needs no definition. */
    static TableState orUnknown(Supplier<TableState> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            return new TableState.Unknown(requireNonNullElse(e.getMessage(), "baton cannot read the statement"));
        }
    }

    /** The columns that an ALTER TABLE renames: the old name in lower case, and the new as it is spelt. */
    static Map<String, String> renamedColumns(SqlText text, Name table) {
        Map<String, String> names = new LinkedHashMap<>();
        for (Element element : Element.of(text, table)) {
            if (element.renamesColumn()) {
                names.put(element.columnName(), element.speltNewName());
            }
        }
        return Collections.unmodifiableMap(names);
    }

    SourceTable create(Name spelt) {
        Cursor in = text.cursorAfter(spelt);
        if (text.holdsQuery() || !in.at("(")) {
            throw new IllegalArgumentException("a query gave the table its columns");
        }
        Element.of(text, spelt).forEach(this::read);
        in.skipTerm();
        options.read(in);
        return build(new SourceTable(collation(this::databaseCollation), true, List.of(), List.of(), List.of()));
    }

    SourceTable alter(SourceTable old, Name spelt) {
        for (Element element : Element.of(text, spelt)) {
            if (element.changesOnlyStorage()) {
                break;
            }
            read(element);
        }
        if (options.converts()
                && options.charset().equals("default")
                && !schema.fold(statement.database()).equals(name.database())) {
            throw new IllegalArgumentException("it converts the table to the default of another database");
        }
        // The server then gives the table the session's default collation, but its new columns the built-in one.
        if (options.charset().equals("utf8mb4")
                && options.collation().isEmpty()
                && !definitions.isEmpty()
                && text.dialect().version() >= FIRST_WITH_0900
                && statement.utf8mb4Collation() != Collation.UTF8MB4_0900_AI_CI) {
            throw new IllegalArgumentException(
                    "it sets utf8mb4 and defines columns under another default_collation_for_utf8mb4");
        }
        return build(old);
    }

    private void read(Element element) {
        Cursor in = text.cursor(element.body());
        if (element.isColumn()) {
            readColumn(element.verb(), in);
        } else if (element.verb().equals("RENAME") && !in.at("INDEX") && !in.at("KEY")) {
            in.skipAll(Set.of("TO", "AS", "="));
            in.name();
        } else if (!element.verb().isEmpty()) {
            keys.read(element.verb(), in);
        }
        options.read(in);
    }

    private void readColumn(String verb, Cursor in) {
        String spelt = in.nameOf(in.take());
        String column = Names.lower(spelt);
        switch (verb) {
            case "ADD" -> define("", spelt, in);
            case "MODIFY" -> define(column, spelt, in);
            case "CHANGE" -> define(column, in.nameOf(in.take()), in);
            case "DROP" -> {
                dropped.add(column);
                in.skipAll(Set.of("RESTRICT", "CASCADE"));
            }
            case "RENAME" -> {
                in.require("TO");
                renamed.put(column, in.nameOf(in.take()));
            }
            default -> {
                if (in.accept("SET", "DEFAULT")) {
                    in.value();
                } else if (in.accept("SET", "VISIBLE") || in.accept("SET", "INVISIBLE")) {
                    invisible.put(column, in.previous().is("INVISIBLE"));
                } else if (!in.accept("DROP", "DEFAULT")) {
                    throw in.unknown();
                }
            }
        }
    }

    private void define(String oldName, String column, Cursor in) {
        ColumnSyntax syntax = new ColumnSyntax(text, in);
        definitions.add(new Definition(oldName, column, syntax));
        String lowerCase = Names.lower(column);
        if (syntax.primary()) {
            keys.add(KeySyntax.inline(Kind.PRIMARY, lowerCase, null));
        }
        if (syntax.unique()) {
            keys.add(KeySyntax.inline(Kind.UNIQUE, lowerCase, null));
        }
        if (syntax.reference() != null && text.dialect().version() >= Reference.FIRST_INLINE) {
            keys.add(KeySyntax.inline(Kind.FOREIGN, lowerCase, syntax.reference()));
        }
    }

    private SourceTable build(SourceTable old) {
        Collation collation = collation(old::collation);
        List<Column> columns = new ArrayList<>();
        // Old keys find their columns by name, and so pass to a new column that takes a dropped one's name.
        Map<String, String> newNames = new HashMap<>();
        keepOldColumns(old, collation, columns, newNames);
        for (Definition definition : definitions) {
            place(definition, collation, columns);
            if (definition.oldName().isEmpty()) {
                String added = Names.lower(definition.name());
                String rival = newNames.get(added);
                if (rival == null || SourceTable.indexOf(columns, added) < SourceTable.indexOf(columns, rival)) {
                    newNames.put(added, added);
                }
            }
        }
        // A generated primary key stays first, whatever is put FIRST.
        if (!old.columns().isEmpty()
                && old.hasGeneratedKey()
                && columns.contains(old.columns().get(0))) {
            columns.add(0, columns.remove(columns.indexOf(old.columns().get(0))));
        }
        Set<String> names = columns.stream().map(Column::lowerCaseName).collect(Collectors.toSet());
        if (columns.isEmpty() || names.size() < columns.size()) {
            throw new IllegalArgumentException("it leaves no column, or two of one name");
        }
        columns.replaceAll(column -> column.withReferences(
                column.references().stream().filter(names::contains).toList()));
        boolean keepsForeignKeys = options.engine().isEmpty()
                ? old.keepsForeignKeys()
                : Set.of("innodb", "innobase", "ndb", "ndbcluster").contains(options.engine());
        return keys.build(old, new SourceTable(collation, keepsForeignKeys, columns, List.of(), List.of()), newNames);
    }

    private void keepOldColumns(
            SourceTable old, Collation collation, List<Column> columns, Map<String, String> newNames) {
        Map<String, Definition> changes = new HashMap<>();
        definitions.forEach(definition -> changes.put(definition.oldName(), definition));
        changes.remove("");
        for (Column column : old.columns()) {
            String oldName = column.lowerCaseName();
            if (dropped.remove(oldName)) {
                continue;
            }
            Definition change = changes.remove(oldName);
            Column kept = change != null
                    ? column(change, collation)
                    : (options.converts() ? SourceColumns.converted(column, collation) : column)
                            .withName(requireNonNullElse(renamed.remove(oldName), column.name()))
                            .withInvisible(requireNonNullElse(invisible.remove(oldName), column.invisible()));
            columns.add(kept);
            newNames.put(oldName, kept.lowerCaseName());
        }
        List.of(dropped, changes.keySet(), renamed.keySet(), invisible.keySet())
                .forEach(left -> requireNone("column", left));
    }

    private void place(Definition definition, Collation collation, List<Column> columns) {
        String after = definition.syntax().after();
        if (after == null && !definition.oldName().isEmpty()) {
            return;
        }
        Column column = definition.oldName().isEmpty()
                ? column(definition, collation)
                : columns.remove(SourceTable.indexOf(columns, definition.name()));
        int place = after == null ? columns.size() : SourceTable.indexOf(columns, after) + 1;
        if (place == 0 && after != null && !after.isEmpty()) {
            throw missing("column " + after);
        }
        columns.add(place, column);
    }

    private Column column(Definition definition, Collation collation) {
        Column column =
                SourceColumns.of(definition.name(), definition.syntax(), statement, collation, options.converts());
        return asListed ? column.withNullable(!definition.syntax().saysNotNull()) : column;
    }

    private Collation collation(Supplier<Collation> inherited) {
        return collation(options, statement, options.charset().equals("default") ? this::databaseCollation : inherited);
    }

    /** The default collation that the options of a table or a database give. */
    static Collation collation(TableOptions options, LoggedStatement statement, Supplier<Collation> inherited) {
        String charset = options.charset().equals("default") ? "" : options.charset();
        return charset.isEmpty() && options.collation().isEmpty()
                ? inherited.get()
                : DataType.collationOf(
                        charset,
                        options.collation(),
                        Collation.BINARY,
                        SourceColumns.collation(statement.utf8mb4Collation()));
    }

    private Collation databaseCollation() {
        SourceSchema.Database database = schema.database(name.database());
        if (database != null && database.collation() != null) {
            return database.collation();
        } else if (text.dialect().version() < FIRST_WITH_0900) {
            throw new IllegalArgumentException("the default collation of its database is not known");
        }
        // Most databases have this one. From 8.0 on each table map has the collations, and so shows if it is wrong.
        return SourceColumns.collation(statement.serverCollation());
    }

    /** @param unmatched the names that the statement has, and that the table turned out to lack */
    static void requireNone(String kind, Set<String> unmatched) {
        if (!unmatched.isEmpty()) {
            throw missing(kind + " " + unmatched.iterator().next());
        }
    }

    static IllegalArgumentException missing(String what) {
        return new IllegalArgumentException("a statement names " + what + ", which the recorded definition lacks");
    }
}
