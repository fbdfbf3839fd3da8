package dev.baton.applier.plan.types;

/** What to do where MySQL's own replica would silently do harm. */
public enum Semantics {
    /** A value arrives with its meaning, or replication stops. */
    SAFE,
    /** MySQL's result, traps included. */
    NATIVE
}
