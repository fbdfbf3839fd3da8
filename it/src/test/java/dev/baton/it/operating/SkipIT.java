package dev.baton.it.operating;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.StatusField;
import dev.baton.io.Folders;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Position;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SkipIT extends OnAReplica {
    @ParameterizedTest
    @ValueSource(strings = {"--preserve-gtids=OFF", "--preserve-gtids=ON"})
    void exactlyTheNamedTransactionIsDiscardedAndRecorded(String option) throws IOException {
        start(option);
        awaitCaughtUp();
        target.runUnlogged("INSERT INTO app.t VALUES (3)");
        insert(1, 1);
        String applied = lastGtid();
        source.run("BEGIN; INSERT INTO app.t VALUES (2), (3); DELETE FROM app.t WHERE id = 1; COMMIT");
        String bad = lastGtid();
        insert(4, 4);
        awaitSql(ChannelState.STOPPED);

        command("skip", applied).assertStopped("The next one is " + bad);
        assertThat(command("skip", source.position().gtids()).exitStatus()).isEqualTo(2);
        assertThat(follow("skip")).contains(bad, "app.t: 1 delete, 2 inserts");
        assertThat(status().fields()).containsEntry(StatusField.SKIPS, bad);
        follow("resume");
        assertThat(awaitCaughtUp().fields()).containsEntry(StatusField.SKIP_COUNTER, 0L);
        assertThat(target.value(IDS)).isEqualTo("1; 3; 4");
        assertThat(target.value("SELECT transaction_name FROM baton.skipped")).isEqualTo(bad);
        assertThat(target.hasExecuted(bad)).isEqualTo(option.endsWith("ON"));

        Path copy = Folders.list(relayDir.resolve("default"), "skipped-*").get(0);
        assertThat(Baton.run("inspect", copy.toString()).assertSuccess().out()).contains(bad, "app.t");
    }

    @Test
    void withoutGtidsItIsNamedByItsStartAndUntilGtidsStops() {
        source.run(
                "SET GLOBAL gtid_mode = ON_PERMISSIVE; SET GLOBAL gtid_mode = OFF_PERMISSIVE; SET GLOBAL gtid_mode = OFF");
        try {
            source.resetLog();
            target.runUnlogged(
                    "CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY); CREATE TABLE app.u (id INT)");
            insert(1, 1);
            Position start = source.position();
            source.run("CREATE TABLE app.u (id INT)");
            Position end = source.position();
            insert(2, 2);
            catchUp("--until-gtids=before:" + UUID.randomUUID() + ":5").assertStopped("has no GTID");
            String name = start.file() + ":" + start.offset();
            Baton.run("fetch", "--source=" + source.url(), "--relay-dir=" + relayDir, "--until-caught-up")
                    .assertSuccess();
            catchUp().assertStopped("--channel=default " + name);
            assertThat(status().backlog().transactions()).isNull();

            command("skip", end.file() + ":" + end.offset()).assertStopped("The failing one is " + name);
            steer("skip", name);
            steer("skip", "--cancel", name);
            catchUp().assertStopped("error 1050");
            steer("skip", name);
            catchUp().assertSuccess();
            assertThat(target.value(IDS)).isEqualTo("1; 2");
        } finally {
            source.run(
                    "SET GLOBAL gtid_mode = OFF_PERMISSIVE; SET GLOBAL gtid_mode = ON_PERMISSIVE; SET GLOBAL gtid_mode = ON");
        }
    }

    @Test
    void anXaCommitPassesWhetherItsPrepareIsKnownOrNot() {
        target.runUnlogged("CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY)");
        source.run("XA START 'old'; INSERT INTO app.t VALUES (1); XA END 'old'; XA PREPARE 'old'");
        start("--start=latest");
        source.run("XA START 'new'; INSERT INTO app.t VALUES (2); XA END 'new'; XA PREPARE 'new'");
        source.run("XA COMMIT 'old'; XA COMMIT 'new'");
        String known = lastGtid();
        insert(3, 3);
        awaitSql(ChannelState.STOPPED);
        await("all is fetched", status -> status.io().transactions() == 4);

        assertThat(follow("skip")).contains("XA COMMIT");
        steer("skip", known);
        follow("resume");
        awaitCaughtUp();
        assertThat(target.value(IDS)).isEqualTo("3");
        assertThat(target.value("SELECT COUNT(*) FROM baton.prepared_xa")).isEqualTo("0");
    }

    @Test
    void aRefusedStatementPasses() {
        source.run("CREATE TABLE app.noise (id INT); RENAME TABLE app.t TO app.hidden");
        source.run("INSERT INTO app.noise VALUES (1)");
        start("--replicate-ignore-table=app.hidden");
        awaitSql(ChannelState.STOPPED);
        assertThat(follow("skip")).contains("RENAME TABLE");
        follow("resume");
        target.awaitValue("SELECT id FROM app.noise", "1");
    }

    @ParameterizedTest
    @CsvSource({"skip, 2", "retry, 1; 2"})
    void aWriteInDoubtPassesOrIsAnswered(String way, String rows) {
        source.run("CREATE TABLE app.plain (id INT) ENGINE = MyISAM");
        catchUp().assertSuccess();
        source.run("INSERT INTO app.plain VALUES (1); INSERT INTO app.plain VALUES (2)");
        // As a crash between the intent and the write leaves it.
        target.run("UPDATE baton.checkpoint SET intent = 'NONE '");
        assertThat(command("resume", "--in-doubt=retry").exitStatus()).isEqualTo(2);
        start();
        awaitSql(ChannelState.STOPPED);
        if (way.equals("skip")) {
            follow("skip");
            follow("resume");
        } else {
            steer("resume", "--in-doubt=retry");
        }
        awaitCaughtUp();
        assertThat(target.value("SELECT id FROM app.plain ORDER BY id")).isEqualTo(rows);
    }
}
