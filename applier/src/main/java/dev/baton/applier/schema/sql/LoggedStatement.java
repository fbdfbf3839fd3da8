package dev.baton.applier.schema.sql;

/**
 * A statement, with the parts of its session on the source that decide what a definition means.
 *
 * @param text in a dialect that has the source's version
 * @param database the default one, or empty
 * @param utf8mb4Collation {@code default_collation_for_utf8mb4}
 * @param explicitTimestamps {@code explicit_defaults_for_timestamp}
 * @param usesTemporaryTables whether one of its names may stand for a temporary table
 * @param failed whether it ended with an error on the source, and so did only part of its work
 */
public record LoggedStatement(
        SqlText text,
        String database,
        int serverCollation,
        int utf8mb4Collation,
        boolean explicitTimestamps,
        boolean usesTemporaryTables,
        boolean failed) {
    /** From this version on, the log tells a client's CREATE TABLE from one that the server wrote. */
    public static final int FIRST_TO_LOG_DATABASES = 50600;
}
