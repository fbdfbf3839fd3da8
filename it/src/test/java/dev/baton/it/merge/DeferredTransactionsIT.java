package dev.baton.it.merge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Transactions are deferred whole, with those that depend on them. */
class DeferredTransactionsIT extends OnShards {
    private static final String RETYPE = "ALTER TABLE t MODIFY n VARCHAR(9);";
    private static final String WAITS = "has yet to come";

    @BeforeEach
    void createTables() {
        create(2, "id INT PRIMARY KEY, n INT");
        source.run("""
                CREATE DATABASE app; USE app;
                CREATE TABLE total (id INT PRIMARY KEY, n INT); INSERT INTO total VALUES (1, 0);
                CREATE TABLE log (id INT PRIMARY KEY, v INT);
                CREATE TABLE note (id INT PRIMARY KEY, log INT, FOREIGN KEY (log) REFERENCES log (id));
                CREATE TABLE free (id INT PRIMARY KEY)""");
    }

    private void assertAllArrived() {
        assertMerged(2, "*");
        for (String table : List.of("total", "log", "note", "free")) {
            String query = "SELECT * FROM app." + table + " ORDER BY id";
            assertThat(target.records(query)).isEqualTo(source.records(query));
        }
        assertThat(target.value("SELECT COUNT(*) FROM baton.held_rows")).isEqualTo("0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--writer=rows", "--writer=sql", "--preserve-gtids"})
    void aTransactionWaitsWholeWithItsDependents(String option) {
        options.add(option);
        on(1, RETYPE + """
                BEGIN; INSERT INTO app.log VALUES (1, 1); SAVEPOINT s; INSERT INTO t VALUES (1, 'one');
                UPDATE app.total SET n = n + 1; COMMIT;
                BEGIN; INSERT INTO app.free VALUES (1); INSERT INTO app.note VALUES (1, 1); COMMIT;
                INSERT INTO app.free VALUES (2)""");
        on(2, "BEGIN; INSERT INTO t VALUES (2, 2); INSERT INTO app.log VALUES (2, 2); COMMIT");
        catchUp("all").assertStopped(WAITS);
        source.run("""
                UPDATE app.total SET n = n + 10;
                ALTER TABLE app.total ADD extra INT DEFAULT 7 AFTER id; UPDATE app.total SET extra = 8;
                XA START 'x'; INSERT INTO app.free VALUES (3); UPDATE app.log SET v = 5; XA END 'x'; XA PREPARE 'x'; XA COMMIT 'x'""");
        catchUp("all").assertStopped(WAITS);
        assertThat(target.value("SELECT t.id, log.id, free.id, total.n FROM shop.t, app.log, app.free, app.total"))
                .isEqualTo("2, 2, 2, 0");
        assertThat(target.value("SELECT * FROM app.note")).isEmpty();

        on(2, RETYPE);
        catchUp("all").assertSuccess();
        assertAllArrived();
    }

    @Test
    void whatWaitsForOneChangeDoesNotWaitForAnother() {
        options.add("--route=shard_%.u->shop.u");
        on(1, "CREATE TABLE u (id INT PRIMARY KEY, n INT)");
        on(2, "CREATE TABLE u (id INT PRIMARY KEY, n INT)");
        on(1, RETYPE + """
                ALTER TABLE u MODIFY n DATE; INSERT INTO t VALUES (1, 'one');
                BEGIN; INSERT INTO u VALUES (1, '2020-01-02'); UPDATE t SET n = 'uno'; COMMIT;
                INSERT INTO t VALUES (3, 'three')""");
        on(2, RETYPE);
        catchUp("all").assertStopped(WAITS);
        assertThat(target.value("SELECT * FROM shop.t")).isEqualTo("1, one");
        on(2, "ALTER TABLE u MODIFY n DATE");
        catchUp("all").assertSuccess();
        assertAllArrived();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "BEGIN; INSERT INTO t VALUES (2, 2); UPDATE app.total SET n = n + 1; COMMIT",
                "TRUNCATE app.total",
                "SET binlog_format = STATEMENT; INSERT INTO app.free SELECT n FROM app.total"
            })
    void whereNoOrderKeepsTransactionsWholeTheOperatorDecides(String script) {
        on(1, RETYPE + "BEGIN; INSERT INTO t VALUES (1, 'one'); UPDATE app.total SET n = n + 1; COMMIT");
        on(2, script + ";" + RETYPE);
        catchUp("all").assertStopped("No order keeps every transaction whole");
        assertThat(target.value("SELECT n FROM app.total")).isEqualTo("0");
        catchUp("all", "--in-doubt=retry").assertSuccess();
        assertAllArrived();
    }

    @Test
    void aLateShardLosesNoColumnBeforeItsLogDropsIt() {
        on(1, "ALTER TABLE t DROP n");
        on(2, "INSERT INTO t VALUES (2, 2)");
        Path relay = servers.newFolder();
        Baton.fetchAll(source, relay);
        apply(relay, "shard_1").assertSuccess();
        Path other = servers.newFolder();
        List<String> fetch =
                List.of("fetch", "--source=late=" + source.url(), "--relay-dir=" + other, "--start=earliest");
        Baton.catchUp(fetch).assertSuccess();
        apply(other, "shard_2", "--channel=late").assertStopped("--allow-loss=shop.t.n");
        on(2, "ALTER TABLE t DROP n");
        Baton.catchUp(fetch).assertSuccess();
        apply(other, "shard_2", "--channel=late").assertSuccess();
        assertMerged(2, "*");
    }

    private Baton.Result apply(Path relay, String database, String... more) {
        List<String> command = new ArrayList<>(List.of(
                "apply", "--relay-dir=" + relay, "--target=" + target.url(), ROUTE, "--replicate-do-db=" + database));
        command.addAll(List.of(more));
        return Baton.catchUp(command);
    }
}
