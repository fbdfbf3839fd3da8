package dev.baton.applier.schema.source;

import dev.baton.applier.schema.sql.LoggedStatement;
import dev.baton.filters.TableName;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one statement does to the source's definitions. Apply the drops first: a database can be in both lists.
 *
 * @param tables the new state of each table that changed, with those whose foreign keys follow a renamed parent
 * @param droppedTables the names that are gone, with the old names of renamed tables and all of a dropped database
 * @param renamedTables each table's name before the statement and after it, also if the table is unknown
 * @param renamedColumns of the one table that an ALTER TABLE names: the old name in lower case, and the new as spelt
 * @param template the table that a CREATE TABLE is LIKE
 */
public record SchemaChange(
        Map<TableName, TableState> tables,
        Set<TableName> droppedTables,
        Map<String, SourceSchema.Database> databases,
        Set<String> droppedDatabases,
        Map<TableName, TableName> renamedTables,
        Map<String, String> renamedColumns,
        @Nullable TableName template) {
    /** Works out a statement's effect. It changes nothing, and throws nothing for any text. */
    public static SchemaChange of(LoggedStatement statement, SourceSchema schema) {
        return new SchemaDdl(statement, schema).change();
    }

    public boolean isEmpty() {
        return tables.isEmpty() && droppedTables.isEmpty() && databases.isEmpty() && droppedDatabases.isEmpty();
    }

    public SchemaChange withTables(Map<TableName, TableState> others) {
        return new SchemaChange(
                others, droppedTables, databases, droppedDatabases, renamedTables, renamedColumns, template);
    }
}
