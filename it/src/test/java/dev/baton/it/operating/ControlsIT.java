package dev.baton.it.operating;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.channel.status.StatusField;
import dev.baton.io.Folders;
import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Server;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;

class ControlsIT extends OnAReplica {
    @Test
    void aDelayedReplicaIsRescuedFromADropThroughACrash() {
        catchUp().assertSuccess();
        try (BatonProcess baton = BatonProcess.start(servers.runCommand(relayDir, "--source-delay=0"))) {
            awaitSql(ChannelState.RUNNING);
            steer("set", "--source-delay=1h");
            baton.kill();
        }
        insert(1, 2);
        source.run("DROP TABLE app.t");
        String drop = lastGtid();
        source.run("CREATE TABLE app.later (id INT)");
        start("--source-delay=0");
        await("it waits", status -> status.sql().detail().contains("SOURCE_DELAY"));
        assertThat(count()).isEqualTo("0");

        assertThat(command("set", "--until-gtids=" + drop).err()).contains("before:" + drop);
        steer("set", "--until-gtids=before:" + drop, "--source-delay=default");
        assertThat(awaitSql(ChannelState.HELD).fields()).containsEntry(StatusField.UNTIL_CONDITION, "SQL_BEFORE_GTIDS");
        assertThat(steer("resume")).contains("baton set can lift");
        assertThat(target.value(IDS)).isEqualTo("1; 2");

        assertThat(steer("skip", drop)).contains("DROP TABLE", "once it goes on");
        steer("set", "--until-gtids=off");
        awaitCaughtUp();
        assertThat(target.value("SHOW TABLES FROM app")).isEqualTo("later; t");
        command("set", "--until-gtids=before:" + drop).assertStopped("Too late");
    }

    @Test
    void stoppingPointsOfTheOptionsEndTheRun() {
        insert(1, 1);
        String first = source.position().gtids();
        insert(2, 2);
        Instant between = Instant.EPOCH.plus(
                Long.parseLong(source.value("SELECT FLOOR(UNIX_TIMESTAMP(NOW(6)) * 1000000)")), ChronoUnit.MICROS);
        insert(3, 4);
        String fourth = lastGtid();

        Baton.fetchAll(source, relayDir);
        steer("skip", first.replace(":1-", ":"));
        assertThat(steer("apply", "--dry-run", "--target=" + target.url(), "--until-gtids=before:" + fourth))
                .contains("1 filtered, 2 applied, 2 unchecked", "baton skip");
        steer("skip", "--cancel", first.replace(":1-", ":"));

        assertThat(run("--until-gtids=" + first).out()).contains("reached --until-gtids=after:");
        assertThat(target.value(IDS)).isEqualTo("1");
        run("--until-time=" + between.atOffset(ZoneOffset.ofHours(-7)));
        assertThat(target.value(IDS)).isEqualTo("1; 2");
        run("--until-gtids=before:" + fourth);
        assertThat(target.value(IDS)).isEqualTo("1; 2; 3");
        // No later transaction shows that this time has passed, only the source's heartbeats.
        run("--until-time=" + Instant.now(), "--replica-net-timeout=2");
        assertThat(target.value(IDS)).isEqualTo("1; 2; 3; 4");
    }

    private Baton.Result run(String... options) {
        return Baton.run(servers.runCommand(relayDir, options)).assertSuccess();
    }

    @Test
    void aPauseGivenWithNoProcessHoldsTheNextOne() {
        catchUp().assertSuccess();
        assertThat(steer("pause")).contains("will start paused");
        insert(1, 1);
        catchUp().assertStopped("baton resume");

        start();
        awaitSql(ChannelState.PAUSED);
        steer("resume", "--stage=io");
        ChannelStatus half = await("it is fetched", status -> status.backlog().next() != null);
        assertThat(half.fields()).containsEntry(StatusField.PAUSED, "SQL");
        assertThat(count()).isEqualTo("0");
        steer("resume");
        target.awaitValue(IDS, "1");
    }

    @Test
    void aPauseTakesHoldWhileTheTargetIsDown() {
        start();
        awaitCaughtUp();
        target.kill();
        insert(1, 1);
        await("it retries", status -> status.sql().detail().contains("again"));
        command("pause", "--stage=sql").assertStopped("is paused at").assertStopped("is not on the target");
        target.restart();
        steer("resume");
        target.awaitValue(IDS, "1");
    }

