package dev.baton.applier.plan.types;

import dev.baton.applier.support.Api;

/** What to do where MySQL's own replica would silently do harm. */
@Api
public enum Semantics {
    /** A value arrives with its meaning, or replication stops. */
    SAFE,
    /** MySQL's result, traps included. */
    NATIVE
}
