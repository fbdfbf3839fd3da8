package dev.baton.it.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A channel that starts with a copy, and keeps its relay folder from one run to the next. */
record Channel(Server source, Server target, Path relayDir) {
    static Channel on(Topology servers) {
        return new Channel(servers.source(), servers.target(), servers.newFolder());
    }

    List<String> command(String... options) {
        List<String> arguments = new ArrayList<>(
                List.of("run", "--source=" + source.url(), "--target=" + target.url(), "--relay-dir=" + relayDir));
        arguments.addAll(List.of(options));
        return arguments;
    }

    Baton.Result catchUp(String... options) {
        return Baton.catchUp(command(options));
    }

    void assertEqual() {
        target.dump().assertEqualTo(source.dump(), "The target differs from the source");
    }

    void assertEqualRows() {
        target.dump().rowsOnly().assertEqualTo(source.dump().rowsOnly(), "The target's rows differ from the source's");
    }

    /** Waits until a connection of baton's has come to a row that the test has locked on the target. */
    void awaitBlocked(BatonProcess baton) {
        Await.until("baton waits for a row", () -> {
            assertThat(baton.log()).doesNotContain("stopped");
            // This view is refreshed only when it has not been read for a tenth of a second.
            return target.value("SELECT SLEEP(0.11)").equals("0")
                    && !target.value("SELECT 1 FROM information_schema.INNODB_TRX WHERE trx_state = 'LOCK WAIT'")
                            .isEmpty();
        });
    }
}
