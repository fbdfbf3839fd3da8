package dev.baton.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What no rollback undoes: DDL, non-transactional writes and temporary tables. */
@SuppressWarnings("try")
class InterruptedIT extends OnSharedServers {
    /** A second run of it succeeds, and leaves a second index. */
    private static final String ADD_INDEX = "ALTER TABLE app.t ADD INDEX (n), ALGORITHM = COPY";

    private static final String SWAP = "USE app; RENAME TABLE t TO away, u TO t, away TO u";
    private static final String STATEMENTS = "USE app; SET binlog_format = STATEMENT;";

    private final List<Server> withoutGtids = new ArrayList<>();

    @BeforeEach
    void createTables() {
        source.run("""
                CREATE DATABASE app; USE app;
                CREATE TABLE t (n INT); CREATE TABLE u (n INT); CREATE TABLE plain (n INT) ENGINE = MyISAM;
                INSERT INTO t VALUES (1)""");
        link.catchUp().assertSuccess();
    }

    private void useTargetGtids(boolean on) {
        if (!on) {
            turnGtidsOff(target);
        }
    }

    private void turnGtidsOff(Server server) {
        withoutGtids.add(server);
        server.run("""
                SET GLOBAL gtid_mode = ON_PERMISSIVE; SET GLOBAL gtid_mode = OFF_PERMISSIVE; SET GLOBAL gtid_mode = OFF;
                SET GLOBAL enforce_gtid_consistency = OFF""");
    }

    /** A reset cannot, since the mode moves one step at a time. */
    @AfterEach
    void restoreGtids() {
        withoutGtids.forEach(server -> server.run("""
                SET GLOBAL enforce_gtid_consistency = ON;
                SET GLOBAL gtid_mode = OFF_PERMISSIVE; SET GLOBAL gtid_mode = ON_PERMISSIVE; SET GLOBAL gtid_mode = ON
                """));
    }

    @ParameterizedTest(name = "target GTIDs {0}, it ran {1}")
    @CsvSource({"true, false", "true, true", "false, false", "false, true"})
    void ddlRunsOnce(boolean gtids, boolean ran) {
        useTargetGtids(gtids);
        source.run(ADD_INDEX);
        killAtChangeOf("t", ran);
        link.assertCatchesUp();
    }

    @ParameterizedTest(name = "target GTIDs {0}")
    @ValueSource(booleans = {true, false})
    void successorWaitsForDdlThatIsStillRunning(boolean gtids) {
        useTargetGtids(gtids);
        target.runUnlogged("INSERT INTO app.t SELECT n FROM app.t;".repeat(17));
        source.run(ADD_INDEX);
        try (BatonProcess baton = link.start()) {
            awaitConnection("state = 'copy to tmp table'");
            baton.kill();
        }
        link.catchUp().assertSuccess();
        assertThat(target.value("SHOW CREATE TABLE app.t")).isEqualTo(source.value("SHOW CREATE TABLE app.t"));
    }

    @Test
    void swapRunsOnceWithTargetGtids() {
        source.run(SWAP);
        killAtChangeOf("t", true);
        link.assertCatchesUp();
    }

    @ParameterizedTest
    @CsvSource({"true, applied", "false, retry"})
    void swapIsInDoubtWithoutTargetGtids(boolean ran, String answer) {
        useTargetGtids(false);
        source.run(SWAP + "; INSERT INTO t VALUES (2)");
        killAtChangeOf("t", ran);
        link.catchUp().assertStopped("--in-doubt=" + answer);
        link.assertCatchesUp("--in-doubt=" + answer);
    }

    @ParameterizedTest
    @CsvSource({"true, applied", "false, retry"})
    void nonTransactionalWriteIsInDoubt(boolean ran, String answer) {
        source.run("INSERT INTO app.plain VALUES (1); INSERT INTO app.plain VALUES (2)");
        killAtChangeOf("plain", ran);
        link.catchUp().assertStopped("non-transactional app.plain");
        link.assertCatchesUp("--in-doubt=" + answer);
    }

