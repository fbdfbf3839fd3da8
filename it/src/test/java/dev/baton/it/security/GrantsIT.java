package dev.baton.it.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs baton under just the grants that the manual gives, on servers that demand TLS. */
class GrantsIT {
    private static final Path PAGE = Path.of("..", "docs", "security.md");
    private static final String TABLES = """
            CREATE DATABASE shop; USE shop;
            CREATE TABLE parent (id INT PRIMARY KEY, name VARCHAR(9));
            CREATE TABLE child (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE);
            CREATE TABLE keyless (n INT); CREATE INDEX by_name ON parent (name);
            INSERT INTO parent VALUES (1, 'a'), (2, 'b'); INSERT INTO child VALUES (1, 1), (2, 2);
            INSERT INTO keyless VALUES (1), (1); UPDATE keyless SET n = 2 LIMIT 1; DELETE FROM parent WHERE id = 1;
            ALTER TABLE parent ADD COLUMN note TEXT; UPDATE parent SET note = 'x';
            CREATE TABLE old SELECT * FROM parent; RENAME TABLE old TO older; TRUNCATE older; DROP TABLE older;
            XA START 'x'; INSERT INTO keyless VALUES (3); XA END 'x'; XA PREPARE 'x'; XA COMMIT 'x';
            """;
    private static final String OBJECTS = """
            USE shop;
            CREATE VIEW names AS SELECT name FROM parent; ALTER VIEW names AS SELECT id, name FROM parent;
            CREATE DEFINER = gone@host PROCEDURE nothing() DO 1; CREATE PROCEDURE brief() DO 1; DROP PROCEDURE brief;
            CREATE FUNCTION twice(n INT) RETURNS INT DETERMINISTIC RETURN 2 * n;
            CREATE TABLE audited (n INT); CREATE TRIGGER doubled BEFORE INSERT ON audited FOR EACH ROW SET NEW.n = 2;
            CREATE EVENT later ON SCHEDULE AT '2037-01-01' DO DO 1; DROP EVENT later;
            """;

    private Topology servers;

    @BeforeEach
    void grantTheSourcesAccount() throws IOException {
        servers = Topology.fresh();
        grant(servers.source(), "The source");
    }

    private static void grant(Server server, String... headings) throws IOException {
        String page = Files.readString(PAGE);
        for (String heading : headings) {
            assertThat(page).contains("### " + heading + "\n");
            int start = page.indexOf("```sql\n", page.indexOf("### " + heading + "\n")) + "```sql".length();
            server.runUnlogged(server.adaptGrants(page.substring(start, page.indexOf("```", start))));
        }
    }

    private Baton.Result baton(String command, String targetUser, String... options) {
        List<String> arguments = new ArrayList<>(List.of(
                command,
                "--source=" + servers.source().url().replace("root", "repl:choose%20one"),
                "--target=" + servers.target().url().replace("root", targetUser + ":choose%20one"),
                "--relay-dir=" + servers.newFolder(),
                "--until-caught-up"));
        arguments.addAll(List.of(options));
        // The tests' own sessions have no TLS, so these are opened first.
        try (Session source = servers.source().session();
                Session target = servers.target().session()) {
            List.of(source, target).forEach(session -> session.run("SET GLOBAL require_secure_transport = ON"));
            try {
                return Baton.run(arguments);
            } finally {
                List.of(source, target).forEach(session -> session.run("SET GLOBAL require_secure_transport = OFF"));
            }
        }
    }

    private Baton.Result assertReplicates(String... options) {
        Baton.Result result = baton("run", "baton", options).assertSuccess();
        servers.target().dump().assertEqualTo(servers.source().dump());
        return result;
    }

    @ParameterizedTest
    @CsvSource({"rows, The rows writer", "sql, The SQL writer"})
    void eachWriterReplicatesIntoAReadOnlyTarget(String writer, String heading) throws IOException {
        servers.source().run(TABLES);
        grant(servers.target(), "The target", heading, "A read_only target");
        servers.target().run("SET GLOBAL read_only = ON");

        assertReplicates("--start=earliest", "--writer=" + writer);

        grant(servers.source(), "Reading the source's tables");
        grant(servers.target(), "Reading the target's tables");
        assertThat(baton("verify", "auditor").assertSuccess().out()).contains("3 tables: 3 equal");
    }

    @ParameterizedTest
    @CsvSource({"rows, The rows writer", "sql, The SQL writer"})
    void objectsAccountsAndStatementsReplicate(String writer, String heading) throws IOException {
        Path rows = Files.writeString(servers.newFolder().resolve("rows"), "7\n8\n");
        servers.source().run(TABLES + OBJECTS + """
                FLUSH TABLES; FLUSH STATUS; ANALYZE TABLE parent; OPTIMIZE TABLE keyless;
                CREATE USER clerk; CREATE ROLE reader; GRANT SELECT ON shop.* TO reader; GRANT reader TO clerk;
                SET binlog_format = STATEMENT;
                CREATE TEMPORARY TABLE scratch (n INT); INSERT INTO scratch VALUES (twice(2));
                INSERT INTO keyless SELECT n FROM scratch; DROP TEMPORARY TABLE scratch;
                LOAD DATA LOCAL INFILE '%s' INTO TABLE keyless""".formatted(rows));
        servers.target().run("SET GLOBAL local_infile = OFF");
        grant(
                servers.target(),
                "The target",
                heading,
                "Views, routines, triggers and events",
                "A statement-format log");
        grant(servers.target(), "FLUSH", "Accounts");

        assertReplicates("--start=earliest", "--writer=" + writer, "--replicate-accounts");

        assertThat(servers.target().value("SHOW GRANTS FOR clerk USING reader")).contains("SELECT ON `shop`");
    }

