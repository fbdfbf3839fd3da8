package dev.baton.applier.schema.source;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.sql.KeySyntax;
import dev.baton.applier.schema.types.DataType;
import dev.baton.filters.Names;
import dev.baton.filters.TableName;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A table's definition on the source. A column's own name is as it was declared; all other names of columns, keys and
 * constraints are in lower case.
 *
 * @param collation the default for new columns
 * @param keepsForeignKeys false for an engine such as MyISAM, which accepts them and forgets them
 * @param columns in the order of a row image, with the invisible ones
 * @param keys sorted by name, as are the foreign keys
 */
public record SourceTable(
        Collation collation,
        boolean keepsForeignKeys,
        List<Column> columns,
        List<Index> keys,
        List<ForeignKey> foreignKeys)
        implements TableState {
    public SourceTable {
        columns = List.copyOf(columns);
        keys = keys.stream().sorted(Comparator.comparing(Index::name)).toList();
        foreignKeys = foreignKeys.stream()
                .sorted(Comparator.comparing(ForeignKey::name))
                .toList();
    }

    /**
     * A column, without its default value.
     *
     * @param filling AUTO_INCREMENT, VIRTUAL, STORED, or else CONSTANT
     * @param references the columns that its expression names, sorted. A keyword spelt as a column counts too
     */
    public record Column(
            String name,
            DataType type,
            boolean unsigned,
            boolean nullable,
            boolean invisible,
            ColumnDefinition.Filling filling,
            List<String> references) {
        /** In the form that the type checks and the row rules take. */
        public ColumnDefinition definition() {
            return type.column(name, unsigned, nullable, null, filling);
        }

        /** This ENUM or SET with other names for its members. */
        public Column withMembers(List<String> members) {
            return withType(SourceColumns.withMembers(type, members));
        }

        public String lowerCaseName() {
            return Names.lower(name);
        }

        Column withName(String newName) {
            return new Column(newName, type, unsigned, nullable, invisible, filling, references);
        }

        Column withType(DataType newType) {
            return new Column(name, newType, unsigned, nullable, invisible, filling, references);
        }

        Column withInvisible(boolean hidden) {
            return new Column(name, type, unsigned, nullable, hidden, filling, references);
        }

        Column withNullable(boolean takesNull) {
            return new Column(name, type, unsigned, takesNull, invisible, filling, references);
        }

        Column withReferences(List<String> names) {
            return new Column(name, type, unsigned, nullable, invisible, filling, names);
        }
    }

    /** @param implicit whether the server made it for a foreign key, and so drops it once another can serve */
    public record Index(String name, KeySyntax.Kind kind, List<IndexPart> parts, boolean implicit) {
        Index withName(String newName) {
            return new Index(newName, kind, parts, implicit);
        }
    }

    /**
     * A column, or an expression.
     *
     * @param columns the one column, or those that the expression names
     * @param prefix in characters; 0 for the whole column
     */
    public record IndexPart(List<String> columns, int prefix, boolean descending, boolean isExpression) {
        /** An expression is only the list of its columns here. */
        public String sql() {
            String subject = isExpression
                    ? TableText.names(columns)
                    : Sql.name(columns.get(0)) + (prefix == 0 ? "" : "(" + prefix + ")");
            return descending ? subject + " DESC" : subject;
        }
    }

    /** The actions are those of {@link Reference}. */
    public record ForeignKey(
            String name,
            List<String> columns,
            TableName parent,
            List<String> parentColumns,
            String onDelete,
            String onUpdate) {
        ForeignKey with(String newName, List<String> newColumns) {
            return new ForeignKey(newName, newColumns, parent, parentColumns, onDelete, onUpdate);
        }

        ForeignKey withParent(TableName table, List<String> names) {
            return new ForeignKey(name, columns, table, names, onDelete, onUpdate);
        }
    }

    /** The place of the column with this name in any case, or -1. */
    public int indexOf(String column) {
        return indexOf(columns, column);
    }

    /** Null if there is none with this name in any case. */
    public @Nullable Column column(String name) {
        int index = indexOf(name);
        return index < 0 ? null : columns.get(index);
    }

    static int indexOf(List<Column> columns, String name) {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).name().equalsIgnoreCase(name)) {
                return i;
            }
        }
        return -1;
    }

    /** Its columns, or none. */
    public List<String> primaryKey() {
        return primaryKey(keys);
    }

    static List<String> primaryKey(List<Index> keys) {
        return keys.stream()
                .filter(key -> key.kind() == KeySyntax.Kind.PRIMARY)
                .flatMap(key -> key.parts().stream())
                .map(part -> part.columns().get(0))
                .toList();
    }

    /** The highest number in the names that the server has given to its foreign keys, or 0. */
    public int lastForeignKeyNumber(TableName name) {
        String prefix = KeyDdl.generatedPrefix(name);
        return foreignKeys.stream()
                .map(ForeignKey::name)
                .filter(key -> key.matches(Pattern.quote(prefix) + "[1-9][0-9]{0,8}"))
                .mapToInt(key -> Integer.parseInt(key.substring(prefix.length())))
                .max()
                .orElse(0);
    }

    /** Whether its first column is the key that {@code sql_generate_invisible_primary_key} adds. */
    public boolean hasGeneratedKey() {
        Column first = columns.get(0);
        return first.lowerCaseName().equals("my_row_id")
                && first.invisible()
                && first.filling() == ColumnDefinition.Filling.AUTO_INCREMENT
                && first.type().wire().type() == ColumnType.BIGINT
                && primaryKey().equals(List.of("my_row_id"));
    }

    /** The first thing in which a table map contradicts this definition, as a clause; or null if it fits. */
    public @Nullable String mismatch(TableMap map) {
        return TableMapCheck.mismatch(this, map);
    }

    /** The map as a source with {@code binlog_row_metadata=FULL} would have logged it. It must fit. */
    public TableMap complete(TableMap map) {
        return TableMapCompletion.complete(this, map);
    }

    public SourceTable withColumns(List<Column> others) {
        return new SourceTable(collation, keepsForeignKeys, others, keys, foreignKeys);
    }

    SourceTable withoutForeignKeys() {
        return new SourceTable(collation, keepsForeignKeys, columns, keys, List.of());
    }

    SourceTable withForeignKeys(UnaryOperator<ForeignKey> change) {
        return new SourceTable(
                collation,
                keepsForeignKeys,
                columns,
                keys,
                foreignKeys.stream().map(change).toList());
    }
}
