package dev.baton.it.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Background;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Numbers;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Copies of a source that takes writes and DDL all the while. */
@SuppressWarnings("try")
class LiveCopyIT {
    private static final String SMALL_CHUNKS = "--copy-chunk-rows=100";

    private final Topology servers = Topology.fresh();
    private final Channel channel = Channel.on(servers);
    private final Server source = servers.source();
    private final Server target = servers.target();

    @ParameterizedTest
    @ValueSource(strings = {"--writer=rows", "--writer=sql"})
    void aKillLeavesAGapThatTheNextRunFills(String writer) {
        Shop.create(source);
        target.run(Shop.CUSTOMERS_AND_ORDERS + "ALTER TABLE shop.customers ADD stamp INT DEFAULT 0");
        try (Shop load = new Shop(source, 2, Duration.ofMillis(5))) {
            try (Session blocker = target.session()) {
                blocker.run(
                        "BEGIN; INSERT INTO shop.customers (id, balance) SELECT 440 + n, 0 FROM " + Numbers.upTo(20));
                try (BatonProcess baton = BatonProcess.start(channel.command(writer, SMALL_CHUNKS))) {
                    channel.awaitBlocked(baton);
                    target.awaitValue("SELECT COUNT(*) > 0 FROM shop.customers WHERE id > 950", "1");
                    baton.kill();
                }
            }
            target.run("UPDATE shop.customers SET stamp = 1 WHERE id < 300 OR id > 950");
            channel.catchUp(writer, SMALL_CHUNKS).assertSuccess();
        }
        channel.catchUp(writer).assertSuccess();
        assertThat(target.value("SELECT MIN(id) < 300 AND MAX(id) > 950 FROM shop.customers WHERE stamp"))
                .isEqualTo("1");
        target.run("ALTER TABLE shop.customers DROP stamp");
        channel.assertEqual();
    }

    @Test
    void aSourceThatNeverPausesIsLockedTableByTableAndNoWriterFails() {
        Shop.create(source);
        source.run("SET GLOBAL sync_binlog = 1, GLOBAL binlog_group_commit_sync_delay = 40000");
        long locks = lockCount();
        try (Shop load = new Shop(source, 2, Duration.ZERO);
                Session committing = source.session()) {
            // A session that owns a GTID looks like a commit that is under way.
            committing.execute("SET gtid_next = '11111111-1111-1111-1111-111111111111:1'");
            channel.catchUp(SMALL_CHUNKS).assertSuccess();
        }
        assertThat(lockCount()).isGreaterThan(locks + 1);
        channel.catchUp().assertSuccess();
        channel.assertEqual();
    }

    private long lockCount() {
        return Long.parseLong(source.records("SHOW GLOBAL STATUS LIKE 'Com_lock_tables'")
                .get(0)
                .get("Value"));
    }

    @Test
    void ddlBetweenTheSnapshotAndTheReadingEndsRight() {
        assumeTrue(source.isAtLeast("8.0"), "5.7 refuses CREATE TABLE ... SELECT under GTIDs");
        source.run("CREATE DATABASE app; USE app");
        for (String table : List.of("a_first", "altered", "dropped", "emptied", "swap_1", "swap_2", "untouched")) {
            source.run(
                    "CREATE TABLE app.%1$s (id INT PRIMARY KEY, v CHAR(9)); INSERT INTO app.%1$s SELECT n + CRC32('%1$s') %% 9999, '%1$s' FROM %2$s"
                            .formatted(table, Numbers.upTo(20)));
        }
        target.run("CREATE DATABASE app; CREATE TABLE app.a_first (id INT PRIMARY KEY, v CHAR(9))");
        try (Session blocker = target.session()) {
            blocker.run("BEGIN; INSERT INTO app.a_first VALUES (" + source.value("SELECT MIN(id) FROM app.a_first")
                    + ", '')");
            try (BatonProcess baton = BatonProcess.start(channel.command("--copy-threads=1", "--until-caught-up"))) {
                channel.awaitBlocked(baton);
                source.run("""
                        USE app;
                        UPDATE swap_1 SET v = 'changed';
                        RENAME TABLE swap_1 TO away, swap_2 TO swap_1, away TO swap_2;
                        ALTER TABLE altered ADD COLUMN w INT DEFAULT 7;
                        DROP TABLE dropped;
                        TRUNCATE emptied;
                        INSERT INTO emptied VALUES (1, 'new');
                        CREATE TABLE born SELECT * FROM untouched;
                        CREATE VIEW seen AS SELECT * FROM altered;
                        FLUSH BINARY LOGS""");
                blocker.run("ROLLBACK");
                assertThat(baton.await().assertSuccess().err())
                        .contains("will copy app.swap_1 again")
                        .doesNotContain("untouched");
            }
        }
        channel.assertEqual();
    }

