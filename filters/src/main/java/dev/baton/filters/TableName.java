package dev.baton.filters;

import org.jspecify.annotations.Nullable;

/** A table, or any other object that lives in a database. */
public record TableName(String database, String table) {
    public TableName lower() {
        return new TableName(Names.lower(database), Names.lower(table));
    }

    // Spelt out, since linking a record's own methods slows every start.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TableName name && table.equals(name.table) && database.equals(name.database);
    }

    @Override
    public int hashCode() {
        return 31 * database.hashCode() + table.hashCode();
    }

    @Override
    public String toString() {
        return database + "." + table;
    }
}
