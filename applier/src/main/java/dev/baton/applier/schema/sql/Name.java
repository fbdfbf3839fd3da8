package dev.baton.applier.schema.sql;

import dev.baton.filters.TableName;
import org.jspecify.annotations.Nullable;

/** An object's name as a statement spells it, and the bytes it takes there. */
public record Name(@Nullable String database, String object, int start, int end) {
    public TableName in(String defaultDatabase) {
        return new TableName(database != null ? database : defaultDatabase, object);
    }
}
