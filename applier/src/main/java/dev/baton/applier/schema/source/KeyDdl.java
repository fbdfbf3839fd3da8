package dev.baton.applier.schema.source;

import static java.util.Objects.requireNonNullElse;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.schema.source.SourceTable.Column;
import dev.baton.applier.schema.source.SourceTable.ForeignKey;
import dev.baton.applier.schema.source.SourceTable.Index;
import dev.baton.applier.schema.source.SourceTable.IndexPart;
import dev.baton.applier.schema.sql.Cursor;
import dev.baton.applier.schema.sql.KeySyntax;
import dev.baton.applier.schema.sql.KeySyntax.Kind;
import dev.baton.applier.schema.sql.Reference;
import dev.baton.applier.schema.sql.SqlText;
import dev.baton.applier.schema.types.DataType;
import dev.baton.filters.Names;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The part of {@link TableDdl} that follows indexes and foreign keys, with the names that the server gives them. */
final class KeyDdl {
    private static final String PRIMARY = "primary";
    private static final int FIRST_TO_IGNORE_INDEX_NAME = 80016;

    private static final int FIRST_WITH_DESCENDING = 80000;
    private static final int FIRST_TO_MAKE_SPATIAL = 80000;

    private final SqlText text;
    private final TableName name;
    private final SourceSchema schema;
    private final List<KeySyntax> added = new ArrayList<>();
    private final Set<String> droppedKeys = new HashSet<>();
    private final Set<String> droppedForeignKeys = new HashSet<>();
    private final Set<String> droppedConstraints = new HashSet<>();
    private final Map<String, String> renamed = new HashMap<>();
    /** Whether the text lists the indexes that the table has, so that none is to be added or dropped. */
    private final boolean asListed;

    KeyDdl(SqlText text, TableName name, SourceSchema schema, boolean asListed) {
        this.asListed = asListed;
        this.text = text;
        this.name = name;
        this.schema = schema;
    }

    /** The start of the names that the server gives to a table's foreign keys. */
    static String generatedPrefix(TableName table) {
        return Names.lower(table.table()) + "_ibfk_";
    }

    void add(KeySyntax key) {
        if (key.kind() != Kind.CHECK) {
            added.add(key);
        }
    }

    void read(String verb, Cursor in) {
        if (verb.equals("ADD")) {
            add(KeySyntax.parse(in));
        } else if (verb.equals("ALTER")) {
            in.take();
            in.take();
            in.skipAll(Set.of("VISIBLE", "INVISIBLE", "NOT", "ENFORCED"));
        } else if (in.accept("PRIMARY", "KEY")) {
            droppedKeys.add(PRIMARY);
        } else if (in.accept("FOREIGN", "KEY")) {
            droppedForeignKeys.add(in.lowerCaseName());
        } else if (in.accept("CONSTRAINT")) {
            droppedConstraints.add(in.lowerCaseName());
        } else if (in.accept("CHECK")) {
            in.take();
        } else if (!in.accept("INDEX") && !in.accept("KEY")) {
            throw in.unknown();
        } else if (verb.equals("DROP")) {
            droppedKeys.add(in.lowerCaseName());
        } else {
            String old = in.lowerCaseName();
            in.require("TO");
            renamed.put(old, in.lowerCaseName());
        }
    }

    /**
     * @param table the new one, without keys
     * @param newNames what became of each old column
     */
    SourceTable build(SourceTable old, SourceTable table, Map<String, String> newNames) {
        List<Index> keys = keptKeys(old, table, newNames);
        for (KeySyntax syntax : added) {
            if (syntax.kind() != Kind.FOREIGN || !asListed) {
                Index key = key(syntax, table);
                // The catalog does not tell which indexes are implicit, so the server may have dropped this one before.
                keys.removeIf(stale -> stale.kind() == Kind.KEY
                        && !key.implicit()
                        && !key.name().isEmpty()
                        && stale.name().equals(key.name()));
                keys.add(key);
            }
        }
        keys = named(asListed ? keys : withoutRedundant(keys));
        List<String> primaryKey = SourceTable.primaryKey(keys);
        return new SourceTable(
                table.collation(),
                table.keepsForeignKeys(),
                table.columns().stream()
                        .map(column ->
                                primaryKey.contains(column.lowerCaseName()) ? column.withNullable(false) : column)
                        .toList(),
                keys,
                table.keepsForeignKeys() ? foreignKeys(old, primaryKey, newNames) : List.of());
    }

