package dev.baton.it.harness;

/** Where a server runs: in a container, or as a local process. */
interface Host {
    record Address(String host, int port) {}

    /** As the tests and baton reach it. It stays the same across restarts. */
    Address address();

    /** As another server reaches it. */
    Address addressForPeers();

    void stop();

    void kill();

    void restart();

    void close();
}
