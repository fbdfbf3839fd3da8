package dev.baton.verify;

/** What one side holds under a key: how many rows, and the sum of their hashes. */
record Version(long rows, long hash) {
    static final Version ABSENT = new Version(0, 0);

    Version plus(Version other) {
        return new Version(rows + other.rows, hash + other.hash);
    }
}
