package dev.baton.it.merge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Session;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The same change from several shards, with rows on either side of it. */
class ShardDdlIT extends OnShards {
    private static final String TABLE =
            "id INT PRIMARY KEY, a INT NOT NULL, b VARCHAR(10) DEFAULT 'b', e ENUM('x', 'y')";

    /** Each with the columns and the values that a shard can insert afterwards. */
    private static final List<List<String>> CHANGES = List.of(
            List.of("ALTER TABLE t ADD c INT NOT NULL DEFAULT 5 AFTER id", "a, c", "1, 6"),
            List.of(
                    "ALTER TABLE t MODIFY c BIGINT NOT NULL DEFAULT 5, RENAME COLUMN b TO name",
                    "a, c, name",
                    "1, 1e12, 'n'"),
            List.of("ALTER TABLE t DROP a, ADD d JSON", "d", "'[1]'"),
            List.of("CREATE INDEX by_name ON t (name)", "name", "'m'"),
            List.of("ALTER TABLE t ALTER name SET DEFAULT 'new'", "c", "1"),
            List.of("ALTER TABLE t MODIFY e ENUM('w', 'y', 'x')", "e", "'x'"),
            List.of("ALTER TABLE t MODIFY c VARCHAR(20) NOT NULL", "c", "'text'"),
            List.of("ALTER TABLE t DROP d", "c", "'no d'"),
            List.of("ALTER TABLE t ADD d DATE", "c, d", "'d', '2020-01-02'"));

    private int nextId;

    private void insert(int shard, String image, List<String> change) {
        on(
                shard,
                "SET binlog_row_image = %s; INSERT INTO t (id, %s) VALUES (%d, %s); UPDATE t SET e = 'y' WHERE id = %3$d - 6"
                        .formatted(image, change.get(1), ++nextId, change.get(2)));
    }

    @ParameterizedTest
    @CsvSource({"all, rows, FULL, MINIMAL", "all, sql, MINIMAL, FULL", "c1 c2 c3, rows, MINIMAL, MINIMAL"})
    void eachChangeRunsOnceWithRowsOnEitherSide(String channels, String writer, String image, String metadata) {
        source.logRowMetadata(metadata);
        migrate(image);

        catchUp(channels, "--writer=" + writer).assertSuccess();

        assertThat(columns()).isEqualTo("id,c,name,e,d");
        assertMerged(3, "*");
    }

    @ParameterizedTest
    @ValueSource(strings = {"all", "c1 c2 c3"})
    void aMigrationSurvivesKillsAtItsChanges(String channels) {
        migrate("FULL");
        Random random = new Random(1);
        int kills = 2;
        for (int kill = 0; kill < kills; kill++) {
            long changes = (kill + 1L) * CHANGES.size() / (kills + 1);
            try (BatonProcess baton = BatonProcess.start(command(channels))) {
                target.awaitValue("SELECT COUNT(*) > " + changes + " FROM baton.table_change", "1");
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(random.nextInt(60)));
                assertThat(baton.kill().err()).doesNotContain("stopped");
            }
        }

        catchUp(channels).assertSuccess();

