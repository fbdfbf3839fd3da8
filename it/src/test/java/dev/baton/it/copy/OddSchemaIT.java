package dev.baton.it.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.applier.mysql.Sql;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Numbers;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Tables that a plain CREATE TABLE, SELECT and INSERT would not copy. */
class OddSchemaIT {
    private final Topology servers = Topology.fresh();
    private final Channel channel = Channel.on(servers);
    private final Server source = servers.source();
    private final Server target = servers.target();

    @Test
    void definitionsAndKeysThatOnlyLaxSettingsAllowAreCopied() {
        String wide =
                IntStream.range(0, 40).mapToObj(i -> "c" + i + " CHAR(255)").collect(Collectors.joining(", "));
        source.run("""
        SET sql_mode = 'ALLOW_INVALID_DATES', innodb_strict_mode = OFF; CREATE DATABASE app; USE app;
        CREATE TABLE wide (id INT PRIMARY KEY, %2$s) CHARSET latin1;
        CREATE TABLE fixed (id INT PRIMARY KEY) ROW_FORMAT = FIXED;
        CREATE TABLE days (day DATE DEFAULT '2021-02-31', id INT, PRIMARY KEY (day, id));
        INSERT INTO days SELECT ELT(1 + n %% 3, '2020-02-30', '0000-00-00', '2020-00-05'), n FROM %1$s;
        CREATE TABLE archive (id INT AUTO_INCREMENT PRIMARY KEY, v TEXT) ENGINE = ARCHIVE;
        INSERT INTO archive VALUES (1, 'a'), (5, 'b');
        CREATE TABLE words (id INT PRIMARY KEY, FTS_DOC_ID BIGINT UNSIGNED NOT NULL, body TEXT, title TEXT);
        INSERT INTO words SELECT n, (101 - n) * 70000, CONCAT('word', n), 'x' FROM %1$s;
        ALTER TABLE words ADD FULLTEXT (body); ALTER TABLE words ADD FULLTEXT other (title) WITH PARSER ngram""".formatted(Numbers.upTo(100), wide));

        channel.catchUp("--copy-chunk-rows=7").assertSuccess();

        channel.assertEqual();
        assertThat(target.value("SELECT id FROM app.words WHERE MATCH (body) AGAINST ('word42')"))
                .isEqualTo("42");
    }

    @Test
    void aDroppedDefaultThatNoTextShowsIsCopiedUnderTheRules() {
        source.run("""
        CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY, bare TEXT, plain TEXT, hidden INT);
        ALTER TABLE app.t ALTER bare DROP DEFAULT, ALTER hidden DROP DEFAULT""");

        channel.catchUp("--route=app.t->other.u", "--ignore-column=app.t.hidden")
                .assertSuccess();

        target.run("INSERT INTO other.u (id, bare) VALUES (1, NULL)");
        assertThatThrownBy(() -> target.run("INSERT INTO other.u (id, plain) VALUES (2, NULL)"))
                .hasMessageContaining("'bare' doesn't have a default value");
    }

    @Test
    void anArchiveTableIsCopiedAgainAfterAFailure() {
        source.run(
                "CREATE DATABASE app; CREATE TABLE app.t (n INT) ENGINE = ARCHIVE; INSERT INTO app.t VALUES (1), (2)");
        target.run("CREATE DATABASE app; CREATE TABLE app.t (n INT NOT NULL) ENGINE = ARCHIVE");
        source.run("INSERT INTO app.t VALUES (NULL)");
        channel.catchUp().assertStopped("NOT NULL");
        target.run("ALTER TABLE app.t MODIFY n INT; INSERT INTO app.t VALUES (1)");

        channel.catchUp().assertSuccess();

        channel.assertEqual();
    }

