package dev.baton.it.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Numbers;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the log brings between a copy's stop and its next run, and which finished work outlives that. */
class ResumedCopyIT {
    /** Tables are copied in the order of their names. The copy stops in the third chunk of t. */
    private static final String SCHEMA = """
            CREATE DATABASE app; USE app;
            CREATE TABLE a_child (n INT PRIMARY KEY, parent INT, CONSTRAINT tie FOREIGN KEY (parent) REFERENCES t (n) ON DELETE CASCADE);
            CREATE TABLE b_keyless (n INT);
            CREATE TABLE t (k %s NOT NULL, n INT NOT NULL UNIQUE, v INT UNIQUE, doc JSON, PRIMARY KEY (k, n));
            CREATE TABLE z_last (n INT PRIMARY KEY)
            """;

    private static final List<String> STAMPED = List.of("a_child", "b_keyless", "t");
    private static final String ALL_KEPT = "a_child b_keyless t";

    /** Rows 1 to 20 are finished. Rows change on both sides of that border, and cross it both ways. */
    private static final String CHANGES = """
            UPDATE t SET v = NULL WHERE n = 1;
            UPDATE t SET v = 1 WHERE n = 35;
            UPDATE t SET v = 35, doc = JSON_SET(doc, '$.a', 2) WHERE n = 2;
            UPDATE t SET doc = JSON_SET(doc, '$.a', 3) WHERE n BETWEEN 18 AND 23;
            UPDATE t JOIN (SELECT k FROM t WHERE n = 38 LIMIT 1) high SET t.k = high.k WHERE n = 3;
            DELETE FROM b_keyless WHERE n = 1 LIMIT 1;
            INSERT INTO a_child VALUES (99, 39);
            INSERT INTO z_last VALUES (99);
            INSERT INTO t SELECT k, 100 + n, NULL, NULL FROM t WHERE n IN (5, 20, 21, 40);
            """;

    private static final String MOVE_IN =
            "UPDATE t JOIN (SELECT k FROM t WHERE n = 4 LIMIT 1) low SET t.k = low.k WHERE n = 37;";

