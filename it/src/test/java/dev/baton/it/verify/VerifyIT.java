package dev.baton.it.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.DocPage;
import dev.baton.it.harness.Numbers;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VerifyIT {
    private final Topology servers = Topology.fresh();
    private final Server source = servers.source();
    private final Server target = servers.target();

    private Baton.Result verify(String... options) {
        List<String> command = servers.runCommand(servers.newFolder(), options);
        command.set(0, "verify");
        return Baton.run(command);
    }

    @Test
    void findsOneChangedByteAmongManyChunks() {
        int rows = Integer.getInteger("baton.rows", 120_000);
        source.run("CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY, text CHAR(32));"
                + "INSERT INTO app.t SELECT n, LPAD(n, 32, 'x') FROM " + Numbers.upTo(rows));
        servers.catchUp().assertSuccess();
        assertThat(verify().assertSuccess().out()).contains("app.t: " + rows + " rows, equal");

        target.run("UPDATE app.t SET text = INSERT(text, 9, 1, 'X') WHERE id = 77777");
        verify().assertStopped("0 missing on the target, 0 extra, 1 changed\n  changed id=77777 (in text)\n1 table");
    }

    @Test
    void printsSqlThatRepairsEveryKindOfTable() {
        source.run("""
                CREATE DATABASE app; USE app;
                CREATE TABLE keyed (name VARCHAR(9), at DATETIME(2), u INT UNIQUE, j JSON, b BLOB, PRIMARY KEY (name, at));
                CREATE TABLE keyless (f FLOAT, text TEXT CHARSET latin1, e ENUM('a', 'b'));
                CREATE TABLE `odd``;
                name` (id BINARY(3) PRIMARY KEY, twice INT AS (LENGTH(id) * 2));
                INSERT INTO keyed VALUES ('é', '2020-01-01', 1, JSON_ARRAY(1.5), X'00ff27'), ('b', '2020-01-01', 2, NULL, ''),
                  ('c', '2020-01-01 01:02:03.04', 3, '{}', NULL);
                INSERT INTO keyless VALUES (1.1, 'é', 'a'), (1.1, 'é', 'a'), (1.1, 'é', 'a'), (NULL, 'x', 'b');
                INSERT INTO `odd``;
                name` (id) VALUES ('a'), ('b')""");
        servers.catchUp().assertSuccess();
        target.run("""
                USE app;
                UPDATE keyed SET j = NULL WHERE u = 1; UPDATE keyed SET j = JSON_ARRAY(1.5e0) WHERE u = 1;
                UPDATE keyed SET name = 'B' WHERE u = 2;
                DELETE FROM keyless LIMIT 2;
                UPDATE keyless SET text = 'X' WHERE f IS NULL;
                UPDATE `odd``;
                name` SET id = 'z' WHERE id = 'a\\0\\0'""");

        Baton.Result found = verify("--repair-sql");
        assertThat(found.err())
                .contains("app.keyed: 3 rows, different: 1 missing on the target, 1 extra, 1 changed")
                .contains("changed name='é', at='2020-01-01 00:00:00.00' (in j)")
                .contains("app.keyless: 4 rows, different: 3 missing on the target, 1 extra")
                .contains("app.odd`;\\nname: 2 rows");
        assertThat(found.exitStatus()).isEqualTo(1);
        target.run(found.out());

        assertThat(verify("--json").assertSuccess().out()).contains("\"equal\" : true");
        target.dump().assertEqualTo(source.dump(), "The repaired target differs");
    }

    @Test
    void doesWhatItsPageShows() {
        source.run("""
                CREATE DATABASE shop; USE shop;
                CREATE TABLE customers (id INT PRIMARY KEY); INSERT INTO customers VALUES (1), (2);
                CREATE TABLE orders (id INT PRIMARY KEY, total INT); INSERT INTO orders VALUES (1, 1), (2, 2), (3, 3)""");
        servers.catchUp().assertSuccess();
        target.run("DELETE FROM shop.orders WHERE id = 1; UPDATE shop.orders SET total = 0 WHERE id = 2");
        DocPage page = DocPage.read("verify.md")
                .replacing("mysql://repl@db1", source.url())
                .replacing("mysql://baton@db2", target.url());

        assertThat(page.blocks("console").get(0))
                .endsWith("'\n" + Baton.run(page.command("verify")).out());
        target.run(Baton.run(page.commands().get(1)).out());
        Baton.run(page.command("verify")).assertSuccess();
    }

    @Test
    void comparesUnderTheFiltersAndConversions() {
        source.logRowMetadata("FULL");
        source.run("""
                CREATE DATABASE app; CREATE TABLE app.other (id INT);
                CREATE TABLE app.t (id TINYINT PRIMARY KEY, name VARCHAR(5) CHARSET latin1, secret INT)""");
        String start = "--start=gtids:" + source.position().gtids();
        target.run("CREATE DATABASE shop; CREATE TABLE shop.t (name TEXT, own INT DEFAULT 7, id BIGINT PRIMARY KEY)");
        source.run("INSERT INTO app.t VALUES (-1, 'é', 1), (2, 'b', 2), (3, 'c', 3); INSERT INTO app.other VALUES (1);"
                + "DELETE FROM app.t WHERE id = 2");
        String[] options = {
            start,
            "--replicate-rewrite-db=app->shop",
            "--replicate-ignore-table=shop.other",
            "--replica-type-conversions=ALL_NON_LOSSY",
            "--ignore-column=app.t.secret",
            "--keep-rows=app.t: id < 3",
            "--ignore-events=app.t:delete"
        };
        servers.catchUp(options).assertSuccess();
        assertThat(target.value("SELECT id, name FROM shop.t")).isEqualTo("-1, é; 2, b");
        assertThat(verify(options).assertSuccess().out()).isEqualTo("shop.t: 1 row, equal\n1 table: 1 equal.\n");

        target.run("DELETE FROM shop.t WHERE id = -1");
        verify(options).assertStopped("missing id=-1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a INT, b INT, e ENUM('y', 'x')", "b INT, a INT, e ENUM('x', 'y')"})
    void copiesAndComparesByName(String columns) {
        source.run(
                "CREATE DATABASE app; CREATE TABLE app.t (a INT, b INT, e ENUM('x', 'y')); INSERT INTO app.t VALUES (1, 2, 'x')");
        target.run("CREATE DATABASE app; CREATE TABLE app.t (" + columns + ")");
        servers.catchUp("--start=copy").assertSuccess();
        assertThat(target.value("SELECT CONCAT(a, b, e) FROM app.t")).isEqualTo("12x");
        verify().assertSuccess();
        target.run("UPDATE app.t SET a = 2, b = 1");
        verify().assertStopped("different");
    }

    @Test
    void passesNothingThatItHasNotCompared() {
        source.run(
                "CREATE DATABASE app; USE app; CREATE TABLE seen (id INT); CREATE TABLE hidden (id INT); CREATE TABLE dropped (id INT); INSERT INTO dropped VALUES (1); DROP TABLE dropped");
        servers.catchUp().assertSuccess();
        verify().assertSuccess();
        source.runUnlogged(
                "CREATE USER narrow; GRANT REPLICATION CLIENT ON *.* TO narrow; GRANT SELECT ON app.seen TO narrow");

        Baton.run("verify", "--source=" + source.url().replace("root", "narrow"), "--target=" + target.url())
                .assertStopped("app.hidden cannot be read")
                .assertStopped("The filters pass app.%, which")
                .assertStopped("4 tables: 1 equal, 3 failed.");
        Baton.run("verify", "--source=other=" + source.url().replace("root", "narrow"), "--target=" + target.url())
                .assertStopped("app.hidden cannot be read");
        Baton.run("verify", "--source=" + source.url(), "--target=" + source.url())
                .assertStopped("the same server");
    }

    @Test
    void failsUnlessTheSourcesAccountWouldSeeEveryDatabaseThatPasses() {
        for (Server server : List.of(source, target)) {
            server.runUnlogged("CREATE DATABASE app; CREATE TABLE app.t (id INT)");
        }
        source.runUnlogged("""
                CREATE DATABASE missed; CREATE TABLE missed.t (id INT);
                CREATE USER narrow; GRANT REPLICATION CLIENT ON *.* TO narrow; GRANT SELECT ON app.* TO narrow""");
        String from = "--source=" + source.url().replace("root", "narrow");
        String to = "--target=" + target.url();

        Baton.run("verify", from, to).assertStopped("The filters pass %.%, which");
        Baton.run("verify", from, to, "--replicate-wild-do-table=app.%").assertSuccess();

        source.runUnlogged("GRANT SHOW DATABASES ON *.* TO narrow");
        Baton.run("verify", from, to).assertStopped("The filters pass missed.%, which");
        Baton.run("verify", from, to, "--replicate-ignore-db=missed").assertSuccess();
    }

    @Test
    void takesNoLagForADifference() {
        source.run("CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY)");
        servers.catchUp().assertSuccess();
        source.run("INSERT INTO app.t VALUES (1); CREATE TABLE app.later (id INT)");

        Baton.Result stuck = verify("--wait=1").assertStopped("channel default is behind and does not move");
        assertThat(stuck.out()).contains("2 tables: 2 undecided.");

        CompletableFuture<Baton.Result> waiting = CompletableFuture.supplyAsync(() -> verify("--wait=100"));
        servers.catchUp().assertSuccess();
        waiting.join().assertSuccess();
    }

    @Test
    void decidesOnAChannelThatStandsStillByItsRelayLog() {
        source.run(
                "CREATE DATABASE app; USE app; CREATE TABLE t (id INT PRIMARY KEY, n INT); CREATE TABLE u LIKE t;"
                        + " CREATE TABLE s LIKE t; INSERT INTO t VALUES (1, 0), (2, 0), (3, 0), (4, 0); INSERT INTO u SELECT * FROM t");
        Path relayDir = servers.newFolder();
        Baton.catchUp(servers.runCommand(relayDir)).assertSuccess();
        target.run("UPDATE app.t SET n = 9 WHERE id IN (1, 4)");
        source.run(
                "USE app; UPDATE t SET n = 1 WHERE id < 3; UPDATE t SET n = 2 WHERE id < 3; INSERT INTO t VALUES (5, 0);"
                        + " DELETE FROM u WHERE id = 3; UPDATE u SET id = 7 WHERE id = 2; ALTER TABLE s COMMENT 'x'; INSERT INTO s VALUES (1, 1)");
        assertThat(verify("--wait=1", "--relay-dir=" + relayDir)
                        .assertStopped("is behind")
                        .out())
                .contains("3 tables: 3 undecided.");

        Baton.fetchAll(source, relayDir);

        assertThat(verify("--wait=1", "--relay-dir=" + relayDir).out())
                .contains(
                        "app.t: 5 rows, different: 0 missing on the target, 0 extra, 2 changed",
                        "changed id=1",
                        "changed id=4")
                .contains("app.u: 3 rows, equal", "1 undecided");
    }

    @Test
    void goesOnAfterAnInterruption() throws IOException {
        source.run("CREATE DATABASE app; CREATE TABLE app.a (id INT PRIMARY KEY); CREATE TABLE app.b LIKE app.a;"
                + " INSERT INTO app.a VALUES (1); INSERT INTO app.b VALUES (1)");
        servers.catchUp().assertSuccess();
        Path file = servers.newFolder().resolve("progress");
        String option = "--resume-file=" + file;
        try (Session blocker = target.session()) {
            blocker.execute("LOCK TABLES app.b WRITE");
            try (BatonProcess first =
                    BatonProcess.start("verify", "--source=" + source.url(), "--target=" + target.url(), option)) {
                Await.until("the first table is on record", () -> file.toFile().length() > 60);
                first.kill();
            }
        }
        target.run("DELETE FROM app.a; DELETE FROM app.b");

        assertThat(verify(option, "--replicate-do-db=app").err())
                .contains("is not from a verify with these servers and rules");
        assertThat(verify(option).out()).contains("app.a: 1 row, equal", "app.b: 1 row, different");
        assertThat(file).doesNotExist();
    }

    @Test
    void tellsADifferenceFromHotRowsUnderLoad() {
        source.run(
                "CREATE DATABASE app; USE app; CREATE TABLE hot (id INT PRIMARY KEY, n INT); CREATE TABLE log (n INT);"
                        + "INSERT INTO hot SELECT n, 0 FROM " + Numbers.upTo(100));
        AtomicBoolean loading = new AtomicBoolean(true);
        CompletableFuture<Void> load = CompletableFuture.runAsync(() -> {
            try (Session session = source.session()) {
                for (int i = 0; loading.get(); i++) {
                    session.execute(
                            "UPDATE app.hot SET n = n + 1 WHERE id IN (1, " + (2 + i % 50) + ")",
                            "INSERT INTO app.log VALUES (" + i % 3 + ")");
                    LockSupport.parkNanos(1_000_000);
                }
            }
        });
        try (BatonProcess replica = BatonProcess.start(servers.runCommand(servers.newFolder()))) {
            target.awaitValue("SELECT COUNT(*) > 50 FROM app.log", "1");
            for (int i = 0; i < 3; i++) {
                verify().assertSuccess();
            }
            target.run("UPDATE app.hot SET n = 1 WHERE id = 99");
            verify().assertStopped("1 changed\n  changed id=99 (in n)\napp.log");
            assertThat(replica.process().isAlive()).isTrue();
        } finally {
            loading.set(false);
            load.join();
        }
    }
}
