package dev.baton.tools.dryrun;

/** What would become of a change. A transaction has the last of these that any of its changes has. */
public enum ChangeOutcome {
    FILTERED,
    APPLIED,
    /** It passes the filters, but depends on DDL that a dry run has not run. */
    UNCHECKED,
    REFUSED
}