    private final Topology servers = Topology.fresh();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SMALLINT        | n * 100 - 1500
            BIGINT UNSIGNED | 9223372036854775795 + CAST(n AS UNSIGNED)
            DECIMAL(9, 3)   | n / 8 - 2
            DATE            | '2020-12-20' + INTERVAL n DAY
            DATETIME(3)     | '2020-12-31 23:59:50' + INTERVAL n * 750000 MICROSECOND
            BINARY(3)       | CHAR(n * 6)
            VARCHAR(9)      | CONCAT(IF(n < 10, 'a', IF(n < 15, 'É', IF(n < 30, 'e', 'Z'))), 100 + n)
            """)
    void finishedChunksFollowTheLogByTheirKeysOrder(String type, String key) {
        // An older source does not log the cascade into the child.
        String kept = servers.source().isAtLeast("9.7") ? ALL_KEPT : "b_keyless t";
        assertKeeps(Channel.on(servers), type, key, CHANGES + MOVE_IN + "DELETE FROM t WHERE n IN (6, 36)", kept);
    }

    @Test
    void partialImagesCompressionAndXaKeepTheWork() {
        assumeTrue(servers.source().isAtLeast("8.0"), "5.7 logs no partial JSON and compresses nothing");
        String session =
                "SET binlog_row_image = MINIMAL, binlog_row_value_options = PARTIAL_JSON, binlog_transaction_compression = ON;";
        assertKeeps(session + "XA START 'x';" + CHANGES + "XA END 'x'; XA PREPARE 'x'; XA COMMIT 'x'", ALL_KEPT);
    }

    @Test
    void aPartialImageThatEntersAFinishedChunkRedoesItsTable() {
        assertKeeps("SET binlog_row_image = MINIMAL;" + CHANGES + MOVE_IN, "a_child b_keyless");
    }

    @Test
    void aStatementRedoesTheUnfinishedTableThatItWritesAndWhatThatCascadesTo() {
        assertKeeps("SET binlog_format = STATEMENT; UPDATE b_keyless SET n = n + 1; UPDATE t SET v = -v", "b_keyless");
    }

    @Test
    void aStatementThatReadsAnUnfinishedTableRedoesWhatItFills() {
        assumeTrue(servers.source().isAtLeast("8.0"), "5.7 refuses CREATE TABLE ... SELECT under GTIDs");
        assertKeeps(
                "SET binlog_format = STATEMENT; INSERT INTO b_keyless SELECT n FROM t; CREATE TABLE c SELECT n FROM t",
                "a_child t");
    }

    @Test
    void ddlRedoesAnUnfinishedTableAndNoFinishedOne() {
        assertKeeps(
                "ALTER TABLE t ADD INDEX (v, n); ALTER TABLE b_keyless ADD INDEX (n);" + CHANGES, "a_child b_keyless");
    }

    @Test
    void anXaTransactionThatIsPreparedAcrossTheSnapshotArrivesAtItsCommit() {
        assumeTrue(servers.source().isAtLeast("8.0"), "The copy from an older source waits for its end");
        Channel channel = stopped(Channel.on(servers), "INT", "n");
        channel.source().run("XA START 'x'; UPDATE app.t SET v = -v; XA END 'x'; XA PREPARE 'x'");
        channel.catchUp().assertSuccess();
        channel.source().run("XA COMMIT 'x'");
        assertKept(channel, ALL_KEPT);
    }

    @Test
    void theCopyFromAnOlderSourceWaitsForAPreparedXaTransaction() {
        assumeFalse(servers.source().isAtLeast("8.0"), "From 8.0.30 on, it need not wait");
        Channel channel = stopped(Channel.on(servers), "INT", "n");
        channel.source().run("XA START 'x'; UPDATE app.t SET v = -v; XA END 'x'; XA PREPARE 'x'");
        try (BatonProcess baton = BatonProcess.start(channel.command("--until-caught-up"))) {
            Await.until("baton names the cause", () -> baton.log().contains("prepared XA transactions to end"));
            channel.source().run("XA COMMIT 'x'");
            channel.target().awaitValue("SELECT COUNT(*) FROM app.z_last", "40");
        }
        assertKept(channel, ALL_KEPT);
    }

    @Test
    void anUnloggedCascadeRedoesTheChildAlsoWithoutGtids() {
        List<String> options = List.of("--loose-innodb-native-foreign-keys=ON", "--gtid-mode=OFF");
        try (Server source = Server.start(Topology.SOURCE_SERIES, options)) {
            String changes = CHANGES + "FLUSH BINARY LOGS; DELETE FROM t WHERE n = 36; FLUSH BINARY LOGS";
            assertKeeps(new Channel(source, servers.target(), servers.newFolder()), "INT", "n", changes, "b_keyless t");
        }
    }

    @Test
    void aShardThatStartsAgainLeavesTheRowsOfOthers() {
        Channel channel = Channel.on(servers);
        String[] options = {
            "--route=app.t_%->app.t", "--source-column=origin", "--copy-threads=1", "--copy-chunk-rows=1"
        };
        channel.source().run("""
 CREATE DATABASE app; USE app;
 CREATE TABLE t_1 (id INT PRIMARY KEY, v INT); CREATE TABLE t_2 LIKE t_1;
 INSERT INTO t_1 VALUES (1, 0); INSERT INTO t_2 VALUES (1, 0), (2, 0), (3, 0)""");
        channel.target().run("""
 CREATE DATABASE app;
 CREATE TABLE app.t (id INT, v INT, origin VARCHAR(30), PRIMARY KEY (id, origin), CONSTRAINT barrier CHECK (id <> 3))""");
        channel.catchUp(options).assertStopped("barrier");
        channel.target().run("ALTER TABLE app.t DROP CHECK barrier; UPDATE app.t SET v = 7");
        channel.source().run("SET binlog_row_image = MINIMAL; UPDATE app.t_2 SET id = 0 WHERE id = 3");
        channel.catchUp(options).assertSuccess();
        assertThat(channel.target().value("SELECT RIGHT(origin, 1), id, v FROM app.t ORDER BY 1, 2"))
                .isEqualTo("1, 1, 7; 2, 0, 0; 2, 1, 0; 2, 2, 0");
    }

    private void assertKeeps(String changes, String kept) {
        assertKeeps(Channel.on(servers), "INT", "n", changes, kept);
    }

    private static void assertKeeps(Channel channel, String type, String key, String changes, String kept) {
        stopped(channel, type, key).source().run("USE app;" + changes);
        assertKept(channel, kept);
    }

    private static Channel stopped(Channel channel, String type, String key) {
        String schema = "SET foreign_key_checks = 0;" + SCHEMA.formatted(type);
        channel.source().run(schema + """
                ;
                INSERT INTO t SELECT %s, n, n, '{"a": 1}' FROM %s;
                INSERT INTO a_child SELECT n, n FROM t;
                INSERT INTO b_keyless SELECT n %% 3 FROM t;
                INSERT INTO z_last SELECT n FROM t""".formatted(key, Numbers.upTo(40)));
        Server target = channel.target();
        target.run(schema + "; ALTER TABLE t ADD CONSTRAINT barrier CHECK (n <> 25)");
        STAMPED.forEach(table -> target.run("ALTER TABLE app." + table + " ADD stamp INT DEFAULT 0"));
        channel.catchUp("--copy-threads=1", "--copy-chunk-rows=10").assertStopped("barrier");
        assertThat(target.value("SELECT COUNT(*), MAX(n) FROM app.t")).isEqualTo("20, 20");
        target.run("ALTER TABLE app.t DROP CHECK barrier");
        STAMPED.forEach(table -> target.run("UPDATE app." + table + " SET stamp = 1"));
        return channel;
    }

    private static void assertKept(Channel channel, String kept) {
        channel.catchUp("--copy-chunk-rows=7").assertSuccess();
        Server target = channel.target();
        assertThat(STAMPED.stream()
                        .filter(table -> target.value("SELECT MAX(stamp) FROM app." + table)
                                .equals("1")))
                .containsExactly(kept.split(" "));
        STAMPED.forEach(table -> target.run("ALTER TABLE app." + table + " DROP stamp"));
        channel.assertEqualRows();
    }
}
