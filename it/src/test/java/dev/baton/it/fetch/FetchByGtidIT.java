package dev.baton.it.fetch;

import static dev.baton.it.fetch.Fetching.EARLIEST;
import static dev.baton.it.fetch.Fetching.catchUp;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.io.source.Start;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A source with GTIDs on, over TLS. */
class FetchByGtidIT extends FetchContract {
    private Topology servers;

    @Override
    Server freshSource() {
        servers = Topology.fresh();
        return servers.source();
    }

    @Test
    void startsAfterAGtidSet() throws IOException {
        String present = source.position().gtids();
        int before = Logs.eventsOf(source).size();
        Logs.commit(source, 3);
        catchUp(source, relay, Start.parse("gtids:" + present));
        List<String> all = Logs.eventsOf(source);
        assertThat(Logs.eventsOf(relay.readerUntilNow())).isEqualTo(all.subList(before, all.size()));
    }

    @Test
    void failsOverOnlyToAServerThatSharesHistory() throws IOException {
        Logs.commit(source, 10);
        catchUp(source, relay, EARLIEST);
        Server stranger = servers.target();
        Logs.createTable(stranger);
        assertStops(() -> catchUp(stranger, relay, null), "another server");

        Logs.commit(source, 10);
        Server promoted = servers.nativeReplica().server();
        promoted.run("FLUSH BINARY LOGS; FLUSH BINARY LOGS");
        servers.nativeReplica().follow(source, List.of());
        servers.nativeReplica().await(source.position());
        Logs.commit(promoted, 10);
        catchUp(promoted, relay, null);

        assertThat(relay.source().uuid()).isEqualTo(promoted.value("SELECT @@server_uuid"));
        assertThat(relay.received().gtids())
                .isEqualTo(GtidSet.parse(promoted.position().gtids()));
        assertThat(Logs.verifyWithMysqlbinlog(relay)).isEqualTo(30);
        relay.purgeBefore(relay.received());
        assertThat(Logs.files(relay)).hasSize(1);
    }
}
