package dev.baton.lab;

/**
 * One look at the source and the replica. Transactions are counted from the start of the load.
 *
 * @param lagSeconds how long ago the source committed the oldest transaction that is not applied; 0 if there is none
 */
record Sample(double seconds, Mark written, Mark received, Mark applied, double lagSeconds) {
    /** A place in the source's log. */
    record Mark(long transactions, String file, long offset) {}

    long backlog() {
        return written.transactions() - applied.transactions();
    }
}
