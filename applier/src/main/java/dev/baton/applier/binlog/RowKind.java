package dev.baton.applier.binlog;

/** What happens to a row. */
public enum RowKind {
    DELETE,
    UPDATE,
    INSERT
}
