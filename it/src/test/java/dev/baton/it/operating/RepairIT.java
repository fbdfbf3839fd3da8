package dev.baton.it.operating;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.channel.status.ChannelState;
import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Numbers;
import dev.baton.it.harness.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class RepairIT extends OnAReplica {
    private static final String TABLES = """
            USE app;
            CREATE TABLE person (id INT PRIMARY KEY, mail VARCHAR(80) UNIQUE, secret VARCHAR(80), visits INT);
            CREATE TABLE visit (id INT PRIMARY KEY, person INT, n INT, twice INT AS (2 * n) STORED,
                FOREIGN KEY (person) REFERENCES person (id) ON DELETE CASCADE);
            CREATE TABLE line (a INT, b VARCHAR(9));
            CREATE TABLE plain (id INT PRIMARY KEY, n INT);
            CREATE TABLE old (id INT PRIMARY KEY, n INT) ENGINE = MyISAM;
            CREATE TRIGGER noted AFTER UPDATE ON plain FOR EACH ROW INSERT INTO line VALUES (NEW.id, 'update');
            INSERT INTO plain SELECT n, n FROM NUMBERS;
            INSERT INTO person SELECT id, CONCAT('m', id), CONCAT('s', id), 0 FROM plain WHERE id <= 50;
            INSERT INTO visit (id, person, n) SELECT id, 1 + id % 50, id FROM plain WHERE id <= 200;
            INSERT INTO line SELECT id % 5, 'same' FROM plain WHERE id <= 20;
            INSERT INTO old SELECT * FROM plain WHERE id <= 5""".replace("NUMBERS", Numbers.upTo(900));
    private static final String DAMAGE = """
            USE app; SET foreign_key_checks = 0;
            UPDATE person SET mail = NULL WHERE id = 1; UPDATE person SET mail = 'm1' WHERE id = 2;
            UPDATE person SET mail = 'm2' WHERE id = 1; DELETE FROM person WHERE id = 3;
            UPDATE person SET secret = 'wrong' WHERE id = 4; INSERT INTO person VALUES (99, 'extra', '', 0);
            UPDATE visit SET n = -1 WHERE id = 7; DELETE FROM visit WHERE id BETWEEN 20 AND 29;
            DELETE FROM line WHERE a = 1 LIMIT 2; INSERT INTO line VALUES (2, 'same'), (9, 'extra');
            DELETE FROM plain WHERE id % 100 = 0; INSERT INTO plain VALUES (-5, 0), (5000, 0);
            UPDATE old SET n = 0 WHERE id = 1""";
    private static final String[] ALL = {"repair", "app.person", "app.visit", "app.line", "app.plain", "app.old"};

    @Test
    void repairsTheTablesOfAStopAndKeepsWhatItReplaces() throws IOException {
        source.run(TABLES);
        start();
        awaitCaughtUp();
        target.run(
                "USE app; DROP TRIGGER noted; DELETE FROM plain WHERE id IN (1, 2); UPDATE plain SET n = 0 WHERE id = 3;"
                        + " INSERT INTO plain VALUES (1000, 7); CREATE TRIGGER fired AFTER INSERT ON plain FOR EACH ROW INSERT INTO t VALUES (NEW.id)");
        source.run(
                "UPDATE app.plain SET n = -1 WHERE id = 1; INSERT INTO app.t VALUES (77); ALTER TABLE app.plain ADD m INT");
        awaitSql(ChannelState.STOPPED);

        String report = steer("repair");

        assertThat(report).contains("app.plain: 2 inserted, 1 updated, 1 deleted", "Channel default goes on.");
        assertThat(Files.readAllLines(Path.of(report.replaceFirst("(?s).* are in (\\S+)\\.\n.*", "$1"))))
                .contains(
                        "{\"change\":\"update\",\"row\":{\"id\":3,\"n\":0,\"m\":null},\"table\":\"app.plain\"}",
                        "{\"change\":\"delete\",\"row\":{\"id\":1000,\"n\":7,\"m\":null},\"table\":\"app.plain\"}");
        insert(78, 78);
        awaitCaughtUp();
        assertThat(target.value(IDS)).isEqualTo("77; 78");
        verify();
    }

    @Test
    void repairsEveryKindOfTableUnderWritesWithAKill() throws Exception {
        Path key = Files.writeString(servers.newFolder().resolve("key"), "a key of more than thirty-two bytes in all");
        String[] rules = {"--mask-column=app.person.secret:hash", "--mask-key-file=" + key, "--copy-chunk-rows=20"};
        source.run(TABLES);
        catchUp(rules).assertSuccess();
        target.run(DAMAGE);
        assertThat(steer(ALL)).contains("The one that runs it next does the repair.");

        AtomicBoolean writing = new AtomicBoolean(true);
        CompletableFuture<Void> load = CompletableFuture.runAsync(() -> write(writing));
        try (Session blocker = target.session();
                BatonProcess first = startBlocked(blocker, rules)) {
            target.awaitValue("SHOW TABLES FROM baton LIKE 'copy_chunk'", "copy_chunk");
            Await.until(
                    "some chunks are finished",
                    () -> !target.value("SELECT COUNT(*) FROM baton.copy_chunk").equals("0"));
            first.kill();
        }
        start(rules);
        Await.until(
                "the repair ends",
                () -> target.value("SELECT COUNT(*) FROM baton.copy_table").equals("0"));
        writing.set(false);
        load.get(1, TimeUnit.MINUTES);
        awaitCaughtUp();

        verify(rules);
        assertThat(target.value("SELECT COUNT(*) FROM app.person WHERE secret LIKE 's_' OR secret = 'wrong'"))
                .isEqualTo("0");
        assertThat(steer(ALL).lines().filter(line -> line.endsWith(": was equal")))
                .hasSize(5);
    }

    /** The lock on an extra row keeps the repair from its end. */
    private BatonProcess startBlocked(Session blocker, String... options) {
        blocker.execute("BEGIN");
        blocker.execute("SELECT * FROM app.plain WHERE id = 5000 FOR UPDATE");
        return BatonProcess.start(servers.runCommand(relayDir, options));
    }

    private void write(AtomicBoolean writing) {
        Random random = new Random(1);
        try (Session session = source.session()) {
            for (int id = 1000; writing.get(); id++) {
                session.execute("UPDATE app.plain SET n = n + 1 WHERE id = " + random.nextInt(900));
                session.execute("UPDATE app.person SET visits = visits + 1 WHERE id = " + random.nextInt(50));
                session.execute("INSERT INTO app.visit (id, person, n) VALUES (" + id + ", 3, 1)");
                session.execute("DO SLEEP(0.02)");
            }
        }
    }

    @Test
    void repairsTheParentOfARefusedRow() {
        source.run(TABLES);
        start();
        awaitCaughtUp();
        target.run("DELETE FROM app.person WHERE id = 3");
        source.run("INSERT INTO app.visit (id, person) VALUES (500, 3)");
        awaitSql(ChannelState.STOPPED);

        String before = target.position().gtids();
        assertThat(steer("repair", "--dry-run")).contains("app.person: 1 inserted", "nothing has changed");
        assertThat(target.position().gtids()).isEqualTo(before);
        assertThat(steer("repair")).contains("app.person: 1 inserted", "app.visit: 5 inserted");
        verify();
    }

    @Test
    void copiesAMissingOrMisshapenTableAnew() throws IOException {
        source.run(TABLES + "; CREATE DATABASE more; CREATE TABLE more.t (a INT); INSERT INTO more.t VALUES (1)");
        start();
        awaitCaughtUp();
        target.run(
                "DROP TABLE app.line; DROP DATABASE more; ALTER TABLE app.old MODIFY n TINYINT; UPDATE app.old SET n = 99");
        source.run("INSERT INTO app.line VALUES (1, 'new'); ALTER TABLE app.line ADD c INT");
        awaitSql(ChannelState.STOPPED);

        String report = steer("repair", "app.line", "app.old", "more.t");

        assertThat(report).contains("app.line: copied anew", "app.old: copied anew", "more.t: copied anew");
        assertThat(Files.readString(Path.of(report.replaceFirst("(?s).* are in (\\S+)\\.\n.*", "$1"))))
                .contains("\"n\":99");
        verify();
    }

    @Test
    void touchesOnlyItsOwnShard() {
        source.run(
                "CREATE TABLE app.t_1 (id INT PRIMARY KEY); CREATE TABLE app.t_2 (id INT PRIMARY KEY); INSERT INTO app.t_1 VALUES (1), (2);"
                        + " INSERT INTO app.t_2 VALUES (1), (2)");
        start("--route=app.t\\_%->app.all", "--source-column=origin");
        awaitCaughtUp();
        target.run("UPDATE app.all SET id = 9 WHERE id = 2");

        assertThat(steer("repair", "app.t_1")).contains("app.all: 1 inserted, 0 updated, 1 deleted");
        assertThat(target.value("SELECT id FROM app.all ORDER BY origin, id")).isEqualTo("1; 2; 1; 9");
    }

    @Test
    void refusesWhatItCannotDoAndGoesOn() {
        source.run(
                "CREATE TABLE app.t_1 (id INT PRIMARY KEY); CREATE TABLE app.t_2 (id INT PRIMARY KEY); INSERT INTO app.t_1 VALUES (1);"
                        + " INSERT INTO app.t_2 VALUES (2)");
        start("--route=app.t\\_%->app.all");
        awaitCaughtUp();

        assertThat(command("repair").err()).contains("has not stopped");
        command("repair", "app.t", "app.nothing").assertStopped("replicates no table app.nothing");
        command("repair", "`a.b`.t").assertStopped("replicates no table a.b.t");
        command("repair", "app.t_1").assertStopped("no --source-column tells them apart");
        insert(1, 1);
        awaitCaughtUp();
        assertThat(count()).isEqualTo("1");
    }

    private void verify(String... options) {
        List<String> arguments =
                new ArrayList<>(List.of("verify", "--source=" + source.url(), "--target=" + target.url()));
        arguments.addAll(List.of(options));
        Baton.run(arguments).assertSuccess();
    }
}
