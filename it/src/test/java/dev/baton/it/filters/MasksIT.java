package dev.baton.it.filters;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code --mask-column} and {@code --keep-columns} on real servers. Every hidden value has {@code zqxw} and a digit in it. */
class MasksIT {
    private static final String KEY = "the-key-zqxw0-0123456789";
    private static final Pattern SECRET = Pattern.compile("(?is)zqxw\\d.{0,20}");

    private static final String SHOP = """
            CREATE DATABASE app; USE app;
            CREATE TABLE users (id INT AUTO_INCREMENT PRIMARY KEY, email VARCHAR(60) NOT NULL UNIQUE,
              shout VARCHAR(60) AS (UPPER(email)) STORED, head CHAR(4) AS (LEFT(shout, 4)) VIRTUAL, KEY (head),
              nick VARCHAR(20) DEFAULT 'nobody', born DATE, bio TEXT, prefs JSON, visits INT NOT NULL DEFAULT 0);
            CREATE TABLE orders (id INT PRIMARY KEY, user INT, email VARCHAR(200), card CHAR(16), total INT,
              FOREIGN KEY (user) REFERENCES users (id) ON DELETE CASCADE,
              FOREIGN KEY (email) REFERENCES users (email));
            CREATE TABLE clicks (email VARCHAR(60), `почта` CHAR(60) AS (email) STORED, page TEXT, n INT);""";

    private static final String MIGRATIONS = """
            USE app;
            ALTER TABLE users MODIFY nick VARCHAR(90) DEFAULT 'nobody', ADD CHECK (email LIKE '%@%'),
              ADD tail CHAR(9) AS (RIGHT(email, 9)) STORED AFTER email, ADD phone CHAR(20) NOT NULL DEFAULT '',
              ADD memo TEXT, ADD memo_count INT DEFAULT 3;
            ALTER TABLE orders ADD address TEXT, ADD KEY (card), ADD KEY (total);
            UPDATE users SET phone = CONCAT('zqxw', id), memo = 'zqxw1' WHERE visits = 1;
            UPDATE orders SET address = 'zqxw2';

            CREATE TABLE _clicks_new LIKE clicks;
            ALTER TABLE _clicks_new MODIFY email VARCHAR(80), ADD extra INT;
            CREATE TRIGGER pt_osc_app_clicks_ins AFTER INSERT ON clicks FOR EACH ROW
              REPLACE INTO _clicks_new (email, page, n) VALUES (NEW.email, NEW.page, NEW.n);
            INSERT INTO _clicks_new (email, page, n) SELECT email, page, n FROM clicks;
            INSERT INTO clicks (email, page, n) VALUES ('zqxw5@x', 'zqxw5', 0);
            RENAME TABLE clicks TO _clicks_old, _clicks_new TO clicks;
            DROP TABLE _clicks_old;""";

    private static final String[] RULES = {
        "--mask-column=app.%.phone%:hash",
        "--mask-column=app.users.memo%:'7'",
        "--mask-column=app.%.email:hash",
        "--mask-column=app.users.id:hash",
        "--mask-column=app.orders.user:hash",
        "--mask-column=app.users.nick:hash",
        "--mask-column=app.users.born:hash",
        "--mask-column=app.users.bio:null",
        "--mask-column=app.users.prefs:'{\"a\": 1}'",
        "--mask-column=app.clicks.page:'-'",
        "--keep-columns=app.orders:id,user,email,total"
    };

    private final Topology servers = Topology.fresh();
    private final Server source = servers.source();
    private final Server target = servers.target();
    private final Path relay = servers.newFolder();
    private final Path keyFile = servers.newFolder().resolve("key");
    private final List<String> options = new ArrayList<>(List.of("--mask-key-file=" + keyFile));

    @BeforeEach
    void writeKey() throws IOException {
        Files.writeString(keyFile, KEY + "\n");
    }

