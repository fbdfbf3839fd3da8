package dev.baton.applier.schema.source;

import dev.baton.filters.TableName;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@link SourceSchema} as rows of text, for a table or a file. A database's row has an empty table name. */
public final class SchemaRows {
    /** The row for what holds of the whole schema. */
    public static final TableName HEADER = new TableName("", "");

    private static final String ALL_DATABASES = "all-databases";
    private static final String FOLDS_NAMES = "folds-names";

    private SchemaRows() {}

    public static TableName keyOf(String database) {
        return new TableName(database, "");
    }

    /** The row's text, or null if the schema has no such row. */
    public static @Nullable String get(SourceSchema schema, TableName key) {
        if (key.equals(HEADER)) {
            return (schema.listsAllDatabases() ? ALL_DATABASES : "some-databases") + " "
                    + (schema.foldsNames() ? FOLDS_NAMES : "keeps-names");
        } else if (key.table().isEmpty()) {
            SourceSchema.Database database = schema.database(key.database());
            return database == null ? null : database.toText();
        }
        return schema.text(key);
    }

    /** All but the header. */
    public static List<TableName> keys(SourceSchema schema) {
        return Stream.concat(schema.databases().keySet().stream().map(SchemaRows::keyOf), schema.tables().stream())
                .toList();
    }

    /** @param header may have further words of the caller's */
    public static SourceSchema parse(String header, Map<TableName, String> rows) {
        SourceSchema schema = new SourceSchema(header.contains(ALL_DATABASES), header.contains(FOLDS_NAMES));
        rows.forEach((key, text) -> put(schema, key, text));
        return schema;
    }

    public static void put(SourceSchema schema, TableName key, String text) {
        if (!key.table().isEmpty()) {
            schema.putText(key, text);
        } else if (!key.equals(HEADER)) {
            schema.put(key.database(), SourceSchema.Database.fromText(text));
        }
    }
}