    @Test
    void aPauseHoldsTheCopyBetweenChunks() {
        source.run(
                "CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY); INSERT INTO app.t VALUES (1), (2), (3)");
        target.run("CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY)");
        String relayDir = "--relay-dir=" + channel.relayDir();
        try (Session blocker = target.session()) {
            blocker.run("BEGIN; INSERT INTO app.t VALUES (2)");
            try (BatonProcess baton = BatonProcess.start(channel.command("--copy-threads=1", "--copy-chunk-rows=1"))) {
                channel.awaitBlocked(baton);
                CompletableFuture<Baton.Result> pause = Background.call(() -> Baton.run("pause", relayDir));
                Await.until(
                        "the IO stage pauses",
                        () -> Baton.run("status", relayDir).out().contains("Replica_IO_State: Paused"));
                source.run("INSERT INTO app.t VALUES (0)");
                blocker.run("ROLLBACK");
                pause.join().assertSuccess();
                Await.until(
                        "the copy pauses",
                        () -> Baton.run("status", relayDir).out().contains("Running_State: Paused"));
                assertThat(target.value("SELECT id FROM app.t")).isEqualTo("1; 2");
                Baton.run("resume", relayDir).assertSuccess();
                target.awaitValue("SELECT id FROM app.t", "0; 1; 2; 3");
            }
        }
    }

    @Test
    void anXaTransactionThatWasPreparedBeforeIsWaitedForAndADelayIsNot() {
        source.run("CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY); INSERT INTO app.t VALUES (1)");
        try (Session prepared = source.session()) {
            prepared.run("XA START 'x'; INSERT INTO app.t VALUES (2); XA END 'x'; XA PREPARE 'x'");
            try (BatonProcess baton = BatonProcess.start(channel.command("--source-delay=3600"))) {
                Await.until("it waits", () -> baton.log().contains("prepared XA transactions"));
                prepared.run("XA COMMIT 'x'");
                Await.until("the copy is done", () -> baton.log().contains("has finished its copy"));
                source.run("DELETE FROM app.t");
                Await.until(
                        "the delay holds",
                        () -> Baton.run("status", "--relay-dir=" + channel.relayDir())
                                .out()
                                .contains("Waiting until SOURCE_DELAY"));
                assertThat(target.value("SELECT id FROM app.t")).isEqualTo("1; 2");
            }
        }
    }

    @Test
    void theSourceMayPurgeItsLogsAndAReplacedProcessCommitsNothing() {
        source.run("CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY); INSERT INTO app.t VALUES (1), (2)");
        target.run("CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY)");
        try (Session blocker = target.session()) {
            blocker.run("BEGIN; INSERT INTO app.t VALUES (2)");
            try (BatonProcess baton = BatonProcess.start(channel.command("--until-caught-up"))) {
                channel.awaitBlocked(baton);
                source.run("INSERT INTO app.t VALUES (3); FLUSH BINARY LOGS; INSERT INTO app.t VALUES (4)");
                String file = source.position().file();
                Await.until(
                        "the new file is fetched",
                        () -> Baton.run("status", "--relay-dir=" + channel.relayDir())
                                .out()
                                .contains(file));
                source.run("PURGE BINARY LOGS TO '" + file + "'");
                target.run("UPDATE baton.checkpoint SET epoch = epoch + 1");
                blocker.run("ROLLBACK");
                baton.await().assertStopped("Another baton has taken over");
            }
        }
        assertThat(target.value("SELECT COUNT(*) FROM app.t")).isEqualTo("0");
        channel.catchUp().assertSuccess();
        channel.assertEqual();
    }
}