    private static String changes(int n) {
        return """
                INSERT INTO app.users (id, email, nick, born, bio, prefs) VALUES
                  (%1$d1, 'Zqxw%1$d.ann@x', 'zqxw1', '1980-01-01', 'zqxw2', JSON_OBJECT('k', REPEAT('zqxw3', 30))),
                  (%1$d2, 'zqxw%1$d.bob@x', NULL, NULL, NULL, NULL), (%1$d3, 'zqxw%1$d.eve@x', 'zqxw4', NULL, 'zqxw5', '"zqxw6"');
                INSERT INTO app.users (id, email) VALUES (%1$d4, 'zqxw%1$d.joe@x');
                INSERT INTO app.orders (id, user, email, card, total) VALUES
                  (%1$d1, %1$d1, 'zqxw%1$d.ÁNN@x', 'zqxw7', 5), (%1$d2, %1$d2, NULL, 'zqxw8', 7);
                INSERT INTO app.clicks (email, page, n) VALUES
                  ('zqxw1@x', 'zqxw1', %1$d), ('zqxw1@x', 'zqxw2', %1$d), ('zqxw2@x', NULL, %1$d), (NULL, 'zqxw3', %1$d);
                UPDATE app.users SET prefs = JSON_SET(prefs, '$.k', 'zqxw9'), visits = 1 WHERE id = %1$d1;
                UPDATE app.users SET id = %1$d5, email = 'zqxw%1$d.eva@x', bio = 'zqxw9' WHERE id = %1$d3;
                UPDATE app.orders SET card = 'zqxw9';
                UPDATE app.clicks SET email = 'zqxw3@x' WHERE page = 'zqxw2' AND n = %1$d;
                DELETE FROM app.clicks WHERE email = 'zqxw2@x';
                DELETE FROM app.users WHERE id = %1$d2;""".formatted(n);
    }

    @ParameterizedTest
    @CsvSource({"rows, FULL, MINIMAL", "rows, MINIMAL, FULL", "sql, NOBLOB, FULL", "sql, MINIMAL, MINIMAL"})
    void noSecretReachesTheTargetAndJoinsHold(String writer, String image, String metadata) throws IOException {
        source.logRowMetadata(metadata);
        options.add("--writer=" + writer);
        options.addAll(List.of(RULES));
        source.run(SHOP + changes(1));
        assertThat(baton("check").assertSuccess().out())
                .containsPattern("email .* masked with a hash")
                .containsPattern("shout .* recomputed");
        run().assertSuccess();

        String logging = "SET binlog_row_image = " + image
                + " /*!80003 , binlog_row_value_options = PARTIAL_JSON */, binlog_rows_query_log_events = ON;";
        source.run(logging + changes(2));
        source.run(logging + "XA START 'x';" + changes(3) + "XA END 'x'; XA PREPARE 'x'");
        run().assertSuccess();
        assertThat(secretsOnTarget()).isEmpty();
        source.run("XA COMMIT 'x';" + logging + MIGRATIONS + changes(4));
        run().assertSuccess();

        baton("verify").assertSuccess();
        for (String query : List.of(
                "SELECT COUNT(*), SUM(visits), COUNT(DISTINCT nick), SUM(shout = UPPER(email)), SUM(head = LEFT(email, 4)) FROM app.users",
                "SELECT COUNT(*), SUM(total) FROM app.orders o JOIN app.users u ON u.id = o.user AND u.email = o.email",
                "SELECT COUNT(*), COUNT(DISTINCT email), SUM(`почта` <=> email) FROM app.clicks")) {
            assertThat(target.value(query)).as(query).isEqualTo(source.value(query));
        }
        assertThat(target.value("SELECT DISTINCT bio, prefs FROM app.users")).isEqualTo("NULL, {\"a\": 1}");
        assertThat(secretsOnTarget()).isEmpty();
        assertThat(secretsIn(source)).as("the search finds what is there").isNotEmpty();
    }

    @Test
    void verifyFindsAndRepairsADifferenceWithMaskedValues() {
        options.addAll(List.of(RULES));
        source.run(SHOP + changes(1));
        run().assertSuccess();
        target.run("UPDATE app.users SET nick = 'other' LIMIT 1; DELETE FROM app.clicks LIMIT 1");
        Baton.Result repair = baton("verify", "--repair-sql");
        assertThat(repair.exitStatus()).isEqualTo(1);
        assertThat(repair.toString()).doesNotContainPattern(SECRET);
        target.run(repair.out());
        baton("verify").assertSuccess();
    }

    @Test
    void theCopyKeepsNoBoundsOfAKeyThatRevealsAHiddenColumn() throws IOException {
        source.run("""
                CREATE DATABASE app; CREATE TABLE app.t (email CHAR(20), k CHAR(20) AS (UPPER(email)) STORED PRIMARY KEY);
                INSERT INTO app.t (email) VALUES ('zqxw1'), ('zqxw2'), ('zqxw3'), ('zqxw4')""");
        options.add("--mask-column=app.t.email:hash");
        run("--copy-chunk-rows=1").assertSuccess();
        source.run("UPDATE app.t SET email = 'zqxw5' LIMIT 1; DELETE FROM app.t LIMIT 1");
        run().assertSuccess();
        baton("verify").assertSuccess();
        assertThat(secretsOnTarget()).isEmpty();
    }

