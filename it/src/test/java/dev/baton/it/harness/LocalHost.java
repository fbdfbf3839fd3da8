package dev.baton.it.harness;

import dev.baton.lab.sandbox.Sandbox;

/** A server as a local process. */
record LocalHost(Sandbox sandbox) implements Host {
    @Override
    public Address address() {
        return new Address(Sandbox.HOST, sandbox.port());
    }

    @Override
    public Address addressForPeers() {
        return address();
    }

    @Override
    public void stop() {
        sandbox.stop();
    }

    @Override
    public void kill() {
        sandbox.kill();
    }

    @Override
    public void restart() {
        sandbox.restart();
    }

    @Override
    public void close() {
        sandbox.close();
    }
}
