package dev.baton.applier.schema.sql;

import dev.baton.filters.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An object's name as a statement spells it, and the bytes it takes there. */
public record Name(@Nullable String database, String object, int start, int end) {
    /** The object that the first one or two of these dotted parts name. */
    public static Name of(SqlText text, List<Token> parts) {
        Token first = parts.get(0);
        Token last = parts.get(Math.min(1, parts.size() - 1));
        return new Name(parts.size() == 1 ? null : text.nameOf(first), text.nameOf(last), first.start(), last.end());
    }

    public TableName in(String defaultDatabase) {
        return new TableName(database != null ? database : defaultDatabase, object);
    }
}