    @Test
    void valuesGetOneHashJustIfTheirCollationHoldsThemEqual() {
        List<String> collations = List.of(
                "utf8mb4_0900_ai_ci",
                "utf8mb4_0900_as_ci",
                "utf8mb4_0900_as_cs",
                "utf8mb4_0900_bin",
                "utf8mb4_bin",
                "utf8mb4_general_ci",
                "utf8mb4_unicode_ci",
                "utf8mb4_unicode_520_ci",
                "utf8mb3_general_ci",
                "utf16_general_ci",
                "latin1_swedish_ci",
                "latin1_german2_ci",
                "latin1_general_cs",
                "latin1_bin",
                "cp1251_general_ci",
                "gbk_bin");
        List<String> parts = List.of(
                "", "s", "S", "ss", "ß", "e", "É", "e\u0301", "ä", "ae", " ", "\u00A0", "\t", "й", "и\u0306", "中",
                "😀");
        String rows = parts.stream()
                .flatMap(first -> parts.stream().map(second -> "('" + first + second + "')"))
                .collect(Collectors.joining(","));
        source.run(
                "CREATE DATABASE app; CREATE TABLE app.texts (id INT AUTO_INCREMENT PRIMARY KEY, t VARCHAR(9) CHARSET utf8mb4);"
                        + "INSERT INTO app.texts (t) VALUES ('ann')," + rows);
        for (String collation : collations) {
            source.run(
                    "CREATE TABLE app.%1$s (id INT PRIMARY KEY, c VARCHAR(20) COLLATE %1$s); INSERT IGNORE INTO app.%1$s TABLE app.texts"
                            .formatted(collation));
        }
        options.add("--mask-column=app.%.c:hash");
        run().assertSuccess();
        for (String collation : collations) {
            String classes =
                    "SELECT GROUP_CONCAT(id ORDER BY id) FROM app." + collation + " GROUP BY c ORDER BY MIN(id)";
            assertThat(target.value(classes)).as(collation).isEqualTo(source.value(classes));
            assertThat(target.value("SELECT CONVERT(c USING ascii) FROM app." + collation + " WHERE id = 1"))
                    .as(collation)
                    .isEqualTo(target.value("SELECT c FROM app.utf8mb4_bin WHERE id = 1"));
        }
    }

    @Test
    void rulesThatCannotBeHonouredAreRefusedBeforeAnythingIsWritten() {
        source.run(SHOP + """
                CREATE TABLE codes (code CHAR(14) PRIMARY KEY, pin CHAR(4) UNIQUE, a TEXT, b TEXT DEFAULT (LOWER(a)));
                CREATE TABLE uses (code CHAR(20), FOREIGN KEY (code) REFERENCES codes (code))""");
        Map.of(
                        "app.users.id:hash", "would break the foreign key from app.orders.user",
                        "app.%.code:hash", "get different hashes",
                        "app.codes.pin:hash", "too short to stay unique",
                        "app.codes.a:null", "Column b of app.codes gets its default",
                        "app.users.visits:null", "it is NOT NULL",
                        "app.users.nik:null", "matches no column of app.users")
                .forEach((rule, reason) -> {
                    run("--mask-column=" + rule).assertStopped(reason);
                    baton("check", "--mask-column=" + rule).assertStopped(reason);
                });
        run("--keep-columns=app.orders:id,totl").assertStopped("lists column totl");
        options.clear();
        run("--mask-column=app.users.nick:hash").assertStopped("--mask-key-file");
        assertThat(target.value("SHOW DATABASES LIKE 'app'")).isEmpty();
    }

