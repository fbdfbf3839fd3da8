package dev.baton.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who may write a channel's checkpoint, and with which privileges. */
class OwnershipIT extends OnSharedServers {
    private static final String PLAIN_RIGHTS = "SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, DROP, INDEX";

    @BeforeEach
    void createTable() {
        source.run("CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY); INSERT INTO app.t VALUES (1)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"INSERT INTO app.t VALUES (2)", "ALTER TABLE app.t ADD INDEX (id)"})
    void replacedBatonStopsAtItsNextWrite(String change) {
        try (BatonProcess first = link.start()) {
            link.await(first);
            link(source, target).catchUp().assertSuccess();
            // The first would now meet a duplicate, had the second applied the change.
            target.run("INSERT INTO app.t VALUES (2)");
            source.run(change);
            Await.until("the first stops", () -> first.log().contains("stopped:"));
            assertThat(first.log()).contains("Another baton has taken over");
        }
        target.run("DELETE FROM app.t WHERE id = 2");
        link.assertCatchesUp();
    }

    @Test
    void anotherSourceIsRefusedAndTheOwnerGoesOn() {
        Server stranger = servers.nativeReplica().server();
        stranger.run("CREATE DATABASE strange");
        try (BatonProcess owner = link.start()) {
            link.await(owner);
            link(stranger, target).catchUp().assertStopped("channel name");
            source.run("INSERT INTO app.t VALUES (2)");
            link.await(owner);
        }
        link.assertEqual();
    }

    @Test
    void accountWithoutReplicationApplierWritesSql() {
        source.run("ALTER TABLE app.t ADD n INT; UPDATE app.t SET n = 1; CREATE TABLE app.copy SELECT * FROM app.t");
        createAccount(PLAIN_RIGHTS + ", TRIGGER");
        catchUpAsAccount("--writer=rows").assertStopped("REPLICATION_APPLIER");
        catchUpAsAccount("--preserve-gtids").assertStopped("--preserve-gtids");
        catchUpAsAccount("--writer=auto").assertSuccess();
        link.assertEqual();
    }

    @Test
    void sqlWriterRefusesAnAccountThatCannotSeeTriggers() {
        createAccount(PLAIN_RIGHTS);
        catchUpAsAccount("--writer=auto").assertStopped("TRIGGER");
        assertThat(target.value("SELECT COUNT(*) FROM app.t")).isEqualTo("0");
        target.run("GRANT TRIGGER ON app.* TO limited");
        catchUpAsAccount("--writer=auto").assertSuccess();
        link.assertEqual();
    }

    @Test
    void replicationApplierNeedsNoTriggerPrivilege() {
        source.run("UPDATE app.t SET id = 2; ALTER TABLE app.t ADD n INT; DELETE FROM app.t");
        createAccount(PLAIN_RIGHTS + ", REPLICATION_APPLIER");
        catchUpAsAccount("--writer=rows").assertSuccess();
        link.assertEqual();
    }

    @ParameterizedTest
    @ValueSource(strings = {"NONE", "SSL"})
    void accountWithAPasswordGetsInWhetherOrNotItNeedsTls(String requirement) {
        target.run(
                "CREATE USER guarded IDENTIFIED BY 'secret' REQUIRE " + requirement + "; GRANT ALL ON *.* TO guarded");

        catchUpAs("guarded:wrong", "--writer=rows").assertStopped("error 1045");
        catchUpAs("guarded:secret", "--writer=rows").assertSuccess();
        link.assertEqual();
    }

    private void createAccount(String privileges) {
        try (Session session = target.session()) {
            session.execute("CREATE USER limited", "GRANT " + privileges + " ON *.* TO limited");
        }
    }

    private Baton.Result catchUpAsAccount(String option) {
        return catchUpAs("limited", option);
    }

    private Baton.Result catchUpAs(String account, String option) {
        return Baton.run(link.command(option, "--until-caught-up").stream()
                .map(argument -> argument.replace("--target=mysql://root@", "--target=mysql://" + account + "@"))
                .toList());
    }
}
