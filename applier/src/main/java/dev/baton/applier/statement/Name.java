package dev.baton.applier.statement;

import dev.baton.filters.TableName;
import org.jspecify.annotations.Nullable;

/** An object's name as a statement spells it, and the bytes it takes there. */
record Name(@Nullable String database, String object, int start, int end) {
    TableName in(String defaultDatabase) {
        return new TableName(database != null ? database : defaultDatabase, object);
    }
}
