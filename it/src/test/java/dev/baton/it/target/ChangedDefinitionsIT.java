package dev.baton.it.target;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Someone changes the target after baton has planned a transaction, and before it writes it. */
class ChangedDefinitionsIT {
    private final Topology servers = Topology.fresh();
    private final Server source = servers.source();
    private final Server target = servers.target();

    private BatonProcess start(String writer, String tables) {
        source.run("CREATE DATABASE app; USE app;" + tables);
        BatonProcess baton = BatonProcess.start(servers.runCommand(servers.newFolder(), "--writer=" + writer));
        target.awaitChangesOf(source);
        return baton;
    }

    /** baton waits for the row with which it starts each transaction. */
    private void race(String onSource, String onTarget) {
        try (Session holder = target.session()) {
            holder.run("LOCK TABLES baton.origin WRITE");
            source.run("USE app;" + onSource);
            target.awaitValue(
                    "SELECT COUNT(*) > 0 FROM information_schema.PROCESSLIST WHERE STATE LIKE '%metadata lock'", "1");
            target.run("USE app;" + onTarget);
        }
    }

    @Test
    void aNewTriggerAltersNoRow() {
        try (BatonProcess baton = start("sql", "CREATE TABLE t (id INT PRIMARY KEY, v INT)")) {
            race("INSERT INTO t VALUES (1, 1)", "CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET NEW.v = -1");

            Await.until("baton stops", () -> baton.log().contains("has triggers on the target"));
            assertThat(target.value("SELECT COUNT(*) FROM app.t")).isEqualTo("0");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"rows", "sql"})
    void aNewChildGetsItsCascade(String writer) {
        try (BatonProcess baton =
                start(writer, "CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t VALUES (1, 1), (2, 2)")) {
            race("BEGIN; DELETE FROM t WHERE id = 1; INSERT INTO t VALUES (1, 5); COMMIT", """
                    CREATE DATABASE own;
                    CREATE TABLE own.child (p INT, FOREIGN KEY (p) REFERENCES app.t (id) ON DELETE CASCADE);
                    INSERT INTO own.child VALUES (1), (2)""");

            target.awaitChangesOf(source);
            assertThat(target.value("SELECT * FROM own.child")).isEqualTo("2");
            baton.terminate().assertSuccess();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"rows", "sql"})
    void aTableThatCannotRollBackIsCheckedBeforeTheWrite(String writer) {
        try (BatonProcess baton = start(writer, "CREATE TABLE t (v TEXT CHARSET latin1) ENGINE = MyISAM")) {
            race("INSERT INTO t VALUES (_latin1 X'61E962')", "ALTER TABLE t MODIFY v TEXT CHARSET utf8mb4");

            target.awaitChangesOf(source);
            assertThat(target.value("SELECT HEX(v) FROM app.t")).isEqualTo("61C3A962");
            baton.terminate().assertSuccess();
        }
    }
}