        assertMerged(3, "*");
    }

    private void migrate(String image) {
        create(3, TABLE);
        List<String> before = List.of("", "a, e", "1, 'x'");
        for (List<String> change : CHANGES) {
            for (int altered = 1; altered <= 3; altered++) {
                on(
                        altered,
                        altered == 2
                                ? change.get(0).replace("ADD ", "add COLUMN ").replace(" t ", " `t` ")
                                : change.get(0));
                for (int shard = 1; shard <= 3; shard++) {
                    insert(shard, image, shard <= altered ? change : before);
                }
            }
            before = change;
        }
    }

    @Test
    void dropColumnWaitsAlsoForAShardThatHasWrittenNothing() {
        source.runUnlogged("CREATE DATABASE shard_2; CREATE TABLE shard_2.t (" + TABLE + ")");
        create(1, TABLE);
        on(1, "ALTER TABLE t DROP COLUMN a; INSERT INTO t (id) VALUES (1)");
        catchUp("c1 c2").assertSuccess();
        assertThat(columns()).isEqualTo("id,a,b,e");

        on(2, "INSERT INTO t (id, a) VALUES (2, 22)");
        catchUp("c2").assertSuccess();
        assertThat(target.value("SELECT id, a FROM shop.t")).isEqualTo("1, 0; 2, 22");

        on(2, "ALTER TABLE t DROP a");
        catchUp("c2").assertSuccess();
        assertThat(columns()).isEqualTo("id,b,e");
    }

    @Test
    void aChangeThatWaitedForAChannelRunsOnceThatIsReset() {
        create(2, TABLE);
        on(1, "ALTER TABLE t DROP COLUMN a");
        catchUp("c1 c2").assertSuccess();

        Baton.run("reset", "--yes", "--channel=c2", "--relay-dir=" + relayDir, "--target=" + target.url())
                .assertSuccess();
        catchUp("c1").assertSuccess();

        assertThat(columns()).isEqualTo("id,b,e");
    }

    @Test
    void conflictingChangesStopWithBothStatementsAndHaveTwoWaysOn() {
        create(2, "id INT PRIMARY KEY");
        on(1, "ALTER TABLE t ADD n BIGINT; INSERT INTO t VALUES (1, 1e10)");
        on(2, "ALTER TABLE t ADD n INT; INSERT INTO t VALUES (2, 2)");
        options.add("--replica-type-conversions=ALL_NON_LOSSY");
        catchUp("all")
                .assertStopped("shard_1.t ran: ALTER TABLE t ADD n BIGINT")
                .assertStopped("shard_2.t ran: ALTER TABLE t ADD n INT");
        catchUp("all", APPLIED).assertSuccess();

        on(1, "ALTER TABLE t ADD a INT; INSERT INTO t VALUES (3, 3, 30)");
        on(
                2,
                "ALTER TABLE t ADD b INT; INSERT INTO t VALUES (4, 4, 40); ALTER TABLE t ADD a INT; INSERT INTO t VALUES (5, 5, 50, 51)");
        on(1, "ALTER TABLE t ADD b INT; INSERT INTO t VALUES (6, 6, 60, 61)");
        catchUp("all").assertStopped("conflicting");
        catchUp("all", "--in-doubt=retry").assertSuccess();

        assertMerged(2, "id, n, a, b");
    }

    @Test
    void aColumnThatDefaultsToTheClockGetsEachShardsTime() {
        options.add(ORIGIN);
        create(2, "id INT PRIMARY KEY, touched TIMESTAMP DEFAULT '2001-01-01' ON UPDATE CURRENT_TIMESTAMP");
        for (int shard = 1; shard <= 2; shard++) {
            on(
                    shard,
                    "INSERT INTO t (id) VALUES (1); SET timestamp = " + shard + "00000000;"
                            + "ALTER TABLE t ADD added DATETIME DEFAULT CURRENT_TIMESTAMP, ADD UNIQUE (added)");
        }
        catchUp("all").assertSuccess();

        assertMerged(2, "id, touched, added");
    }

    @Test
    void rowsThatCannotApplyYetAreNeitherLostNorCalledDone() {
        create(3, "id INT PRIMARY KEY, n INT, body LONGTEXT");
        on(1, "ALTER TABLE t MODIFY n VARCHAR(9); INSERT INTO t VALUES (1, 'one', REPEAT('x', 600000))");
        on(2, "INSERT INTO t VALUES (2, 2, NULL)");
        catchUp("all").assertStopped("has yet to come from all:shard_2.t, all:shard_3.t");
        assertThat(ids()).isEqualTo("2");

        on(2, "ALTER TABLE t MODIFY n VARCHAR(9)");
        on(1, "UPDATE t SET n = 'uno'");
        on(3, "ALTER TABLE t MODIFY n VARCHAR(9)");
        catchUp("all").assertSuccess();
        assertMerged(3, "*");
    }

    @Test
    void aRunThatIsToEndDoesNotWaitForAChannelThatNobodyRuns() {
        create(2, "id INT PRIMARY KEY, n INT");
        catchUp("c2").assertSuccess();
        on(1, "ALTER TABLE t MODIFY n DATE; INSERT INTO t VALUES (1, '2020-01-02')");
        catchUp("c1").assertStopped("has yet to come from c2:shard_2.t");

        on(2, "ALTER TABLE t MODIFY n DATE");
        catchUp("c1 c2").assertSuccess();
        assertMerged(2, "*");
    }

    @Test
    void aKeyThatHoldsOnlyWithinEachShardStopsTheLastOne() {
        create(2, "id INT PRIMARY KEY, n INT");
        for (int shard = 1; shard <= 2; shard++) {
            on(shard, "INSERT INTO t VALUES (" + shard + ", 7); ALTER TABLE t ADD UNIQUE (n); ALTER TABLE t ADD m INT");
        }
        options.add("--preserve-gtids");

        catchUp("all").assertStopped("error 1062").assertStopped("ADD UNIQUE (n)");
        catchUp("all", APPLIED).assertSuccess();

        assertMerged(2, "*");
    }

    @Test
    void channelsThatWaitForEachOtherGoOn() {
        options.add("--route=shard_%.u->shop.u");
        create(2, "id INT PRIMARY KEY, n INT");
        String retype = "ALTER TABLE %1$s MODIFY n VARCHAR(9); INSERT INTO %1$s VALUES (%2$d, 'text');";
        on(1, "CREATE TABLE u LIKE t;" + retype.formatted("t", 1) + retype.formatted("u", 1));
        on(2, "CREATE TABLE u (id INT PRIMARY KEY, n INT);" + retype.formatted("u", 2) + retype.formatted("t", 2));

        catchUp("c1 c2").assertSuccess();

        assertMerged(2, "*");
        assertThat(target.value("SELECT * FROM shop.u")).isEqualTo("1, text; 2, text");
    }

    @Test
    void aChangeRunsOnceThoughItsProcessIsKilledInIt() {
        create(2, "id INT PRIMARY KEY, a INT, b INT");
        catchUp("c1 c2").assertSuccess();
        for (int shard = 1; shard <= 2; shard++) {
            on(
                    shard,
                    "INSERT INTO t VALUES (%1$d, 1, 2); ALTER TABLE t RENAME COLUMN a TO b, RENAME COLUMN b TO a; INSERT INTO t VALUES (1%1$d, 3, 4)"
                            .formatted(shard));
        }
        try (Session reader = target.session()) {
            reader.run("BEGIN; SELECT * FROM shop.t");
            try (BatonProcess first = BatonProcess.start(command("c1"))) {
                target.awaitValue(
                        "SELECT COUNT(*) FROM information_schema.processlist WHERE state = 'Waiting for table metadata lock'",
                        "1");
                first.kill();
            }
        }
        catchUp("c2").assertSuccess();
        catchUp("c1").assertSuccess();

        assertThat(columns()).isEqualTo("id,b,a");
        assertMerged(2, "*");
    }
}
