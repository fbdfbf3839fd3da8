package dev.baton.applier.write.rows.sql;

/** No SQL statement can store the value. The message names its kind, and the caller adds the column. */
final class UnstorableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    UnstorableException(String kind) {
        super(kind);
    }
}