    @ParameterizedTest
    @CsvSource({"rows, The rows writer", "sql, The SQL writer"})
    void theCopyTakesAllThatTheCheckPromises(String writer, String heading) throws IOException {
        servers.source()
                .run(TABLES + OBJECTS + "CREATE TABLE loose (n INT) ENGINE = MyISAM; INSERT INTO loose VALUES (1)");
        if (writer.equals("sql")) {
            servers.source().run("DROP TRIGGER shop.doubled");
        }
        grant(servers.source(), "Reading the source's tables", "The first copy");
        grant(servers.target(), "The target", heading, "A read_only target", "Views, routines, triggers and events");
        servers.target().run("SET GLOBAL read_only = ON");
        String[] options = {"--replicate-do-db=shop", "--writer=" + writer};

        assertThat(baton("check", "baton", options).assertSuccess().out()).doesNotContain("lacks");
        assertThat(assertReplicates(options).toString()).doesNotContain("cannot see");

        Baton.run(
                        "reset",
                        "--yes",
                        "--channel=default",
                        "--relay-dir=" + servers.newFolder(),
                        "--target=" + servers.target().url().replace("root", "baton:choose%20one"))
                .assertSuccess();
    }

    @Test
    void shardsWithAwkwardNamesMergeAndChangeTogether() throws IOException {
        servers.source().runUnlogged("CREATE DATABASE `s1 ?`; CREATE DATABASE `s2 ?`");
        try (Session source = servers.source().session()) {
            for (String sql : List.of(
                    "CREATE TABLE `s§ ?`.`a``.'b` (`i``d` INT PRIMARY KEY)",
                    "INSERT INTO `s§ ?`.`a``.'b` VALUES (§)",
                    "ALTER TABLE `s§ ?`.`a``.'b` ADD `值``%s` INT DEFAULT 7, ADD INDEX `k'?` (`值``%s`)",
                    "INSERT INTO `s§ ?`.`a``.'b` VALUES (§0, §)")) {
                source.execute(sql.replace("§", "1"), sql.replace("§", "2"));
            }
        }
        grant(servers.target(), "The target", "The rows writer");

        baton("run", "baton", "--start=earliest", "--route=s% ?.a`\\.'b->shop.x`\\.y", "--source-column=sh`ard")
                .assertSuccess();

        assertThat(servers.target().value("SELECT `i``d`, `值``%s` FROM shop.`x``.y` ORDER BY 1"))
                .isEqualTo("1, 7; 2, 7; 10, 1; 20, 2");
    }

    @Test
    void anAccountThatSeesAllForeignKeysMayFoldADeleteAndAnInsert() throws IOException {
        servers.source().run("""
                CREATE DATABASE shop; CREATE TABLE shop.t (id INT PRIMARY KEY, v INT);
                BEGIN; INSERT INTO shop.t VALUES (1, 1); DELETE FROM shop.t; INSERT INTO shop.t VALUES (1, 2); COMMIT""");
        grant(servers.target(), "The target", "The rows writer", "Seeing all foreign keys");

        baton("run", "baton", "--start=earliest").assertSuccess();

        assertThat(servers.target().value("SELECT * FROM shop.t")).isEqualTo("1, 2");
        assertThat(servers.target().records("SHOW BINLOG EVENTS").toString()).doesNotContain("Delete_rows");
    }

    @Test
    void theRowsWriterCannotWriteBeyondItsGrants() throws IOException {
        String other = "CREATE DATABASE other; CREATE TABLE other.t (id INT PRIMARY KEY);";
        servers.source().runUnlogged(other);
        servers.source().run("INSERT INTO other.t VALUES (1)");
        servers.target().run(other);
        grant(servers.target(), "The target", "The rows writer");
        servers.target().run("GRANT SELECT ON other.* TO baton");

        baton("run", "baton", "--start=earliest").assertStopped("lacks INSERT");

        assertThat(servers.target().value("SELECT COUNT(*) FROM other.t")).isEqualTo("0");
    }

    @Test
    void grantsOnARewritesResultAreEnough() throws IOException {
        servers.source().run(TABLES);
        grant(servers.source(), "Reading the source's tables", "The first copy");
        grant(servers.target(), "The target", "The rows writer");
        servers.target().runUnlogged("REVOKE ALL ON shop.* FROM baton; GRANT ALL ON copy.* TO baton");
        try (BatonProcess baton = BatonProcess.start(
                "run",
                "--source=" + servers.source().url().replace("root", "repl:choose%20one"),
                "--target=" + servers.target().url().replace("root", "baton:choose%20one"),
                "--relay-dir=" + servers.newFolder(),
                "--until-caught-up",
                "--replicate-rewrite-db=shop->copy",
                "--replicate-do-db=copy")) {
            assertThat(baton.await().assertSuccess().err())
                    .doesNotContain("`shop`.*", "`copy`.*", "does not copy", "matches no");
        }
    }
}
