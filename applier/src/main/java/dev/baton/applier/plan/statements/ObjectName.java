package dev.baton.applier.plan.statements;

import dev.baton.filters.TableName;

/** An object that is neither a table nor a view. For a database, the name's second part is empty. */
public record ObjectName(Type type, TableName name) {
    /** Named as in SHOW CREATE. */
    public enum Type {
        DATABASE,
        PROCEDURE,
        FUNCTION,
        EVENT,
        TRIGGER
    }
}