    @Test
    void tablespacesAndSpatialReferenceSystemsComeAlong() {
        assumeTrue(!source.value("SELECT @@version").startsWith("5."), "5.7 has no spatial reference systems");
        String system =
                "CREATE SPATIAL REFERENCE SYSTEM %s NAME 'Flat''s %1$s' DEFINITION 'GEOGCS[\"Flat\",DATUM[\"D\",SPHEROID[\"S\",%s,300]],"
                        + "PRIMEM[\"P\",0],UNIT[\"degree\",0.017453292519943278],AXIS[\"Lat\",NORTH],AXIS[\"Lon\",EAST]]'";
        try {
            source.run(system.formatted(90001, 5000) + """
        ; CREATE DATABASE app; USE app; CREATE TABLESPACE `o``ld`; CREATE TABLESPACE spare;
        CREATE TABLESPACE small FILE_BLOCK_SIZE = 4096;
        CREATE TABLE a (id INT PRIMARY KEY, place POINT SRID 90001) TABLESPACE `o``ld`;
        CREATE TABLE b (id INT PRIMARY KEY) TABLESPACE small KEY_BLOCK_SIZE = 4;
        INSERT INTO a VALUES (1, ST_GeomFromText('POINT(1 2)', 90001))""");
            target.run(system.formatted(90001, 6000));
            channel.catchUp().assertStopped("app.a uses spatial reference system 90001, but the target defines it");
            target.run("DROP SPATIAL REFERENCE SYSTEM 90001");
            // One that no table uses, and whose name the target has given to another id.
            source.run(system.formatted(90002, 5000));
            target.run(system.formatted(90002, 5000).replaceFirst("90002", "90003"));

            assertThat(channel.catchUp().assertSuccess().toString())
                    .contains("spatial reference system 90002: another system on the target has its name");
            source.run("CREATE TABLE app.c (id INT PRIMARY KEY) TABLESPACE spare");
            channel.catchUp().assertSuccess();

            channel.assertEqual();
            assertThat(target.value("SELECT ST_AsText(place) FROM app.a")).isEqualTo("POINT(1 2)");
        } finally {
            for (Server server : List.of(source, target)) {
                server.run("DROP DATABASE IF EXISTS app");
                for (int id = 90001; id <= 90003; id++) {
                    server.run("DROP SPATIAL REFERENCE SYSTEM IF EXISTS " + id);
                }
                for (String name : server.value(
                                "SELECT NAME FROM information_schema.INNODB_TABLESPACES WHERE SPACE_TYPE = 'General'")
                        .split("; ", -1)) {
                    if (!name.equals("mysql")) {
                        server.run("DROP TABLESPACE " + Sql.name(name));
                    }
                }
            }
        }
    }

    @Test
    void aVirtualColumnThatFailsForSomeRowIsAddedAfterTheRows() {
        source.run("""
        CREATE DATABASE app; USE app;
        CREATE TABLE t (id INT PRIMARY KEY, twice INT AS (id * 2), body VARCHAR(20), last INT, KEY (twice));
        INSERT INTO t (id, body, last) SELECT n, IF(n = 90, 'no json', '{}'), n FROM %s;
        ALTER TABLE t ADD doc JSON AS (body) COMMENT 'a,' AFTER body; ALTER TABLE t ADD later INT AS (id)""".formatted(Numbers.upTo(100)));

        channel.catchUp("--copy-chunk-rows=10").assertSuccess();
        source.run("INSERT INTO app.t (id, body) VALUES (101, '[1]')");
        channel.catchUp().assertSuccess();

        Baton.run(List.of("verify", "--source=" + source.url(), "--target=" + target.url()))
                .assertSuccess();
        for (String query : List.of("SHOW CREATE TABLE app.t", "SELECT id, body, twice, last FROM app.t ORDER BY id")) {
            assertThat(target.value(query)).isEqualTo(source.value(query));
        }
    }

    @Test
    void anIndexThatAForeignKeyMadeGivesWayAsOnTheSource() {
        source.run("""
        CREATE DATABASE app; USE app; CREATE TABLE p (id INT PRIMARY KEY);
        CREATE TABLE c (id INT PRIMARY KEY, a INT, b INT, d INT, e INT, x INT,
            FOREIGN KEY (id) REFERENCES p (id), FOREIGN KEY (a) REFERENCES p (id) ON DELETE CASCADE, KEY (x),
            CONSTRAINT named FOREIGN KEY (b) REFERENCES p (id), KEY own (d), FOREIGN KEY (d) REFERENCES p (id),
            KEY e (e), KEY wide (e, x), FOREIGN KEY (e) REFERENCES p (id), CHECK (x > 0))""");
        channel.catchUp().assertSuccess();
        channel.assertEqual();

        source.run("ALTER TABLE app.c ADD INDEX a (a, x), ADD INDEX (b, x), ADD INDEX (d, x)");
        channel.catchUp().assertSuccess();

        channel.assertEqual();
    }

