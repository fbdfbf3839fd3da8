package dev.baton.filters;

/** A table, or any other object that lives in a database. */
public record TableName(String database, String table) {
    @Override
    public String toString() {
        return database + "." + table;
    }
}
