package dev.baton.it.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.support.Clock;
import dev.baton.io.relay.RelayLog;
import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Position;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The two stages as processes that share only the relay folder. */
class FetchProcessIT {
    private static final String CHECKSUM = "SELECT COUNT(*), SUM(id), SUM(CRC32(v)) FROM d.t";

    private Topology servers;
    private Server source;
    private Server target;
    private Path relayDir;
    private RelayLog relay;

    @BeforeEach
    void prepare() {
        servers = Topology.fresh();
        source = servers.source();
        target = servers.target();
        relayDir = servers.newFolder();
        relay = RelayLog.open(relayDir, "default", Clock.SYSTEM);
        Logs.createTable(source);
    }

    private String[] fetch(Path dir, String last) {
        return new String[] {
            "fetch", "--source=" + source.url(), "--relay-dir=" + dir, "--max-relay-log-size=256K", last
        };
    }

    private String[] apply(Path dir, String last) {
        return new String[] {"apply", "--target=" + target.url(), "--relay-dir=" + dir, last};
    }

    @Test
    void killsOfFetchLoseAndRepeatNothingWhileApplyReadsBesideIt() throws IOException {
        Fetching.catchUp(source, relay, Fetching.EARLIEST);
        AtomicBoolean enough = new AtomicBoolean();
        try (BatonProcess applying = BatonProcess.start(apply(relayDir, "--relay-log-purge=OFF"))) {
            target.awaitValue(CHECKSUM, source.value(CHECKSUM));
            CompletableFuture<Void> load = CompletableFuture.runAsync(() -> writeUntil(enough));
            for (int kill = 1; kill <= 5; kill++) {
                long size = relay.sizeBytes() + 77_000L * kill;
                try (BatonProcess fetching = BatonProcess.start(fetch(relayDir, "--start=earliest"))) {
                    Await.until("the relay log grows", () -> relay.sizeBytes() > size);
                    fetching.kill();
                }
            }
            enough.set(true);
            load.join();
            Baton.run(fetch(relayDir, "--until-caught-up")).assertSuccess();
            assertThat(applying.process().isAlive()).as(applying.log()).isTrue();
            target.awaitValue(CHECKSUM, source.value(CHECKSUM));
            applying.terminate().assertSuccess();
        } finally {
            enough.set(true);
        }
        Logs.assertSameEvents(relay, source);
        Logs.verifyWithMysqlbinlog(relay);
    }

    private void writeUntil(AtomicBoolean enough) {
        while (!enough.get()) {
            Logs.commit(source, 2);
            source.run("INSERT INTO d.t (v) SELECT v FROM d.t LIMIT 60; DO SLEEP(0.05)");
        }
    }

    @Test
    void aSecondFetchIntoOneFolderIsRefused() {
        try (BatonProcess unused = BatonProcess.start(fetch(relayDir, "--start=earliest"))) {
            Await.until("the relay log is started", relay::isStarted);
            FetchContract.assertStops(() -> Fetching.catchUp(source, relay, null), "already fetching");
        }
    }

    @Test
    void aBlockedSqlStageDoesNotHoldUpFetching() {
        try (BatonProcess running = BatonProcess.start(servers.runCommand(relayDir, "--max-relay-log-size=64K"))) {
            target.awaitChangesOf(source);
            try (Session blocker = target.session()) {
                blocker.execute("LOCK TABLES d.t READ");
                Logs.commit(source, 200);
                Position end = source.position();
                Await.until("all is fetched", () -> Fetching.hasReached(relay, end));
                assertThat(blocker.value("SELECT COUNT(*) FROM d.t")).isEqualTo("0");
            }
            target.awaitValue(CHECKSUM, source.value(CHECKSUM));
            Await.until("the applied files are purged", () -> relay.sizeBytes() < 64 << 10);
            running.terminate().assertSuccess();
        }
    }

    @Test
    void aMovedFolderGoesOn() throws IOException {
        Logs.commit(source, 100);
        Fetching.catchUp(source, relay, Fetching.EARLIEST);
        Path moved = Files.move(relayDir, servers.newFolder().resolve("moved"));
        Baton.run(apply(moved, "--until-caught-up")).assertSuccess();
        Logs.commit(source, 100);
        for (String[] command : List.of(fetch(moved, "--until-caught-up"), apply(moved, "--until-caught-up"))) {
            Baton.run(command).assertSuccess();
        }
        assertThat(target.value(CHECKSUM)).isEqualTo(source.value(CHECKSUM));
        assertThat(relayDir).doesNotExist();
    }
}
