package dev.baton.applier.schema.source;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.source.SourceTable.Column;
import dev.baton.applier.schema.source.SourceTable.ForeignKey;
import dev.baton.applier.schema.source.SourceTable.Index;
import dev.baton.applier.schema.source.SourceTable.IndexPart;
import dev.baton.applier.schema.sql.SqlText;
import dev.baton.filters.TableName;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The stored form of a {@link TableState}. It is SQL, so that people can read it and it needs no parser of its own.
 * An expression is reduced to the list of columns that it names.
 */
final class TableText {
    private static final String UNKNOWN = "unknown: ";
    private static final String NEEDED = "unknown and needed: ";
    /** Matches quoted text too, so that no mark is found in there. */
    private static final Pattern IMPLICIT_MARK = Pattern.compile("(`[^`]*+`|'[^']*+')| GENERATED");

    private TableText() {}

    static TableState parse(String text) {
        if (text.startsWith(UNKNOWN) || text.startsWith(NEEDED)) {
            return new TableState.Unknown(text.substring(text.indexOf(": ") + 2), text.startsWith(NEEDED));
        }
        return TableDdl.ofShowCreate(new TableName("", "t"), new SqlText("CREATE TABLE t " + text), false);
    }

    static String format(TableState state) {
        if (!(state instanceof SourceTable table)) {
            TableState.Unknown unknown = (TableState.Unknown) state;
            return (unknown.needsNames() ? NEEDED : UNKNOWN) + unknown.reason();
        }
        StringJoiner items = new StringJoiner(",", "(", ")");
        table.columns().forEach(column -> items.add(column(column, table.collation())));
        table.keys().forEach(key -> items.add(key(key)));
        table.foreignKeys().forEach(key -> items.add(foreignKey(key)));
        return items + " COLLATE " + table.collation().name() + (table.keepsForeignKeys() ? "" : " ENGINE other");
    }

    static String withoutImplicitMarks(String text) {
        return IMPLICIT_MARK.matcher(text).replaceAll("$1");
    }

    private static String column(Column column, Collation usual) {
        Collation collation = column.type().collation();
        boolean hasCollation = !collation.equals(Collation.BINARY)
                || column.type().wire().type().hasMembers();
        String filling = switch (column.filling()) {
            case AUTO_INCREMENT -> " AUTO_INCREMENT";
            case VIRTUAL, STORED -> " AS " + names(column.references()) + " " + column.filling();
            default -> "";
        };
        return Sql.name(column.name()) + " " + column.type().sqlType()
                + (hasCollation && !collation.equals(usual) ? " COLLATE " + collation.name() : "")
                + filling
                + (column.nullable() ? "" : " NOT NULL")
                + (column.invisible() ? " INVISIBLE" : "");
    }

    private static String key(Index key) {
        return key.kind() + " " + Sql.name(key.name())
                + key.parts().stream().map(IndexPart::sql).collect(Collectors.joining(",", "(", ")"))
                + (key.implicit() ? " GENERATED" : "");
    }

    private static String foreignKey(ForeignKey key) {
        return "CONSTRAINT " + Sql.name(key.name()) + " FOREIGN KEY" + names(key.columns())
                + " REFERENCES " + Sql.name(key.parent()) + names(key.parentColumns())
                + (key.onDelete().isEmpty() ? "" : " ON DELETE " + key.onDelete())
                + (key.onUpdate().isEmpty() ? "" : " ON UPDATE " + key.onUpdate());
    }

    static String names(List<String> names) {
        return names.stream().map(Sql::name).collect(Collectors.joining(",", "(", ")"));
    }
}
