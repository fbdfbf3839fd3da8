package dev.baton.it.merge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The events that wait in the {@code baton} schema hold nothing that a rule leaves out. */
class StoredEventsIT extends OnShards {
    private static final String ONLY_D = "--replicate-do-db=d";

    @BeforeEach
    void createTables() {
        options.clear();
        source.run("""
                CREATE DATABASE d; CREATE DATABASE hr;
                CREATE TABLE d.c (id INT PRIMARY KEY, region CHAR(2), name TEXT, email TEXT, j JSON, k JSON);
                CREATE TABLE d.log (id INT PRIMARY KEY, v TEXT);
                CREATE TABLE hr.pay (id INT PRIMARY KEY, v TEXT)""");
    }

    private Baton.Result catchUpIn(Path relay, String... more) {
        List<String> command = command("all", more);
        command.set(2, "--relay-dir=" + relay);
        return Baton.catchUp(command);
    }

    private void prepare(String settings, String statements) {
        source.run(settings + "; XA START 'k';" + statements + "; XA END 'k'; XA PREPARE 'k'");
    }

    private void assertStoredWithoutSecret(String table) {
        assertThat(target.value("SELECT COUNT(*) > 0, SUM(INSTR(events, 'SECRET')) FROM baton." + table))
                .isEqualTo("1, 0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"email", "region"})
    void aPreparedTransactionKeepsOnlyWhatPasses(String alsoIgnored) {
        options.addAll(List.of(
                ONLY_D,
                "--ignore-column=d.c.email",
                "--ignore-column=d.c.j",
                "--ignore-column=d.c." + alsoIgnored,
                "--keep-rows=d.c:region='eu'",
                "--ignore-events=d.log:update"));
        source.run("""
                INSERT INTO d.c VALUES (1, 'eu', 'stays', 'SECRET', '["SECRET", 1]', '["long enough", 1]'),
                  (2, 'eu', 'leaves', '', NULL, NULL), (3, 'us', 'SECRET', '', NULL, NULL), (4, 'us', 'SECRET', '', NULL, NULL)""");
        catchUp("all").assertSuccess();
        prepare("SET binlog_rows_query_log_events = ON, binlog_row_value_options = PARTIAL_JSON", """
                INSERT INTO d.c (id, region, name, email) VALUES (5, 'eu', 'new', 'SECRET'), (6, 'us', 'SECRET', '');
                INSERT INTO hr.pay VALUES (1, 'SECRET');
                INSERT INTO d.log VALUES (1, 'first'); UPDATE d.log SET v = 'SECRET';
                UPDATE d.c SET region = IF(id = 2, 'us', 'eu'), name = ELT(id, 'one', 'SECRET', 'enters') WHERE id < 4;
                DELETE FROM d.c WHERE id = 4;
                UPDATE mysql.servers SET host = 'SECRET';
                UPDATE d.c SET j = JSON_SET(j, '$[0]', 'SECRET'), k = JSON_SET(k, '$[1]', 2) WHERE id = 1""");
        catchUp("all").assertSuccess();
        source.run("XA COMMIT 'k'");
        assertStoredWithoutSecret("prepared_xa");
        catchUp("all").assertSuccess();
        assertThat(target.records("SELECT id, name, k FROM d.c"))
                .isEqualTo(source.records("SELECT id, name, k FROM d.c WHERE region = 'eu'"));
        assertThat(target.value("SELECT v FROM d.log")).isEqualTo("first");
    }

    @Test
    void aFilteredStatementTakesItsVariablesAndItsFileAlong() throws IOException {
        options.add(ONLY_D);
        catchUp("all").assertSuccess();
        Path secret = Files.writeString(servers.newFolder().resolve("secret"), "2\tSECRET\n");
        Path open = Files.writeString(secret.resolveSibling("open"), "2\tloaded\n");
        prepare("SET binlog_format = STATEMENT, @a = 'SECRET', @b = 'open'", """
                INSERT INTO hr.pay VALUES (1, @a); INSERT INTO d.log VALUES (1, @b);
                LOAD DATA LOCAL INFILE '%s' INTO TABLE hr.pay; LOAD DATA LOCAL INFILE '%s' INTO TABLE d.log;
                INSERT INTO hr.pay VALUES (3, 'SECRET')""".formatted(secret, open));
        catchUp("all").assertSuccess();
        source.run("XA COMMIT 'k'");
        assertStoredWithoutSecret("prepared_xa");
        catchUp("all").assertSuccess();
        assertThat(target.value("SELECT * FROM d.log")).isEqualTo("1, open; 2, loaded");
    }

    @ParameterizedTest
    @ValueSource(strings = {"OFF", "ON"})
    void rulesThatWidenBeforeTheCommitGetTheWholeTransaction(String compression) {
        catchUp("all", ONLY_D).assertSuccess();
        prepare(
                "SET binlog_transaction_compression = " + compression,
                "INSERT INTO d.log VALUES (1, REPEAT('a', 999)); INSERT INTO hr.pay VALUES (1, 'b')");
        catchUp("all", ONLY_D).assertSuccess();
        Baton.Result widened = catchUp("all");
        source.run("XA COMMIT 'k'");
        widened.assertSuccess();
        catchUp("all").assertSuccess();
        assertThat(target.value("SELECT log.id, pay.v FROM d.log, hr.pay")).isEqualTo("1, b");
    }

    @Test
    void otherRulesStopTheCommitIfTheRelayLogIsLost() {
        catchUp("all", ONLY_D).assertSuccess();
        prepare("DO 0", "INSERT INTO d.log VALUES (1, 'a'); INSERT INTO hr.pay VALUES (1, 'b')");
        catchUp("all", ONLY_D).assertSuccess();
        source.run("XA COMMIT 'k'");
        assertThat(relayDir.toFile()
                        .renameTo(servers.newFolder().resolve("lost").toFile()))
                .isTrue();
        Path other = servers.newFolder();
        options.addAll(List.of(ONLY_D, "--replicate-ignore-table=d.c"));
        catchUpIn(other).assertStopped("prepared under other filters");
        catchUpIn(other, APPLIED).assertSuccess();
        assertThat(target.value("SELECT * FROM d.log")).isEqualTo("1, a");
    }

    @Test
    void rowsThatAreDeferredKeepOnlyWhatPasses() {
        options.addAll(
                List.of(ROUTE, "--start=earliest", "--ignore-column=shard_%.t.email", "--keep-rows=shard_%.t:id < 10"));
        create(2, "id INT PRIMARY KEY, n INT, email TEXT");
        on(1, """
                ALTER TABLE t MODIFY n VARCHAR(9);
                INSERT INTO t VALUES (1, 'one', 'SECRET'), (2, 'two', ''), (11, 'SECRET', '');
                UPDATE t SET id = 12, n = 'SECRET' WHERE id = 2""");
        catchUp("all").assertStopped("has yet to come");
        assertStoredWithoutSecret("held_rows");
        on(2, "ALTER TABLE t MODIFY n VARCHAR(9)");
        catchUp("all").assertSuccess();
        assertThat(target.value("SELECT * FROM shop.t")).isEqualTo("1, one");
    }

    @Test
    void deferredRowsAreMaskedOnce() throws IOException {
        Path key = Files.writeString(servers.newFolder().resolve("key"), "sixteen bytes or more");
        options.addAll(
                List.of(ROUTE, "--start=earliest", "--mask-column=shard_%.t.email:hash", "--mask-key-file=" + key));
        create(2, "id INT PRIMARY KEY, n INT, email CHAR(20), copy CHAR(20) AS (email) STORED");
        on(2, "INSERT INTO t (id, n, email) VALUES (2, 2, 'SECRET')");
        on(1, "ALTER TABLE t MODIFY n VARCHAR(9); INSERT INTO t (id, n, email) VALUES (1, 'one', 'SECRET')");
        catchUp("all").assertStopped("has yet to come");
        assertStoredWithoutSecret("held_rows");
        on(2, "ALTER TABLE t MODIFY n VARCHAR(9)");
        catchUp("all").assertSuccess();
        assertThat(target.value("SELECT COUNT(*), LENGTH(email), email = copy FROM shop.t GROUP BY email, copy"))
                .isEqualTo("2, 16, 1");
    }
}
