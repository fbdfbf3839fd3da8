package dev.baton.io.source;

import java.util.List;
import java.util.Map;

/** Runs queries on a source, through JDBC or on a replica's connection. */
@FunctionalInterface
public interface SourceQueries<E extends Exception> {
    /** Each row by its columns' names, with empty text for NULL. */
    List<Map<String, String>> records(String sql) throws E;

    default List<String> column(String sql) throws E {
        return records(sql).stream().map(row -> row.values().iterator().next()).toList();
    }
}
