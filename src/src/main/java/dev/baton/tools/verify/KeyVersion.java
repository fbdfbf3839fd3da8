package dev.baton.tools.verify;

/** What one side holds under a key: how many rows, and the sum of their hashes. */
record KeyVersion(long rows, long hash) {
    static final KeyVersion ABSENT = new KeyVersion(0, 0);

    KeyVersion plus(KeyVersion other) {
        return new KeyVersion(rows + other.rows, hash + other.hash);
    }
}