    @Test
    void aTargetTableOfItsOwnGetsNoRevealingValuesAndItsChecksAreNamed() throws IOException {
        source.run("""
                CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY, email CHAR(20), copy CHAR(20) AS (email));
                INSERT INTO app.t (id, email) VALUES (1, 'zqxw1@x')""");
        target.run("""
                CREATE DATABASE app;
                CREATE TABLE app.t (id INT PRIMARY KEY, email CHAR(20), copy CHAR(20), CONSTRAINT at CHECK (email LIKE '%@%'))""");
        options.add("--mask-column=app.t.email:hash");
        assertThat(baton("check").out()).contains("constraint at of the target's app.t tests column email");
        run().assertStopped("3819");
        target.run("ALTER TABLE app.t DROP CHECK at");
        run().assertSuccess();
        source.run(
                "XA START 'x'; INSERT INTO app.t (id, email) VALUES (2, 'zqxw2@x'); XA END 'x'; XA PREPARE 'x'; XA COMMIT 'x'");
        run().assertSuccess();
        assertThat(target.value("SELECT COUNT(email), COUNT(copy) FROM app.t")).isEqualTo("2, 0");
        assertThat(secretsOnTarget()).isEmpty();
    }

    @Test
    void aChangedKeyOrMaskIsRefused() throws IOException {
        options.addAll(List.of(RULES));
        source.run(SHOP + changes(1));
        run().assertSuccess();
        source.run(changes(2));
        Files.writeString(keyFile, KEY + "!");
        for (Baton.Result result : List.of(run(), baton("verify"), baton("check"))) {
            assertThat(result.assertStopped("is not the one that channel").toString())
                    .doesNotContain(KEY);
        }
        Files.writeString(keyFile, KEY);
        run("--mask-column=app.orders.total:null").assertStopped("have changed for [app.orders]");
        assertThat(target.value("SELECT COUNT(*) FROM app.orders")).isEqualTo("1");
        run().assertSuccess();
        baton("verify").assertSuccess();
    }

    @Test
    void aTableWhoseHashesAnAlterWouldChangeIsCopiedAgainAsTheStopSays() {
        source.run(
                "CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY, pin CHAR(4)); INSERT INTO app.t VALUES (1, '1234')");
        options.add("--mask-column=app.t.pin:hash");
        run().assertSuccess();
        source.run("ALTER TABLE app.t MODIFY pin CHAR(8); INSERT INTO app.t VALUES (2, '1234')");
        run().assertStopped("--replicate-ignore-table");
        target.run("DROP TABLE app.t");
        run("--replicate-ignore-table=app.t").assertSuccess();
        run().assertSuccess();
        assertThat(target.value("SELECT COUNT(*), LENGTH(pin) FROM app.t GROUP BY pin"))
                .isEqualTo("2, 8");
    }

    @Test
    void aChangeThatIsLoggedAsAStatementStopsWithoutShowingIt() throws IOException {
        options.addAll(List.of(RULES));
        source.run(SHOP);
        run().assertSuccess();
        source.run("SET binlog_format = STATEMENT; INSERT INTO app.clicks (email) VALUES ('zqxw1@x')");
        assertThat(run().assertStopped("A statement writes to app.clicks").toString())
                .doesNotContainPattern(SECRET);
        assertThat(secretsOnTarget()).isEmpty();
    }

    private Baton.Result run(String... more) {
        return baton(
                "run",
                Stream.concat(Stream.of("--until-caught-up", "--relay-dir=" + relay), Stream.of(more))
                        .toArray(String[]::new));
    }

    private Baton.Result baton(String command, String... more) {
        List<String> arguments =
                new ArrayList<>(List.of(command, "--source=" + source.url(), "--target=" + target.url()));
        arguments.addAll(options);
        arguments.addAll(List.of(more));
        return Baton.run(arguments);
    }

    private List<String> secretsOnTarget() throws IOException {
        return secretsIn(target);
    }

    /** Searches the bytes of the binary log, and of every value outside the server's own databases. */
    private List<String> secretsIn(Server server) throws IOException {
        StringBuilder all = new StringBuilder();
        Path log = servers.newFolder();
        Baton.fetchAll(server, log);
        try (Stream<Path> files = Files.walk(log)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                all.append(Files.readString(file, ISO_8859_1));
            }
        }
        for (Map<String, String> column : server.records("""
                SELECT CONCAT('SELECT HEX(CAST(`', COLUMN_NAME, '` AS BINARY)) h FROM `', TABLE_SCHEMA, '`.`', TABLE_NAME, '`') q
                FROM information_schema.COLUMNS WHERE TABLE_SCHEMA IN ('app', 'baton')""")) {
            for (String hex : server.value(column.get("q")).split("; ", -1)) {
                all.append(hex.equals("NULL") ? "" : new String(HexFormat.of().parseHex(hex), ISO_8859_1))
                        .append('\n');
            }
        }
        return SECRET.matcher(all).results().map(MatchResult::group).toList();
    }
}
