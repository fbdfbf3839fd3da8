package dev.baton.copy.target;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventHeader;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.filters.TableName;
import java.time.Instant;
import java.util.Locale;

/**
 * An object of the source, with the statement that creates it.
 *
 * @param name for a database, with an empty second part
 * @param status the session's settings, in the form in which the source logs them
 */
public record SchemaObject(Type type, TableName name, byte[] status, byte[] sql) {
    /** Named as in SHOW CREATE, and in an order in which they can be created. */
    public enum Type {
        /** A spatial reference system. The second part of its name is its id. */
        SRS,
        TABLESPACE,
        DATABASE,
        TABLE,
        /** No object, but the clauses of an ALTER TABLE that drop defaults, which no CREATE TABLE can say. */
        DROPPED_DEFAULTS,
        FUNCTION,
        PROCEDURE,
        VIEW,
        TRIGGER,
        EVENT,
        /** No object, but the step that gives a database of the target the collation in the name's second part. */
        COLLATION;

        public String describe(TableName name) {
            if (this == COLLATION) {
                return "the collation of database " + name.database();
            }
            if (this == DROPPED_DEFAULTS) {
                return "the columns without a default of " + name;
            }
            String kind = this == SRS ? "spatial reference system" : name().toLowerCase(Locale.ROOT);
            return kind + " "
                    + (this == DATABASE ? name.database() : name.database().isEmpty() ? name.table() : name);
        }
    }

    SchemaObject with(byte[] otherSql) {
        return new SchemaObject(type, name, status, otherSql);
    }

    /** The statement as the source would log it at that time. */
    QueryEvent asLogged(Instant time) {
        byte[] header = new EventHeader(time.getEpochSecond(), EventType.QUERY, 0, 0, 0).build(new byte[0], false);
        Event event = new Event(header, new FormatDescription(0, 0, false, 0, false), "the source's schema", 0);
        return new QueryEvent(event, 0, 0, status, name.database(), sql, null);
    }

    @Override
    public String toString() {
        return type.describe(name);
    }
}
