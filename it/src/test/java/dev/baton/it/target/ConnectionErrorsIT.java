package dev.baton.it.target;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A server refuses a connection, for a while or for good. */
class ConnectionErrorsIT {
    private final Topology servers = Topology.fresh();
    private final Server source = servers.source();
    private final Server target = servers.target();

    @BeforeEach
    void createAccounts() {
        for (Server server : List.of(source, target)) {
            server.runUnlogged("""
                    CREATE USER baton; GRANT ALL ON *.* TO baton; REVOKE SUPER, CONNECTION_ADMIN ON *.* FROM baton""");
        }
        source.run("CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY); INSERT INTO app.t VALUES (1)");
    }

    private List<String> run(String... options) {
        List<String> command = new ArrayList<>(List.of(
                "run",
                "--source=" + source.url().replace("root", "baton"),
                "--target=" + target.url().replace("root", "baton"),
                "--relay-dir=" + servers.newFolder()));
        command.addAll(List.of(options));
        return command;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aStartWaitsWhileTheAccountIsAtItsLimit(boolean onSource) {
        Server server = onSource ? source : target;
        server.runUnlogged("ALTER USER baton WITH MAX_CONNECTIONS_PER_HOUR 1");
        String refusals =
                "SELECT VARIABLE_VALUE - %s > 2 FROM performance_schema.global_status WHERE VARIABLE_NAME = 'Aborted_connects'"
                        .formatted(server.value("SHOW GLOBAL STATUS LIKE 'Aborted_connects'")
                                .split(", ", -1)[1]);
        CompletableFuture<Baton.Result> run = CompletableFuture.supplyAsync(() -> Baton.catchUp(run()));
        Await.until(
                "baton has been refused",
                () -> run.isDone() || server.value(refusals).equals("1"));
        server.runUnlogged("ALTER USER baton WITH MAX_CONNECTIONS_PER_HOUR 0");

        run.join().assertSuccess();
        assertThat(target.value("SELECT id FROM app.t")).isEqualTo("1");
    }

    @Test
    void aRunningChannelWaitsAtALimitAndStopsAtALockedAccount() {
        try (BatonProcess baton = BatonProcess.start(run("--start=earliest", "--replica-net-timeout=3"))) {
            target.awaitChangesOf(source);
            disconnectAfter("ALTER USER baton WITH MAX_USER_CONNECTIONS 1");
            source.run("INSERT INTO app.t VALUES (2)");
            Await.until(
                    "baton waits",
                    () -> baton.log().contains("again: User 'baton' has exceeded the 'max_user_connections'"));
            target.runUnlogged("ALTER USER baton WITH MAX_USER_CONNECTIONS 0");
            target.awaitChangesOf(source);

            disconnectAfter("ALTER USER baton ACCOUNT LOCK");
            Await.until("baton stops", () -> baton.log().contains("Then go on with"));
            assertThat(baton.log()).contains("error 3118", "Account is locked", "ACCOUNT UNLOCK");
        }
    }

    private void disconnectAfter(String change) {
        target.runUnlogged(change);
        try (Session session = target.session()) {
            session.column("SELECT id FROM information_schema.processlist WHERE user = 'baton'")
                    .forEach(id -> session.kill("CONNECTION", id));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            ALTER USER baton ACCOUNT LOCK                | Account is locked
            ALTER USER baton PASSWORD EXPIRE             | password
            SET GLOBAL init_connect = 'SELECT * FROM no' | init_connect
            """)
    void aRefusalStopsTheStartInTheServersWords(String change, String words) {
        for (Server server : List.of(source, target)) {
            server.runUnlogged(change);
            Baton.catchUp(run()).assertStopped(words);
            server.runUnlogged("ALTER USER baton IDENTIFIED BY '' ACCOUNT UNLOCK; SET GLOBAL init_connect = ''");
        }
    }
}
