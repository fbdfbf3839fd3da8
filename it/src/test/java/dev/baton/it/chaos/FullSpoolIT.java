package dev.baton.it.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** The SQL stage keeps an XA transaction in a temporary file, whose disk can be full too. */
class FullSpoolIT {
    @Test
    void theSqlStageWaitsForRoom() throws IOException {
        assumeTrue(RelayFaults.canLimitFileSize(), "A full disk needs prlimit, which is not installed");
        Topology servers = Topology.fresh();
        String relayDir = "--relay-dir=" + servers.newFolder();
        servers.source().run("""
                CREATE DATABASE app; CREATE TABLE app.t (v MEDIUMBLOB);
                XA START 'x'; INSERT INTO app.t VALUES (REPEAT('x', 1 << 20)); XA END 'x'; XA PREPARE 'x'; XA COMMIT 'x'""");
        Baton.run("fetch", "--source=" + servers.source().url(), relayDir, "--start=earliest", "--until-caught-up")
                .assertSuccess();
        try (BatonProcess baton =
                BatonProcess.start("apply", "--target=" + servers.target().url(), relayDir, "--until-caught-up")) {
            RelayFaults.limitFileSize(baton.process().pid(), "65536");
            Await.until(
                    "baton waits",
                    () -> baton.log().contains("is full") || !baton.process().isAlive());
            assertThat(baton.log()).contains("is full");
            RelayFaults.limitFileSize(baton.process().pid(), "unlimited");
            baton.await().assertSuccess();
        }
        assertThat(servers.target().value("SELECT COUNT(*), SUM(LENGTH(v)) FROM app.t"))
                .isEqualTo("1, " + (1 << 20));
    }
}
