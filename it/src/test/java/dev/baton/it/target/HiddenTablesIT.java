package dev.baton.it.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The target has tables in the database {@code own}, on which baton's account has no privilege. */
class HiddenTablesIT {
    private final Topology servers = Topology.fresh();
    private final Server source = servers.source();
    private final Server target = servers.target();
    private final List<String> run = new ArrayList<>(servers.runCommand(servers.newFolder()));

    private void prepare(String writer, String onSource, String onTarget) {
        target.runUnlogged("""
                CREATE USER baton; GRANT ALL ON app.* TO baton; GRANT ALL ON baton.* TO baton;
                GRANT REPLICATION_APPLIER ON *.* TO baton""");
        run.replaceAll(argument -> argument.startsWith("--target=") ? argument.replace("root", "baton") : argument);
        run.add("--writer=" + writer);
        source.run("CREATE DATABASE app; USE app;" + onSource);
        Baton.catchUp(run).assertSuccess();
        target.run("/*!80400 SET restrict_fk_on_non_standard_key = OFF */; CREATE DATABASE own; USE own;" + onTarget);
    }

    private Baton.Result apply(String transaction) {
        source.run("USE app; BEGIN;" + transaction + "; COMMIT");
        return Baton.catchUp(run);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rows", "sql"})
    void noFoldLosesACascade(String writer) {
        prepare(
                writer,
                "CREATE TABLE t (id INT PRIMARY KEY, k INT, KEY (k)); INSERT INTO t VALUES (1, 10), (2, 20), (3, 30), (4, 40)",
                """
                CREATE TABLE by_id (p INT, FOREIGN KEY (p) REFERENCES app.t (id) ON DELETE CASCADE);
                CREATE TABLE by_index (n INT PRIMARY KEY, k INT, FOREIGN KEY (k) REFERENCES app.t (k) ON UPDATE SET NULL);
                INSERT INTO by_id VALUES (1), (2); INSERT INTO by_index VALUES (2, 20), (3, 30)""");

        apply("""
                DELETE FROM t WHERE id = 1; INSERT INTO t VALUES (1, 10);
                UPDATE t SET k = 21 WHERE id = 2; UPDATE t SET k = 20 WHERE id = 2""").assertSuccess();

        assertThat(target.value("SELECT * FROM own.by_id")).isEqualTo("2");
        assertThat(target.value("SELECT * FROM own.by_index ORDER BY n")).isEqualTo("2, NULL; 3, 30");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rows", "sql"})
    void noChangePassesACascadeThatRunsThroughAHiddenTable(String writer) {
        prepare(writer, """
                CREATE TABLE top (id INT PRIMARY KEY, v INT); INSERT INTO top VALUES (1, 0), (2, 0);
                CREATE TABLE bottom (id INT PRIMARY KEY, m INT); INSERT INTO bottom VALUES (1, 1)""", """
                CREATE TABLE middle (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES app.top (id) ON DELETE CASCADE);
                INSERT INTO middle VALUES (1), (2);
                ALTER TABLE app.bottom ADD FOREIGN KEY (m) REFERENCES own.middle (id) ON DELETE CASCADE""");

        // In any other order, the row that is inserted would be refused or the one that is updated be gone.
        apply("""
                UPDATE top SET v = 1 WHERE id = 2; INSERT INTO bottom VALUES (2, 1);
                UPDATE bottom SET m = 2 WHERE id = 1; DELETE FROM top WHERE id = 1""").assertSuccess();

        assertThat(target.value("SELECT * FROM app.bottom")).isEqualTo("1, 2");
    }

    @Test
    void aStatementFiresNoHiddenTriggerPastARule() {
        run.add("--ignore-events=app.kept:insert");
        prepare("rows", "CREATE TABLE t (id INT PRIMARY KEY); CREATE TABLE kept (id INT PRIMARY KEY)", """
                CREATE TRIGGER app.g AFTER INSERT ON app.t FOR EACH ROW INSERT INTO app.kept VALUES (NEW.id);
                REVOKE TRIGGER ON app.* FROM baton""");
        source.run("SET binlog_format = STATEMENT; INSERT INTO app.t VALUES (1)");

        Baton.catchUp(run).assertStopped("Grant it TRIGGER");
        assertThat(target.value("SELECT COUNT(*) FROM app.kept")).isEqualTo("0");
    }

    /** The rows writer is MySQL's own applier, so the SQL writer has to agree with it. */
    @ParameterizedTest
    @CsvSource({"rows, ON, 1", "sql, ON, 1", "rows, OFF, 2", "sql, OFF, 2"})
    void aReplacedParentKeepsTheColumnsThatTheImageLacks(String writer, String nativeForeignKeys, String children) {
        assumeTrue(nativeForeignKeys.equals("ON") || source.isAtLeast("9.7"), "An older source logs no cascades");
        try (Server other =
                nativeForeignKeys.equals("ON") ? Server.start("--loose-innodb-native-foreign-keys=ON") : null) {
            Server from = other == null ? source : other;
            run.replaceAll(argument -> argument.startsWith("--source=") ? "--source=" + from.url() : argument);
            run.add("--replica-exec-mode=IDEMPOTENT");
            from.run(
                    "CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY, v INT); CREATE TABLE app.whole LIKE app.t");
            target.runUnlogged("""
                    CREATE USER baton; GRANT ALL ON app.* TO baton; GRANT ALL ON baton.* TO baton;
                    GRANT REPLICATION_APPLIER ON *.* TO baton""");
            run.replaceAll(argument -> argument.startsWith("--target=") ? argument.replace("root", "baton") : argument);
            run.add("--writer=" + writer);
            Baton.catchUp(run).assertSuccess();
            target.run("""
                    ALTER TABLE app.t ADD (note JSON, e ENUM('2', '1'), f FLOAT, b BIT(9), at TIMESTAMP(3), s CHAR(2) CHARSET latin1);
                    INSERT INTO app.t VALUES (1, 0, '[1.0]', '1', 1.2345678, 300, '2020-01-01 1:2:3.456', X'E9');
                    INSERT INTO app.t (id) VALUES (2);
                    INSERT INTO app.whole VALUES (1, 0), (2, 0); CREATE DATABASE own; USE own;
                    CREATE TABLE a (p INT, FOREIGN KEY (p) REFERENCES app.t (id) ON DELETE CASCADE);
                    CREATE TABLE b (p INT, FOREIGN KEY (p) REFERENCES app.whole (id) ON DELETE CASCADE);
                    INSERT INTO a VALUES (1), (2); INSERT INTO b VALUES (1), (2)""");
            String own = "SELECT note, e, f + 0e0, b + 0, at, s FROM app.t WHERE id = 1";
            String before = target.value(own);
            from.run("INSERT INTO app.t VALUES (1, 7); INSERT INTO app.whole VALUES (1, 7)");

            Baton.catchUp(run).assertSuccess();

            assertThat(target.value("SELECT v FROM app.t WHERE id = 1")).isEqualTo("7");
            assertThat(target.value(own)).isEqualTo(before);
            assertThat(target.value("SELECT (SELECT COUNT(*) FROM own.a), (SELECT COUNT(*) FROM own.b)"))
                    .isEqualTo(children + ", " + children);
        }
    }
}
