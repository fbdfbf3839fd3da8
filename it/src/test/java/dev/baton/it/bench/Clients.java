package dev.baton.it.bench;

import dev.baton.it.harness.Background;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Connections that write to a source. */
final class Clients {
    /** A native replica applies in parallel partly by what overlapped on the source, so loads use several clients. */
    static final int COUNT = 8;

    interface Step {
        /** @param number counts from 1 over all clients; a client's numbers are equal modulo the number of clients */
        void run(Session session, int number, Random random);
    }

    private Clients() {}

    static void run(Server source, int clients, int steps, Step step) {
        CompletableFuture.allOf(IntStream.rangeClosed(1, clients)
                        .mapToObj(client -> Background.run(() -> {
                            try (Session session = open(source)) {
                                Random random = new Random(client);
                                for (int number = client; number <= steps; number += clients) {
                                    step.run(session, number, random);
                                }
                            }
                        }))
                        .toArray(CompletableFuture[]::new))
                .join();
    }

    static void script(Server source, String script) {
        try (Session session = open(source)) {
            session.run(script);
        }
    }

    /** A derived table whose column {@code n} counts from 1. */
    static String numbers(int count) {
        return "(WITH RECURSIVE s (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < %d) SELECT n FROM s) AS numbers"
                .formatted(count);
    }

    private static Session open(Server source) {
        Session session = source.session();
        session.execute(
                "USE " + Load.DATABASE,
                "SET cte_max_recursion_depth = 1 << 30, transaction_isolation = 'READ-COMMITTED'");
        return session;
    }
}
