package dev.baton.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Damage in a relay file that is not the newest, where the fault harness does not go. */
@SuppressWarnings("try")
class RefetchIT extends OnSharedServers {
    private final Path damaged = link.relayDir().resolve("default/relay.000002");

    @BeforeEach
    void fetchABacklogAndDamageIt() throws IOException {
        source.run("CREATE DATABASE app; CREATE TABLE app.t (v TEXT)");
        link.catchUp().assertSuccess();
        source.run("INSERT INTO app.t VALUES (REPEAT('x', 3000));".repeat(8));
        Baton.run(fetch("--until-caught-up")).assertSuccess();
        try (RandomAccessFile file = new RandomAccessFile(damaged.toFile(), "rw")) {
            file.seek(file.length() / 2);
            file.writeLong(0x1234_5678_9ABC_DEF0L);
        }
    }

    private List<String> fetch(String option) {
        return List.of(
                "fetch",
                "--source=" + source.url(),
                "--relay-dir=" + link.relayDir(),
                "--max-relay-log-size=4K",
                option);
    }

    private List<String> apply(String option) {
        return List.of("apply", "--target=" + target.url(), "--relay-dir=" + link.relayDir(), option);
    }

    @Test
    void applyAloneStopsAtItAndARunFetchesItAgain() {
        List<String> alone = new ArrayList<>(apply("--until-caught-up"));
        alone.add("--relay-log-purge=OFF");
        Baton.run(alone).assertStopped("relay.000002");
        link.assertCatchesUp("--relay-log-purge=OFF");
        assertThat(damaged.resolveSibling("relay.000001"))
                .as("what precedes the damage")
                .exists();
    }

    @Test
    void applyAsksAFetchInAnotherProcess() {
        try (BatonProcess fetching = BatonProcess.start(fetch("--replica-net-timeout=4"));
                BatonProcess applying = BatonProcess.start(apply("--relay-log-purge"))) {
            link.await(fetching, applying);
        }
        link.assertEqual();
    }

    @Test
    void theFilesStayIfTheSourceHasPurgedItsOwn() {
        source.purgeLogs();
        link.catchUp().assertStopped("no longer has the logs");
        try (BatonProcess baton = link.start()) {
            Link.showingLogs(
                    () -> Await.until("the IO stage stops", () -> baton.log().contains("no longer has the logs")),
                    baton);
            assertThat(baton.log()).contains("relay.000002", "error 1236");
        }
        assertThat(damaged).exists();
    }
}