    private List<Index> keptKeys(SourceTable old, SourceTable table, Map<String, String> newNames) {
        List<Index> keys = new ArrayList<>();
        for (Index key : old.keys()) {
            boolean isConstraint = key.kind() == Kind.PRIMARY || key.kind() == Kind.UNIQUE;
            if (droppedKeys.remove(key.name()) || (isConstraint && droppedConstraints.contains(key.name()))) {
                continue;
            }
            List<IndexPart> parts = new ArrayList<>();
            for (IndexPart part : key.parts()) {
                String column =
                        part.isExpression() ? null : newNames.get(part.columns().get(0));
                if (column != null) {
                    parts.add(
                            part(column, takesPrefix(key.kind()) ? prefixOf(part, old) : 0, part.descending(), table));
                } else if (part.isExpression()) {
                    // The server lets none of its columns go, so one that is missing was a keyword.
                    parts.add(new IndexPart(
                            part.columns().stream()
                                    .filter(word -> table.indexOf(word) >= 0)
                                    .toList(),
                            0,
                            part.descending(),
                            true));
                }
            }
            String newName = renamed.remove(key.name());
            // With such a prefix, the server finds no other index to start with the same parts.
            boolean givesWay = key.implicit()
                    && newName == null
                    && key.parts().stream().allMatch(part -> prefixOf(part, old) == 0);
            if (!parts.isEmpty()) {
                keys.add(new Index(requireNonNullElse(newName, key.name()), key.kind(), List.copyOf(parts), givesWay));
            }
        }
        TableDdl.requireNone("index", droppedKeys);
        TableDdl.requireNone("index", renamed.keySet());
        return keys;
    }

    /** If an ENUM or SET becomes a string, the server takes the size of its values for a prefix. */
    private static int prefixOf(IndexPart part, SourceTable old) {
        DataType type = column(old, part.columns().get(0)).type();
        return type.members().isEmpty()
                ? part.prefix()
                : type.wire().size() / type.collation().maxCharacterBytes();
    }

    private static boolean takesPrefix(Kind kind) {
        return kind != Kind.FULLTEXT && kind != Kind.SPATIAL;
    }

    private Index key(KeySyntax syntax, SourceTable table) {
        List<IndexPart> parts = new ArrayList<>();
        for (KeySyntax.Part part : syntax.parts()) {
            boolean descending = part.descending() && text.dialect().version() >= FIRST_WITH_DESCENDING;
            List<String> names = text.namesIn(part.expression()).stream()
                    .filter(word -> table.indexOf(word) >= 0)
                    .toList();

            parts.add(
                    part.expression().isEmpty()
                            ? part(part.column(), takesPrefix(syntax.kind()) ? part.prefix() : 0, descending, table)
                            : new IndexPart(names, 0, descending, true));
        }
        boolean foreign = syntax.kind() == Kind.FOREIGN;
        String given =
                syntax.name().isEmpty() || (foreign && !syntax.constraint().isEmpty())
                        ? syntax.constraint()
                        : syntax.name();
        boolean spatial = syntax.kind() == Kind.KEY
                && !parts.get(0).isExpression()
                && column(table, parts.get(0).columns().get(0)).type().wire().type() == ColumnType.GEOMETRY
                && syntax.parts().get(0).prefix() == 0
                && text.dialect().version() >= FIRST_TO_MAKE_SPATIAL;
        return new Index(
                syntax.kind() == Kind.PRIMARY ? PRIMARY : given,
                foreign ? Kind.KEY : spatial ? Kind.SPATIAL : syntax.kind(),
                List.copyOf(parts),
                foreign || syntax.implicit());
    }

