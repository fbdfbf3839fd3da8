package dev.baton.it.operating;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.channel.status.ChannelState;
import dev.baton.io.Folders;
import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a command has confirmed holds for a baton with any relay folder. */
class SharedControlsIT extends OnAReplica {
    private static final String STORED = "SELECT COUNT(*) FROM baton.control";

    private final Path other = servers.newFolder();

    @Test
    void aStandbyKeepsThePauseAlsoAfterTheTargetHasLostIt() throws InterruptedException {
        start();
        awaitCaughtUp();
        steer("pause", "--stage=sql");
        source.run("DROP TABLE app.t");
        target.run("DELETE FROM baton.control");
        target.awaitValue(STORED, "1");

        try (BatonProcess standby = BatonProcess.start(servers.runCommand(other, "--standby"))) {
            Await.until("the standby has the pause", () -> Files.exists(other.resolve("default/control")));
            end();
            target.run("DELETE FROM baton.control");
            Await.until("it has taken over", () -> on(other, "status").out().contains("Running_State: Paused"));
            assertThat(count()).isEqualTo("0");

            on(relayDir, "set", "--source-delay=1h").assertStopped("Another baton runs");
            Await.until("it obeys", () -> on(other, "status").out().contains("SQL_Delay: 3600"));
            on(other, "set", "--clear").assertSuccess();
            on(other, "resume").assertSuccess();
            target.awaitValue("SHOW TABLES FROM app", "");
            standby.terminate().assertSuccess();
        }
        // The first folder still has the pause and the delay.
        catchUp().assertSuccess();
    }

    @Test
    void aSkipAndAStoppingPointOutlastTheFolder() {
        catchUp().assertSuccess();
        source.run("DROP TABLE app.t");
        String drop = lastGtid();
        source.run("CREATE TABLE app.u (id INT); CREATE TABLE app.v (id INT)");
        Baton.fetchAll(source, relayDir);
        steer("skip", drop);
        steer("set", "--until-gtids=before:" + lastGtid());

        servers.catchUp().assertStopped("which baton set has given it");
        assertThat(target.value("SHOW TABLES FROM app")).isEqualTo("t; u");

        // This folder has not seen the target go on.
        command("skip", drop).assertStopped("Too late");
    }

    @Test
    void aCommandOnAnOlderFolderChangesOnlyWhatItNames() {
        catchUp().assertSuccess();
        Baton.catchUp(servers.runCommand(other)).assertSuccess();
        on(other, "set", "--source-delay=1h").assertSuccess();
        on(other, "pause").assertSuccess();
        steer("resume");
        steer("set", "--latency=1ms");

        Baton.catchUp(servers.runCommand(other)).assertSuccess();
        assertThat(on(other, "status").out()).contains("Set_By_Command: --source-delay=1h --latency=1ms");
    }

    @Test
    void withoutALoginACommandConfirmsNothingAndNoPasswordIsKept() throws IOException {
        target.runUnlogged("CREATE USER writer IDENTIFIED BY 'pa55word'; GRANT ALL ON *.* TO writer");
        String login = "--target=" + target.url().replace("root@", "writer:pa55word@");
        List<String> run = servers.runCommand(relayDir);
        run.set(2, login);
        Baton.catchUp(run).assertSuccess();

        command("pause").assertStopped("is not on the target");
        Baton.catchUp(run).assertStopped("baton resume");
        Path config = Files.writeString(other.resolve("baton.cnf"), "[baton]\n" + login.substring(2) + "\n");
        Files.setPosixFilePermissions(config, PosixFilePermissions.fromString("rw-------"));
        steer("pause", "--config=" + config);
        servers.catchUp().assertStopped("baton resume");
        for (Path file : Folders.list(relayDir.resolve("default"), "*")) {
            assertThat(Files.readString(file, StandardCharsets.ISO_8859_1)).doesNotContain("pa55word");
        }
    }

    @Test
    void anOrderThatTheTargetRefusesIsObeyedAndStoredLater() {
        start();
        awaitCaughtUp();
        target.run("SET GLOBAL super_read_only = ON");
        command("pause").assertStopped("is not on the target");
        awaitSql(ChannelState.PAUSED);
        target.run("SET GLOBAL read_only = OFF");
        target.awaitValue(STORED, "1");
        steer("pause");
    }

    @Test
    void aRunningBatonPutsBackAControlFileThatIsGone() throws IOException {
        start();
        steer("set", "--source-delay=1h");
        Files.delete(relayDir.resolve("default/control"));
        Await.until("it is back", () -> steer("status").contains("SQL_Delay: 3600"));
        assertThat(status().sql().error()).isNull();
    }

    @Test
    void anOrderForAFetchedFolderReachesTheTargetWhenThatIsApplied() {
        Baton.fetchAll(source, relayDir);
        assertThat(steer("set", "--until-gtids=before:" + lastGtid())).contains("has no target yet");
        command("apply", "--target=" + target.url(), "--until-caught-up").assertStopped("baton set");
        servers.catchUp().assertStopped("baton set");
        assertThat(target.value("SHOW TABLES FROM app")).isEmpty();
    }

    @Test
    void filesAreNotAppliedToAPausedChannel() throws IOException {
        catchUp().assertSuccess();
        steer("pause", "--stage=sql");
        source.run("DROP TABLE app.t");
        Baton.fetchAll(source, other);
        Path file = Folders.list(other.resolve("default"), "relay.[0-9]*").get(0);
        Baton.run("apply", "--target=" + target.url(), file.toString()).assertStopped("is paused");
        assertThat(count()).isEqualTo("0");
    }

    @Test
    void noOtherFolderBringsBackWhatAResetHasForgotten() {
        catchUp().assertSuccess();
        steer("pause");
        Baton.catchUp(servers.runCommand(other)).assertStopped("baton resume");
        steer("reset", "--yes", "--target=" + target.url());
        catchUp("--start=latest").assertSuccess();
        Baton.catchUp(servers.runCommand(other)).assertSuccess();
    }

    private static Baton.Result on(Path folder, String... words) {
        List<String> arguments = new ArrayList<>(List.of(words));
        arguments.add("--relay-dir=" + folder);
        return Baton.run(arguments);
    }
}