    @Test
    void aPauseLeavesOtherChannelsAlone() {
        Server second = servers.nativeReplica().server();
        second.runUnlogged("CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY)");
        start("--source=us=" + second.url());
        awaitCaughtUp();
        Await.until(
                "both channels exist", () -> command("status", "--channel=us").exitStatus() == 0);
        steer("pause", "--channel=default");
        insert(1, 1);
        second.run("INSERT INTO app.t VALUES (2)");
        target.awaitValue(IDS, "2");
        assertThat(command("skip", lastGtid()).err()).contains("Name one channel");
        steer("resume");
        target.awaitValue(IDS, "1; 2");
    }

    @Test
    void aDamagedControlFileStopsAndDropsNoDelay() throws IOException, InterruptedException {
        start();
        awaitCaughtUp();
        steer("set", "--source-delay=3600");
        insert(1, 1);
        Path control = relayDir.resolve("default/control");
        Files.writeString(control, Files.readString(control).replace("3600", "0"));
        assertThat(awaitSql(ChannelState.STOPPED).fields().get(StatusField.SQL_ERROR))
                .asString()
                .contains("set --clear");
        command("resume").assertStopped("checksum");
        end();
        catchUp().assertStopped("checksum");
        Files.delete(control);
        catchUp().assertStopped("it is gone");
        assertThat(count()).isEqualTo("0");

        assertThat(steer("set", "--clear")).contains("will start paused");
        steer("resume");
        catchUp().assertSuccess();
        assertThat(count()).isEqualTo("1");
    }

    @Test
    void aStoppedIoStageIsResumedToo() {
        source.runUnlogged("CREATE USER repl; GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO repl");
        start("--source=other=" + source.url().replace("root", "repl"), "--replicate-do-db=other:none");
        Await.until(
                "it fetches", () -> command("status", "--channel=other").out().contains("IO_Running: Yes"));
        steer("pause", "--channel=other", "--stage=io");
        source.runUnlogged("REVOKE REPLICATION SLAVE ON *.* FROM repl");
        command("resume").assertStopped("The IO stage of channel other stopped: error");
        Await.until("it stops", () -> output.toString().contains("IO stage of channel other stopped"));
        source.runUnlogged("GRANT REPLICATION SLAVE ON *.* TO repl");
        follow("resume");
        insert(1, 1);
        String all = "Executed_Gtid_Set: " + source.position().gtids() + "\n";
        Await.until("it goes on", () -> steer("status", "--channel=other").contains(all));
    }

    @Test
    void resetAsksAndForgetsOnlyTheChannel() throws IOException, InterruptedException {
        insert(1, 2);
        start();
        awaitCaughtUp();
        String to = "--target=" + target.url();
        command("reset", to, "--yes").assertStopped("End it first");
        Baton.run("reset", to, "--yes", "--channel=default", "--relay-dir=" + servers.newFolder())
                .assertStopped("another relay folder");
        end();
        target.run(
                "CREATE TABLE baton.more (channel VARCHAR(64), n INT); INSERT INTO baton.more VALUES ('default', 1), ('us', 2)");
        Path notes = Files.writeString(relayDir.resolve("default/notes.txt"), "mine");
        assertThat(command("reset", "--yes").err()).contains("Missing --target");

        answering("no", to).assertStopped("Nothing was changed");
        assertThat(target.value("SELECT COUNT(*) FROM baton.checkpoint")).isEqualTo("1");
        assertThat(answering("default", to).assertSuccess().out()).contains("1 row of baton.more");
        assertThat(
                        target.value(
                                "SELECT channel FROM baton.checkpoint UNION SELECT channel FROM baton.origin UNION SELECT channel FROM baton.more"))
                .isEqualTo("us");
        assertThat(Folders.list(relayDir.resolve("default"), "*")).containsExactly(notes);

        catchUp("--start=latest").assertSuccess();
        insert(3, 3);
        catchUp().assertSuccess();
        assertThat(target.value(IDS)).isEqualTo("1; 2; 3");
    }

    private Baton.Result answering(String answer, String to) throws IOException {
        try (BatonProcess reset = BatonProcess.start("reset", to, "--relay-dir=" + relayDir)) {
            try (OutputStream in = reset.process().getOutputStream()) {
                in.write((answer + "\n").getBytes(UTF_8));
            }
            return reset.await();
        }
    }
}