    @Test
    void aNamedForeignKeyTakesTheSourceColumn() {
        source.run("""
        CREATE DATABASE app; USE app; CREATE TABLE p (id INT PRIMARY KEY); INSERT INTO p VALUES (1);
        CREATE TABLE c (id INT PRIMARY KEY, a INT, b INT, CONSTRAINT ka FOREIGN KEY (a) REFERENCES p (id),
            KEY kb (b, id), CONSTRAINT kb FOREIGN KEY (b) REFERENCES p (id));
        INSERT INTO c VALUES (1, 1, 1)""");

        channel.catchUp("--source-column=tenant").assertSuccess();

        assertThat(
                        target.value(
                                "SELECT COUNT(*) FROM information_schema.KEY_COLUMN_USAGE WHERE TABLE_SCHEMA = 'app' AND REFERENCED_COLUMN_NAME = 'tenant'"))
                .isEqualTo("2");
        assertThat(target.value("SELECT b FROM app.c")).isEqualTo("1");
    }

    @Test
    void programsWithWordsThatWereLaterReservedAreCopied() {
        assumeTrue(source.value("SELECT @@version").startsWith("5."), "needs -Dbaton.source=5.7");
        source.run("""
        CREATE DATABASE app; USE app; CREATE TABLE t (rank INT, groups INT); INSERT INTO t VALUES (1, 1), (2, 1);
        CREATE VIEW v AS SELECT rank, COUNT(*) n FROM t GROUP BY rank DESC;
        CREATE FUNCTION lead(row INT) RETURNS INT DETERMINISTIC RETURN (SELECT rank FROM t GROUP BY rank DESC LIMIT 1) + row;
        CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET NEW.groups = (SELECT MAX(groups) FROM t)""");

        channel.catchUp("--replicate-rewrite-db=app->copy").assertSuccess();

        assertThat(target.value("SELECT `rank` FROM copy.v")).isEqualTo("2; 1");
        assertThat(target.value("SELECT copy.`lead`(10)")).isEqualTo("12");
    }

    @Test
    void allThatTheTargetCannotHoldIsNamedAtOnceAndBeforehand() {
        source.run("""
        CREATE DATABASE app; USE app; CREATE TABLE fine (n INT); CREATE TABLE one (n INT) ENGINE = MyISAM;
        CREATE TABLE two (n INT) ENGINE = ARCHIVE; CREATE TABLE Twin (n INT); CREATE TABLE twin (n INT)""");
        try (Server limited = Server.start(
                Topology.TARGET_SERIES,
                List.of("--disabled-storage-engines=MyISAM", "--skip-archive", "--lower-case-table-names=1"))) {
            Channel into = new Channel(source, limited, servers.newFolder());
            Baton.Result check = Baton.run(List.of("check", "--source=" + source.url(), "--target=" + limited.url()));

            for (Baton.Result result : List.of(check, into.catchUp())) {
                result.assertStopped("cannot hold table app.one: MyISAM is among its disabled_storage_engines")
                        .assertStopped("cannot hold table app.two: Unknown storage engine")
                        .assertStopped("cannot hold both app.Twin and app.twin");
            }
            assertThat(limited.records("SHOW DATABASES LIKE 'app'")).isEmpty();
        }
    }

    @Test
    void aDeclaredIndexThatLooksImplicitCanStillBeDropped() {
        source.run("""
        CREATE DATABASE app; USE app; CREATE TABLE p (id INT PRIMARY KEY);
        CREATE TABLE c (id INT PRIMARY KEY, a INT, KEY k (a), CONSTRAINT k FOREIGN KEY (a) REFERENCES p (id))""");
        channel.catchUp().assertSuccess();

        source.run("ALTER TABLE app.c ADD INDEX wide (a, id); DROP INDEX k ON app.c");
        channel.catchUp().assertSuccess();

        channel.assertEqual();
    }
}