    @Test
    void rowsOfANonTransactionalCreateSelectAreInDoubtToo() {
        // The source logs both parts as one transaction only for InnoDB.
        String exists = "--replica-skip-errors=1050";
        target.run("CREATE TABLE app.copy (n INT) ENGINE = MyISAM");
        source.run("CREATE TABLE app.copy SELECT * FROM app.t");
        // The marker of this connection is written after the rows.
        try (Session lock = holding("SELECT * FROM baton.origin WHERE channel = 'default' AND lane = 0 FOR UPDATE");
                BatonProcess baton = link.start(exists)) {
            String connection = awaitConnection("info LIKE 'REPLACE INTO baton.origin%' AND time > 0");
            target.awaitValue("SELECT COUNT(*) FROM app.copy", "1");
            baton.kill();
            disconnect(connection);
        }
        link.catchUp(exists).assertStopped("--in-doubt");
        link.catchUp(exists, "--in-doubt=applied").assertSuccess();
        assertThat(target.value("SELECT COUNT(*) FROM app.copy")).isEqualTo("1");
    }

    @Test
    void cleanStopLeavesNoNonTransactionalWriteInDoubt() {
        source.run("INSERT INTO app.plain VALUES (1)");
        try (Session lock = holding("LOCK TABLES app.plain WRITE");
                BatonProcess baton = link.start()) {
            awaitMetadataLock();
            baton.process().destroy();
            Await.until(
                    "baton is stopping",
                    () -> Baton.run("status", "--relay-dir=" + link.relayDir())
                            .out()
                            .contains("Replica_IO_Running: No"));
            lock.close();
            baton.await().assertSuccess();
        }
        link.assertCatchesUp();
    }

    @Test
    void ddlIsTriedAgainWhenItsConnectionIsKilled() {
        source.run(ADD_INDEX);
        CompletableFuture<Void> run;
        try (Session lock = holding("SELECT * FROM app.t")) {
            run = CompletableFuture.runAsync(link::assertCatchesUp);
            disconnect(awaitMetadataLock());
        }
        run.join();
    }

    @Test
    void eachStatementThatNeedsALostTemporaryTableStops() {
        try (Session session = source.session()) {
            session.run(STATEMENTS + "CREATE TEMPORARY TABLE scratch (n INT); INSERT INTO scratch VALUES (5)");
            link.catchUp().assertSuccess();
            session.run("INSERT INTO u VALUES (4); INSERT INTO u SELECT n FROM scratch;"
                    + "INSERT INTO u SELECT n + 1 FROM scratch; DROP TEMPORARY TABLE scratch");
        }
        link.catchUp().assertStopped("temporary table app.scratch");
        target.run("INSERT INTO app.u VALUES (5)");
        link.catchUp("--in-doubt=applied").assertStopped("temporary table app.scratch");
        target.run("INSERT INTO app.u VALUES (6)");
        link.assertCatchesUp("--in-doubt=applied");
    }

    @Test
    void retryKeepsATransactionalTemporaryTable() {
        retryAfterWriteToTemporaryTable("InnoDB").assertSuccess();
        link.assertEqual();
    }

    @Test
    void retryNeverWritesANonTransactionalTemporaryTableTwice() {
        // With GTIDs, MySQL refuses a transaction that mixes engines.
        turnGtidsOff(target);
        retryAfterWriteToTemporaryTable("MEMORY").assertStopped("temporary table app.scratch");
        assertThat(target.value("SELECT COUNT(*) FROM app.u")).isEqualTo("0");
    }

    private Baton.Result retryAfterWriteToTemporaryTable(String engine) {
        // The source's own table becomes transactional, so that it logs one transaction.
        source.run(STATEMENTS + "CREATE TEMPORARY TABLE scratch (n INT) ENGINE = " + engine + """
                ; SET sql_log_bin = OFF; ALTER TABLE scratch ENGINE = InnoDB; SET sql_log_bin = ON;
                BEGIN; INSERT INTO t VALUES (2); INSERT INTO scratch VALUES (5); INSERT INTO u SELECT n FROM scratch;
                COMMIT; DROP TEMPORARY TABLE scratch""");
        try (Session lock = holding("LOCK TABLES app.u READ")) {
            var run = CompletableFuture.supplyAsync(link::catchUp);
            target.run("KILL QUERY " + awaitMetadataLock());
            lock.close();
            return run.join();
        }
    }

    /** Kills baton while its change of the table waits for a lock, or between that change and its checkpoint. */
    private void killAtChangeOf(String table, boolean afterIt) {
        try (Session tableLock = holding("LOCK TABLES app." + table + " READ");
                BatonProcess baton = link.start()) {
            String connection = awaitMetadataLock();
            try (Session checkpointLock = holding("SELECT * FROM baton.checkpoint FOR UPDATE")) {
                if (afterIt) {
                    tableLock.close();
                    awaitConnection("info LIKE 'UPDATE baton.checkpoint%'");
                }
                baton.kill();
                disconnect(connection);
            }
        }
    }
}