    /** A prefix that covers its whole column is none. A BLOB always has one. */
    private static IndexPart part(String name, int prefix, boolean descending, SourceTable table) {
        DataType type = column(table, name).type();
        long longest = SourceColumns.characters(type) - (type.wire().type() == ColumnType.BLOB ? 0 : 1);
        return new IndexPart(List.of(name), prefix <= longest ? prefix : 0, descending, false);
    }

    private static Column column(SourceTable table, String name) {
        Column column = table.column(name);
        if (column == null) {
            throw TableDdl.missing("column " + name);
        }
        return column;
    }

    /** An implicit index gives way to any that starts with its columns; of two equal implicit ones, the later stays. */
    private static List<Index> withoutRedundant(List<Index> keys) {
        List<Index> kept = new ArrayList<>();
        for (Index key : keys) {
            if (kept.stream().noneMatch(earlier -> givesWay(key, earlier) && !givesWay(earlier, key))) {
                kept.stream()
                        .filter(earlier -> givesWay(earlier, key))
                        .findFirst()
                        .ifPresent(kept::remove);
                kept.add(key);
            }
        }
        return kept;
    }

    private static boolean givesWay(Index key, Index other) {
        return key.implicit()
                && takesPrefix(other.kind())
                && Collections.indexOfSubList(other.parts(), key.parts()) == 0;
    }

    private static List<Index> named(List<Index> keys) {
        Set<String> taken = new HashSet<>(Set.of(PRIMARY));
        List<Index> named = new ArrayList<>();
        for (Index key : keys) {
            IndexPart first = key.parts().get(0);
            String base =
                    first.isExpression() ? "functional_index" : first.columns().get(0);
            String name = key.name().isEmpty() ? base : key.name();
            for (int number = 2; key.name().isEmpty() && taken.contains(name); number++) {
                name = base + "_" + number;
            }
            if (!taken.add(name) && key.kind() != Kind.PRIMARY) {
                throw new IllegalArgumentException("it leaves two indexes named " + name);
            }
            named.add(key.withName(name));
        }
        return named;
    }

    private List<ForeignKey> foreignKeys(SourceTable old, List<String> primaryKey, Map<String, String> newNames) {
        List<ForeignKey> keys = new ArrayList<>();
        String prefix = generatedPrefix(name);
        int number = old.lastForeignKeyNumber(name);
        for (ForeignKey key : old.foreignKeys()) {
            if (!droppedForeignKeys.remove(key.name()) && !droppedConstraints.contains(key.name())) {
                ForeignKey kept = key.with(key.name(), renamed(key.columns(), newNames));
                keys.add(
                        key.parent().equals(name)
                                ? kept.withParent(name, renamed(key.parentColumns(), newNames))
                                : kept);
            }
        }
        TableDdl.requireNone("foreign key", droppedForeignKeys);
        for (KeySyntax key : added) {
            Reference reference = key.reference();
            if (reference == null) {
                continue;
            }
            if (!key.name().equals(key.constraint())
                    && !key.name().isEmpty()
                    && !old.columns().isEmpty()
                    && text.dialect().version() < FIRST_TO_IGNORE_INDEX_NAME) {
                throw new IllegalArgumentException("the name of a new foreign key depends on the ALTER's algorithm");
            }
            TableName parent = schema.fold(reference.parent().in(name.database()));
            keys.add(new ForeignKey(
                    key.constraint().isEmpty() ? prefix + ++number : key.constraint(),
                    key.parts().stream().map(KeySyntax.Part::column).toList(),
                    parent,
                    !reference.columns().isEmpty()
                            ? reference.columns()
                            : parent.equals(name) ? primaryKey : primaryKeyOf(parent),
                    reference.onDelete(),
                    reference.onUpdate()));
        }
        return keys;
    }

    private List<String> primaryKeyOf(TableName parent) {
        if (schema.table(parent) instanceof SourceTable table) {
            return table.primaryKey();
        }
        throw new IllegalArgumentException("the primary key of " + parent + ", to which it refers, is not known");
    }

    static List<String> renamed(List<String> columns, Map<String, String> newNames) {
        return columns.stream()
                .map(column -> Names.lower(newNames.getOrDefault(column, column)))
                .toList();
    }
}
