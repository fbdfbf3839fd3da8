package dev.baton.it.connect;

import dev.baton.it.harness.Background;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** A database for each tenant, and a load on them all. The ledger has no key, so a repeated transaction shows in it. */
final class Tenants implements AutoCloseable {
    private final CompletableFuture<Void> load;
    private volatile boolean ending;

    Tenants(Server source, List<String> names) {
        for (String name : names) {
            source.run("""
                    CREATE DATABASE %1$s; USE %1$s;
                    CREATE TABLE total (id INT PRIMARY KEY, n INT); INSERT INTO total VALUES (1, 0);
                    CREATE TABLE ledger (n INT);
                    CREATE TABLE t (id INT PRIMARY KEY, note VARCHAR(20))""".formatted(name));
        }
        load = Background.run(() -> {
            try (Session session = source.session()) {
                for (int n = 0; !ending; n++) {
                    session.execute(
                            "USE " + names.get(n % names.size()),
                            "BEGIN",
                            "UPDATE total SET n = n + 1",
                            "INSERT INTO ledger VALUES (" + n + ")",
                            "COMMIT");
                    LockSupport.parkNanos(20_000_000);
                }
            }
        });
    }

    @Override
    public void close() {
        ending = true;
        load.join();
    }
}
