package dev.baton.applier.schema.sql;

import java.util.List;
import java.util.Set;

/**
 * What a statement is and what it changes.
 *
 * @param names as each form describes
 */
public record ParsedStatement(Form form, List<Name> names, Set<Trait> traits) {
    public enum Form {
        /** The tables written. */
        DML,
        /** The function whose side effects the source logged as a SELECT, if it is one. */
        CALL,
        CREATE_TABLE,
        /** The table, then the one it exchanges a partition with. Also index DDL and TRUNCATE. */
        ALTER_TABLE,
        /** The old name and the new. */
        ALTER_AND_RENAME,
        /** Old and new names in turn. */
        RENAME,
        /** The tables or views. */
        DROP,
        /** The tables of ANALYZE, OPTIMIZE, REPAIR or FLUSH. */
        MAINTENANCE,
        VIEW,
        /** The trigger, then its table. */
        CREATE_TRIGGER,
        DROP_TRIGGER,
        PROCEDURE,
        FUNCTION,
        LIBRARY,
        /** The event, then its new name if it gets one. */
        EVENT,
        /** The database, as a name without a qualifier. */
        CREATE_DATABASE,
        /** Likewise, or nothing for the default database. */
        ALTER_DATABASE,
        DROP_DATABASE,
        /** What a GRANT or REVOKE is on, where {@code *} stands for all. */
        ACCOUNT,
        FLUSH_PRIVILEGES,
        OTHER
    }

    public enum Trait {
        /** Running it twice equals running it once. */
        REPEATABLE,
        /** It changes rows and no definition. */
        HIDDEN_EFFECT,
        TEMPORARY,
        /** Its names are views. */
        VIEW,
        /** A grant whose object is a routine. */
        ON_ROUTINE
    }

    /** The first of the names. */
    public Name name() {
        return names.get(0);
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }
}
