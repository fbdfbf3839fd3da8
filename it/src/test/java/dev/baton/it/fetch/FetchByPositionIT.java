package dev.baton.it.fetch;

import static dev.baton.it.fetch.Fetching.EARLIEST;
import static dev.baton.it.fetch.Fetching.FOREVER;
import static dev.baton.it.fetch.Fetching.address;
import static dev.baton.it.fetch.Fetching.catchUp;

import dev.baton.io.source.Start;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A source with GTIDs off. It offers no TLS either, so passwords take the other way. */
class FetchByPositionIT extends FetchContract {
    private static Server server;

    @BeforeAll
    static void startServer() {
        String noTls = Topology.SOURCE_SERIES.equals("5.7") ? "--skip-ssl" : "--tls-version=";
        server = Server.start(Topology.SOURCE_SERIES, List.of("--gtid-mode=OFF", noTls));
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @Override
    Server freshSource() {
        server.reset();
        return server;
    }

    @Test
    void refusesAGtidStart() {
        assertStops(() -> catchUp(source, relay, Start.parse("gtids:")), "gtid_mode=OFF");
    }

    @Test
    void refusesASourceWithoutABinaryLog() {
        try (Server unlogged = Server.start(Topology.SOURCE_SERIES, List.of("--skip-log-bin"))) {
            assertStops(() -> catchUp(unlogged, relay, EARLIEST), "error 1236", "log_bin");
        }
    }

    @Test
    void followsASourceThatTurnsGtidsOnAndOff() throws IOException {
        List<String> modes = List.of("OFF_PERMISSIVE", "ON_PERMISSIVE", "ON", "ON_PERMISSIVE", "OFF_PERMISSIVE", "OFF");
        for (String mode : modes) {
            try (Fetching fetching = Fetching.start(address(source), relay, FOREVER, EARLIEST)) {
                Logs.commit(source, 2);
                fetching.awaitAllOf(source);
            }
            Logs.commit(source, 2);
            source.run("SET GLOBAL gtid_mode = " + mode);
            Logs.commit(source, 2);
        }
        catchUp(source, relay, null);
        Logs.assertSameEvents(relay, source);
    }

    @Test
    void missesNothingOfATimeWithoutGtids() throws IOException {
        String on =
                "SET GLOBAL gtid_mode = OFF_PERMISSIVE; SET GLOBAL gtid_mode = ON_PERMISSIVE; SET GLOBAL gtid_mode = ON";
        String off =
                "SET GLOBAL gtid_mode = ON_PERMISSIVE; SET GLOBAL gtid_mode = OFF_PERMISSIVE; SET GLOBAL gtid_mode = OFF";
        catchUp(source, relay, EARLIEST);
        source.run(on);
        try {
            Logs.commit(source, 2);
            catchUp(source, relay, null);
            source.run(off);
            Logs.commit(source, 2);
            source.run(on);
            assertStops(() -> catchUp(source, relay, null), "gtid_mode=ON_PERMISSIVE");
            source.run("SET GLOBAL gtid_mode = ON_PERMISSIVE");
            catchUp(source, relay, null);
            Logs.assertSameEvents(relay, source);
        } finally {
            source.run(off);
        }
    }
}
