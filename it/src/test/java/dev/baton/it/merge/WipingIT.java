package dev.baton.it.merge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One shard's statement leaves the rows of the others alone. Each channel runs by itself, as in a process of its own. */
class WipingIT extends OnShards {
    private void createOddAndEven(String format) {
        source.run("CREATE DATABASE shard_1; CREATE DATABASE shard_2");
        for (int shard = 1; shard <= 2; shard++) {
            on(shard, """
                    CREATE TABLE t (id INT PRIMARY KEY) PARTITION BY RANGE (id) (PARTITION low VALUES LESS THAN (4), PARTITION high VALUES LESS THAN MAXVALUE);
                    INSERT INTO t VALUES (%1$d), (%1$d + 2), (%1$d + 4)""".formatted(shard));
        }
        catchUp("c1 c2").assertSuccess();
        source.run("SET GLOBAL binlog_format = " + format);
    }

    @Test
    void aRowFormatDeleteTakesOnlyItsOwnRows() {
        createOddAndEven("ROW");
        on(1, "DELETE FROM t WHERE id > 3");

        catchUp("c1").assertSuccess();

        assertThat(ids()).isEqualTo("1,2,3,4,6");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE FROM t WHERE id > 3",
                "TRUNCATE t",
                "DROP TABLE t",
                "DROP DATABASE shard_1",
                "RENAME TABLE t TO u",
                "ALTER TABLE t TRUNCATE PARTITION high",
                "CREATE TABLE u SELECT * FROM t",
                "CREATE VIEW v AS SELECT id FROM t; DELETE FROM v"
            })
    void aStatementStopsAndCanBeMadeByHand(String statement) {
        createOddAndEven("STATEMENT");
        on(1, statement);

        catchUp("c1").assertStopped("shop.t").assertStopped(APPLIED);
        catchUp("c1", APPLIED).assertSuccess();

        assertThat(ids()).isEqualTo("1,2,3,4,5,6");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DELETE FROM t WHERE id > 3 | SELECT COUNT(*) FROM shop.t | 3
            TRUNCATE t                 | SELECT COUNT(*) FROM shop.t | 0
            DROP DATABASE shard_1      | SHOW TABLES FROM shop       | ''
            """)
    void nativeSemanticsRunItOnEveryShardsRows(String statement, String query, String expected) {
        createOddAndEven("STATEMENT");
        on(1, statement);

        catchUp("c1", "--semantics=native").assertSuccess();

        assertThat(target.value(query)).isEqualTo(expected);
    }

    @Test
    void aDryRunForeseesTheStop() {
        createOddAndEven("ROW");
        on(1, "TRUNCATE t");
        catchUp("c1").assertStopped("TRUNCATE t");

        Baton.run(
                        "apply",
                        "--dry-run",
                        "--channel=c1",
                        "--relay-dir=" + relayDir,
                        "--target=" + target.url(),
                        ROUTE,
                        "--replicate-do-db=shard_1")
                .assertStopped("Other shards feed shop.t");
    }

    @Test
    void twoSourcesShareATableWithoutAnyRoute() {
        Server second = servers.nativeReplica().server();
        String schema = "DROP DATABASE IF EXISTS hr; CREATE DATABASE hr; USE hr; DROP TABLE IF EXISTS employee;"
                + "CREATE TABLE employee (emp_no INT PRIMARY KEY);";
        source.run(schema + "INSERT INTO employee VALUES (1), (3), (5)");
        second.run(schema + "INSERT INTO employee VALUES (2), (4), (6)");
        List<String> odd = Topology.runCommand(source, target, relayDir, "--until-caught-up");
        List<String> even = new ArrayList<>(odd);
        even.set(1, "--source=even=" + second.url());
        Baton.run(odd).assertSuccess();
        Baton.run(even).assertSuccess();

        source.run("SET binlog_format = STATEMENT; DELETE FROM hr.employee WHERE emp_no > 3");
        second.run("DROP DATABASE hr");

        Baton.run(odd).assertStopped("statement-format");
        Baton.run(even).assertStopped("DROP DATABASE hr");
        assertThat(target.value("SELECT COUNT(*) FROM hr.employee")).isEqualTo("6");
    }

    @Test
    void aShardThatJoinsUnderARunningChannelIsNoticed() {
        options.remove(ROUTE);
        options.add("--route=shard_1.t->shop.t");
        create(2, "id INT PRIMARY KEY");
        on(1, "SET binlog_format = STATEMENT; INSERT INTO t VALUES (1)");
        try (BatonProcess first = BatonProcess.start(command("c1"));
                Session busy = source.session()) {
            target.awaitValue("SELECT COUNT(*) FROM shop.t", "1");
            busy.run("SET binlog_format = STATEMENT; UPDATE shard_1.t SET id = 3");
            target.awaitValue("SELECT id FROM shop.t", "3");
            target.run(
                    "INSERT INTO baton.feed SELECT target_database, target_table, 'c2', source_database, source_table,"
                            + " 'ACTIVE', '', '', '', '', 0, 0 FROM baton.feed; INSERT INTO shop.t VALUES (2)");
            busy.run("DELETE FROM shard_1.t");

            Await.until("the channel stops", () -> first.log().contains("statement-format"));
        }
        assertThat(ids()).isEqualTo("2,3");
    }

    @Test
    void aShardWithNoRowsLeftCanGoAndTheLastTakesTheTable() {
        options.add(ORIGIN);
        create(2, "id INT PRIMARY KEY, old INT");
        on(1, "INSERT INTO t VALUES (1, 0); ALTER TABLE t DROP old");
        on(2, "INSERT INTO t VALUES (1, 0); DELETE FROM t; TRUNCATE t; DROP TABLE t");
        catchUp("all").assertSuccess();
        assertThat(target.value("SELECT * FROM shop.t")).isEqualTo("1, all:shard_1");

        on(1, "DELETE FROM t; DROP DATABASE shard_1");
        catchUp("all").assertSuccess();
        assertThat(target.value("SHOW TABLES FROM shop")).isEmpty();
    }
}
