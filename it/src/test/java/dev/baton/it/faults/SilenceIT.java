package dev.baton.it.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.applier.mysql.Pools;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.checkpoint.ChannelLock;
import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Proxy;
import dev.baton.it.harness.Session;
import dev.baton.lab.sandbox.Sandbox;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A silent target is given up, and a slow one is not. */
@SuppressWarnings("try")
class SilenceIT extends OnSharedServers {
    private static final String SHORT_TIMEOUT = "--replica-net-timeout=2";

    @BeforeEach
    void createTable() {
        source.run("CREATE DATABASE app; CREATE TABLE app.t (n INT, v LONGBLOB)");
        link.catchUp().assertSuccess();
    }

    @Test
    void aLongStatementKeepsItsConnectionAndItsChannel() {
        source.run("ALTER TABLE app.t ADD INDEX (n)");
        try (Session lock = holding("SELECT * FROM app.t");
                BatonProcess owner = link.start(SHORT_TIMEOUT)) {
            String connection = awaitMetadataLock();
            try (BatonProcess standby = link(source, target).start(SHORT_TIMEOUT, "--standby")) {
                Await.until("the standby is up", () -> standby.log().contains("stands by"));
                int waited = Integer.parseInt(
                        target.value("SELECT time FROM information_schema.processlist WHERE id = " + connection));
                Link.showingLogs(() -> awaitConnection("id = " + connection + " AND time > " + (waited + 4)), owner);
                lock.close();
                link.await(owner);
                assertThat(owner.log()).doesNotContain("again");
                assertThat(standby.terminate().assertSuccess().err()).doesNotContain("takes it over");
            }
        }
        link.assertEqual();
    }

    /** The Connect connector's lock has no other work on its connection. */
    @Test
    void aLockWhoseTaskSendsNothingOutlastsTheTimeout() {
        ServerAddress address =
                new ServerAddress("127.0.0.1", target.port(), "root", "").withNetTimeout(Duration.ofSeconds(2));
        String holder = "SELECT IFNULL(IS_USED_LOCK(" + ChannelLock.lockName("idle") + "), 0)";
        try (ChannelLock lock = ChannelLock.start(address, "idle", false, connection -> {}, Clock.SYSTEM)) {
            Await.until("the lock is taken", () -> !target.value(holder).equals("0"));
            String first = target.value(holder);

            target.run("DO SLEEP(3)");

            assertThat(target.value(holder)).isEqualTo(first);
        }
    }

    /** No read timeout would end this: the row is larger than all buffers on the way, so baton hangs in a write. */
    @ParameterizedTest
    @ValueSource(strings = {"DISABLED", "REQUIRED"})
    void aWriteThatNobodyReadsIsCutOff(String sslMode) throws IOException {
        source.run("INSERT INTO app.t VALUES (1, REPEAT('x', 20 << 20))");
        try (Proxy proxy = new Proxy(target)) {
            CompletableFuture<Proxy.Wire> held = proxy.afterBytes(Proxy.Direction.REQUESTS, 1 << 20, Proxy.Wire::hold);
            Baton.run(
                            "run",
                            "--source=" + source.url(),
                            "--target=" + proxy.url(),
                            "--relay-dir=" + link.relayDir(),
                            "--target-ssl-mode=" + sslMode,
                            SHORT_TIMEOUT,
                            "--until-caught-up")
                    .assertSuccess();
            assertThat(held).isDone();
        }
        assertThat(target.value("SELECT COUNT(*), SUM(LENGTH(v)) FROM app.t")).isEqualTo("1, " + (20 << 20));
    }

    @Test
    void aCutAnywhereInAnAnswerCountsAsALostConnection() throws IOException, SQLException {
        try (Proxy proxy = new Proxy(target)) {
            ServerAddress address = Pools.cheapest(new ServerAddress(Sandbox.HOST, proxy.port(), "root", ""));
            for (int bytes = 1; bytes < 120; bytes += 7) {
                try (Connection connection = address.connect()) {
                    RawQuery query = new RawQuery(connection);
                    CompletableFuture<Proxy.Wire> cut =
                            proxy.afterBytes(Proxy.Direction.ANSWERS, bytes, Proxy.Wire::cut);
                    assertThatThrownBy(() -> query.run("SELECT REPEAT('x', 200) AS v"))
                            .isInstanceOfSatisfying(
                                    SQLException.class,
                                    e -> assertThat(TargetErrors.isConnectionLoss(e))
                                            .as("%s", e)
                                            .isTrue());
                    cut.join();
                }
            }
        }
    }

    @Test
    void aCheckpointThatGoesBackUnderAConnectedBatonStopsIt() {
        try (BatonProcess baton = link.start(SHORT_TIMEOUT)) {
            link.await(baton);
            target.run("UPDATE baton.checkpoint SET sequence_number = sequence_number - 1");
            Link.showingLogs(
                    () -> Await.until("baton stops", () -> baton.log().contains("If a backup is being loaded")), baton);
        }
    }
}
