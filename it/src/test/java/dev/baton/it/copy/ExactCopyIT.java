package dev.baton.it.copy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Numbers;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What SHOW CREATE prints inexactly, or the target would work out in its own way, arrives as the source has it. */
class ExactCopyIT {
    private static final String APP = "CREATE DATABASE app; USE app;";

    private final Topology servers = Topology.fresh();
    private final Channel channel = Channel.on(servers);
    private final Server source = servers.source();
    private final Server target = servers.target();

    private void assertSame(String query) {
        assertThat(target.value(query)).as(query).isNotEmpty().isEqualTo(source.value(query));
    }

    private Baton.Result verify(String... options) {
        List<String> command = channel.command(options);
        command.set(0, "verify");
        return Baton.run(command);
    }

    @Test
    void storedValuesArriveWhateverSessionComputedThem() {
        List<String> tables = List.of("keyed", "keyless", "parted", "uniq");
        String columns =
                "(id INT, at TIMESTAMP NULL, day DATE AS (DATE(at)) STORED NOT NULL, hour INT AS (HOUR(at)) STORED";
        source.run(APP + """
                CREATE TABLE keyed %1$s, doc JSON AS (JSON_ARRAY(id, 1.50)) STORED, PRIMARY KEY (id), KEY (day));
                CREATE TABLE keyless %1$s);
                CREATE TABLE parted %1$s, PRIMARY KEY (day, id)) PARTITION BY KEY (day) PARTITIONS 2;
                CREATE TABLE uniq %1$s, PRIMARY KEY (id), UNIQUE (day, hour))""".formatted(columns));
        List<String> zones = List.of("+09:00", "-03:30", "+09:00", "+00:00", "-03:30");
        for (int id = 0; id < zones.size(); id++) {
            for (String table : tables.subList(0, id < 2 ? 4 : 3)) {
                source.run("SET time_zone = '%s'; INSERT INTO app.%s (id, at) VALUES (%d, FROM_UNIXTIME(1577820000))"
                        .formatted(zones.get(id), table, id));
            }
        }
        for (String zone : zones) {
            source.run("SET time_zone = '%s'; INSERT INTO app.keyless (id, at) VALUES (9, FROM_UNIXTIME(1577820000))"
                    .formatted(zone));
        }
        channel.catchUp("--copy-chunk-rows=3").assertSuccess();
        tables.forEach(table -> assertSame("SELECT id, UNIX_TIMESTAMP(at), day, hour FROM app." + table));
        verify().assertSuccess();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--writer=rows", "--writer=sql"})
    void storedValuesFollowOtherSettingsToo(String writer) {
        source.run(APP + """
                CREATE TABLE t (id INT PRIMARY KEY, d DATE DEFAULT '2020-03-01', third DOUBLE AS (id / 3) STORED, month VARCHAR(20) AS (DATE_FORMAT(d, '%M')) STORED);
                INSERT INTO t (id) VALUES (1);
                SET div_precision_increment = 12; INSERT INTO t (id) VALUES (2);
                SET lc_time_names = 'de_DE'; INSERT INTO t (id) VALUES (4)""");
        channel.catchUp(writer).assertSuccess();
        assertSame("SELECT * FROM app.t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"InnoDB", "MyISAM"})
    void aStoredValueThatTheTargetCannotComputeStopsIt(String engine) {
        source.run(APP + "CREATE TABLE t (at TIMESTAMP NULL, day DATE AS (DATE(at)) STORED) ENGINE = " + engine
                + "; SET time_zone = '+09:00'; INSERT INTO t (at) VALUES ('2020-01-01 01:00:00')");
        channel.catchUp("--writer=sql").assertStopped("--allow-loss=app.t.day");
        target.run("ALTER TABLE app.t MODIFY day DATE");
        channel.catchUp("--writer=sql").assertSuccess();
        assertSame("SELECT day FROM app.t");
    }

    @Test
    void verifyComparesStoredValuesAndCountsRowsWithoutAny() {
        source.run(APP + """
                CREATE TABLE t (id INT PRIMARY KEY, third DOUBLE AS (id / 3) STORED); INSERT INTO t (id) VALUES (1);
                CREATE TABLE bare (answer INT AS (42)); INSERT INTO bare VALUES (), ()""");
        channel.catchUp().assertSuccess();
        assertThat(verify().assertSuccess().out()).contains("app.bare: 2 rows, equal");
        // An open table keeps the precision under which it was opened.
        target.run(
                "USE app; FLUSH LOCAL TABLES t; SET div_precision_increment = 12; REPLACE t (id) VALUES (1); DELETE FROM bare LIMIT 1");
        assertThat(target.value("SELECT third FROM app.t")).isNotEqualTo(source.value("SELECT third FROM app.t"));
        verify().assertStopped("changed id=1 (in third)").assertStopped("app.bare: 2 rows, different: 1 missing");
        target.run(verify("--allow-loss=app.t.third", "--repair-sql").out());
        verify("--allow-loss=app.t.third").assertSuccess();
    }

    @ParameterizedTest
    @ValueSource(strings = {"InnoDB", "MyISAM"})
    void defaultsArriveToTheBit(String engine) {
        source.run(APP + """
                SET time_zone = '+05:30';
                CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, f FLOAT DEFAULT 16777215, `é``, x` FLOAT NOT NULL DEFAULT 1.2345678,
                  most FLOAT DEFAULT 3.402823e38, scaled FLOAT(12,4) DEFAULT 1234567.891, d DOUBLE DEFAULT -1.2345678901234567e-100,
                  bits BIT(64) DEFAULT 0xFFFFFFFFFFFFFFFE, b BINARY(4) DEFAULT 0xFF00FE, vb VARBINARY(8) DEFAULT 0xF09F98805C00,
                  emoji VARCHAR(9) CHARSET utf8mb4 NOT NULL DEFAULT 'a😀''' COMMENT ' DEFAULT ''é''', wide CHAR(2) CHARSET utf16 DEFAULT '😀',
                  twin VARCHAR(4) CHARSET cp932 DEFAULT 0xED40, latin VARCHAR(4) CHARSET latin1 DEFAULT 0xE981, asks CHAR(2) DEFAULT '?',
                  member ENUM('b', 0xFF) CHARSET binary DEFAULT 0xFF, at TIMESTAMP(3) NULL DEFAULT '2020-01-01 00:00:00.5',
                  made VARCHAR(20) CHARSET utf8mb4 AS (CONCAT(emoji, '😀é', _latin1 0xE9))) AUTO_INCREMENT = 70 ENGINE =\s""" + engine);
        channel.catchUp().assertSuccess();
        source.runUnlogged("INSERT INTO app.t () VALUES ()");
        target.run("INSERT INTO app.t () VALUES ()");
        assertSame("""
                SELECT id, f * 1e0, `é``, x` * 1e0, most * 1e0, scaled * 1e0, d, HEX(bits), HEX(b), HEX(vb), HEX(emoji), HEX(wide),
                  HEX(twin), HEX(latin), asks, HEX(member), UNIX_TIMESTAMP(at), HEX(made) FROM app.t""");
    }

    @Test
    void storedProgramsKeepTheirCollationsAndNames() {
        source.run("""
                CREATE DATABASE app COLLATE utf8mb4_bin; USE app;
                CREATE TABLE t (a INT);
                CREATE FUNCTION f(x VARCHAR(9)) RETURNS INT DETERMINISTIC RETURN x = 'A';
                CREATE TRIGGER b BEFORE INSERT ON t FOR EACH ROW SET @a = 1;
                ALTER DATABASE app COLLATE latin1_german1_ci;
                SET time_zone = '+09:00', sql_mode = 'PIPES_AS_CONCAT', character_set_client = latin1, collation_connection = latin1_bin;
                CREATE TRIGGER `aé` BEFORE INSERT ON t FOR EACH ROW PRECEDES b SET @a = 'é';
                CREATE DEFINER = nobody@nowhere PROCEDURE `pé`(`é` INT) COMMENT 'é''é' SELECT 'é';
                CREATE EVENT `eé` ON SCHEDULE EVERY 1 DAY STARTS '2037-01-01' COMMENT 'é' DO SELECT 'é';
                CREATE VIEW `vé` AS SELECT 'é' AS `é`;
                ALTER DATABASE app COLLATE utf8mb4_unicode_ci""");
        channel.catchUp().assertSuccess();
        assertSame("SELECT app.f('a')");
        assertSame("SELECT DEFAULT_COLLATION_NAME FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = 'app'");
        String shared =
                "SELECT %1$s_NAME, DEFINER, SQL_MODE = 'PIPES_AS_CONCAT', CHARACTER_SET_CLIENT, COLLATION_CONNECTION, DATABASE_COLLATION, %2$s"
                        + " FROM information_schema.%1$sS WHERE %1$s_SCHEMA = 'app' ORDER BY 1";
        assertSame(shared.formatted("ROUTINE", "ROUTINE_COMMENT, ROUTINE_DEFINITION"));
        assertSame(shared.formatted("TRIGGER", "ACTION_ORDER, ACTION_STATEMENT"));
        assertSame(shared.formatted("EVENT", "EVENT_COMMENT, TIME_ZONE, STARTS, EVENT_DEFINITION"));
        assertSame("SELECT HEX(`Ã©`), COLLATION(`Ã©`) FROM app.`vÃ©`");
    }

    @Test
    void aDatabaseGetsItsCollationBackAfterACopyThatEndedMidway() {
        source.run(
                "CREATE DATABASE app COLLATE utf8mb4_bin; CREATE FUNCTION app.f() RETURNS INT DETERMINISTIC RETURN 1");
        target.run(
                "CREATE DATABASE app COLLATE latin1_bin; CREATE USER weak; GRANT ALL ON baton.* TO weak; GRANT SELECT, ALTER ON app.* TO weak");
        Baton.run(
                        "run",
                        "--source=" + source.url(),
                        "--target=" + target.url().replace("root", "weak"),
                        "--relay-dir=" + channel.relayDir(),
                        "--until-caught-up")
                .assertStopped("Creating function app.f");
        String collation = "SELECT DEFAULT_COLLATION_NAME FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = 'app'";
        assertThat(target.value(collation)).isEqualTo("latin1_bin");
        // As a kill would leave it.
        target.run("ALTER DATABASE app COLLATE utf8mb4_bin");
        channel.catchUp().assertSuccess();
        assertThat(target.value(collation)).isEqualTo("latin1_bin");
        assertSame("SELECT DATABASE_COLLATION FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = 'app'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--writer=rows", "--writer=sql"})
    void rowsThatNoKeyOrdersKeepTheirOrder(String writer) {
        List<String> shapes = List.of(
                "KEY (a, b))",
                "KEY (a, b)) PARTITION BY HASH (a) PARTITIONS 3",
                "UNIQUE (a, b)) ENGINE = MyISAM",
                "UNIQUE (a, b(2)))",
                "pad VARCHAR(3000) CHARSET latin1 AS (REPEAT('x', 3000)) STORED, KEY (a, b))");
        source.run(APP);
        for (int i = 0; i < shapes.size(); i++) {
            source.run(
                    "USE app; CREATE TABLE app.t%1$d (a INT NOT NULL, b VARCHAR(9) NOT NULL, %2$s; INSERT INTO app.t%1$d (a, b) SELECT n, '' FROM %3$s ORDER BY CRC32(n); ANALYZE TABLE app.t%1$d"
                            .formatted(i, shapes.get(i), Numbers.upTo(1500)));
        }
        channel.catchUp(writer, "--copy-chunk-rows=100").assertSuccess();
        for (int i = 0; i < shapes.size(); i++) {
            source.run("ALTER TABLE app.t" + i + " ADD id INT AUTO_INCREMENT, ADD KEY (id)");
        }
        channel.catchUp(writer).assertSuccess();
        verify().assertSuccess();
    }

    @Test
    void theRecordOfACopyHoldsNothingThatARuleLeavesOut() {
        source.logRowMetadata("FULL");
        source.run(APP + """
                CREATE TABLE kept (id INT PRIMARY KEY, shown INT); INSERT INTO kept SELECT n, n %% 10 = 7 FROM %1$s;
                CREATE TABLE narrow (secret INT NOT NULL DEFAULT 4711 UNIQUE, v INT); INSERT INTO narrow SELECT n, 0 FROM %1$s""".formatted(Numbers.upTo(60)));
        target.run(APP + "CREATE TABLE narrow (v INT)");
        channel.catchUp("--keep-rows=app.kept: shown = 1", "--ignore-column=app.narrow.secret", "--copy-chunk-rows=12")
                .assertSuccess();
        assertThat(target.value("SELECT COUNT(*), (SELECT COUNT(*) FROM app.narrow) FROM app.kept"))
                .isEqualTo("6, 60");
        Path log = servers.newFolder();
        Baton.fetchAll(target, log);
        String logged = textOf(log);
        assertThat(logged).doesNotContain("4711");
        assertThat(Pattern.compile("(kept|narrow).{1,7}?(\\d*;\\d*)\\$", Pattern.DOTALL)
                        .matcher(logged)
                        .results()
                        .map(bounds -> bounds.group(2)))
                .containsOnly(";", ";17", "17;37", "37;57", "57;");
    }

    private static String textOf(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            StringBuilder text = new StringBuilder();
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                text.append(Files.readString(file, ISO_8859_1));
            }
            return text.toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void tablesThatTheAccountCannotSeeAreRefused() {
        source.run("""
                CREATE DATABASE shard_1; CREATE TABLE shard_1.t (id INT); CREATE TABLE shard_1.u (id INT);
                CREATE DATABASE shard_2; CREATE TABLE shard_2.t (id INT);
                CREATE USER narrow; GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO narrow; GRANT SELECT ON shard_1.t TO narrow""");
        runNarrow("--replicate-wild-do-table=shard_1.%").assertStopped("pass shard_1.%, which");
        runNarrow("--replicate-do-table=shard_1.t", "--replicate-do-table=shard_1.u")
                .assertStopped("pass shard_1.u, which");
        source.run("GRANT SELECT ON shard_1.* TO narrow");
        runNarrow().assertStopped("pass %.%, which");
        runNarrow("--replicate-wild-do-table=shard%.t").assertStopped("pass shard%.t, which");
        source.run("GRANT SHOW DATABASES ON *.* TO narrow");
        runNarrow("--replicate-wild-do-table=shard%.t").assertStopped("pass shard_2.t, which");
        source.run("REVOKE SHOW DATABASES ON *.* FROM narrow");
        String[] options = {"--replicate-rewrite-db=shard_1->app", "--replicate-wild-do-table=app.%"};
        assertThat(runNarrow(options).assertSuccess().out()).contains("copied 2 tables");
        runNarrow(options[0], options[1], "--replicate-wild-do-table=shard_2.%").assertStopped("pass shard_2.%, which");
    }

    private Baton.Result runNarrow(String... options) {
        List<String> command = channel.command(options);
        command.set(1, "--source=" + source.url().replace("root", "narrow"));
        return Baton.catchUp(command);
    }

    @Test
    void itPrintsTheStatementThatCompletesPreservedGtids() {
        source.run(APP + "CREATE TABLE t (id INT)");
        String out = channel.catchUp("--preserve-gtids").assertSuccess().out();
        target.run(out.replaceAll("(?s).*(SET GLOBAL gtid_purged = '[^']+').*", "$1"));
        assertThat(target.hasExecuted(source.value("SELECT @@gtid_executed"))).isTrue();
    }
}
