package dev.baton.it.faults;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;

/** Gives each test the shared servers, reset, and a channel between them. */
abstract class OnSharedServers {

    final Topology servers = Topology.fresh();
    final Server source = servers.source();
    final Server target = servers.target();
    final Link link = link(source, target);

    final Link link(Server from, Server to) {
        return new Link(from, to, servers.newFolder());
    }

    /** A connection to the target that has run these statements, and keeps their locks until it is closed. */
    final Session holding(String script) {
        Session session = target.session();
        session.run("BEGIN;" + script);
        return session;
    }

    /** Waits for a connection to the target that meets the condition on the process list, and returns its id. */
    final String awaitConnection(String condition) {
        String query = "SELECT id FROM information_schema.processlist WHERE id <> CONNECTION_ID() AND " + condition;
        String[] id = {""};
        Await.until("a connection has " + condition, () -> {
            id[0] = target.value(query + " LIMIT 1");
            return !id[0].isEmpty();
        });
        return id[0];
    }

    final String awaitMetadataLock() {
        return awaitConnection("state = 'Waiting for table metadata lock'");
    }

    /** Ends a connection to the target, and waits until it is gone. */
    final void disconnect(String id) {
        try (Session session = target.session()) {
            session.kill("CONNECTION", id);
        }
        target.awaitValue("SELECT COUNT(*) FROM information_schema.processlist WHERE id = " + id, "0");
    }
}
