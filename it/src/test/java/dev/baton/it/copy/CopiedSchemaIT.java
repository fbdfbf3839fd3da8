package dev.baton.it.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Numbers;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a copy creates, uses as it is, leaves out and refuses. */
class CopiedSchemaIT {
    private static final String TWO_TABLES = """
            CREATE DATABASE app; USE app;
            CREATE TABLE parent (id INT PRIMARY KEY, email VARCHAR(20) NOT NULL UNIQUE);
            CREATE TABLE child (id INT PRIMARY KEY, parent INT, CONSTRAINT tie FOREIGN KEY (parent) REFERENCES parent (id));
            INSERT INTO parent VALUES (1, 'a'), (2, 'b');
            INSERT INTO child VALUES (1, 1);
            """;

    private final Topology servers = Topology.fresh();
    private final Channel channel = Channel.on(servers);
    private final Server source = servers.source();
    private final Server target = servers.target();

    @Test
    void everyKindOfObjectArrivesAsItIs() {
        source.run(TWO_TABLES + """
                CREATE DATABASE `odd ``name` CHARACTER SET latin1;
                CREATE TABLE `odd ``name`.`é, (x)` (`a,b` TIMESTAMP DEFAULT '2020-01-01 00:00:00' COMMENT '(,', b VARBINARY(2) DEFAULT X'FF00');
                INSERT INTO `odd ``name`.`é, (x)` () VALUES (), ();
                CREATE TABLE old (id INT AUTO_INCREMENT PRIMARY KEY, v TEXT) ENGINE = MyISAM;
                INSERT INTO old (v) VALUES ('x'), (NULL);
                CREATE TABLE parts (id INT PRIMARY KEY, twice INT AS (id * 2), CHECK (id > 0)) PARTITION BY HASH (id) PARTITIONS 3;
                INSERT INTO parts (id) VALUES (1), (2), (3);
                CREATE TABLE large (id INT PRIMARY KEY, a INT, pad VARCHAR(2000), KEY z (a DESC) COMMENT 'é, )', UNIQUE (a, id), KEY f ((a + 1)), KEY (pad(5)));
                INSERT INTO large SELECT n, n %% 9, REPEAT('x', 2000) FROM %s;
                ANALYZE TABLE large;
                CREATE FUNCTION unit() RETURNS INT DETERMINISTIC RETURN 1;
                CREATE VIEW z_inner AS SELECT id, unit() AS one FROM parent;
                CREATE VIEW a_outer AS SELECT * FROM z_inner;
                CREATE TRIGGER second BEFORE INSERT ON child FOR EACH ROW SET NEW.id = NEW.id + 10;
                CREATE TRIGGER first BEFORE INSERT ON child FOR EACH ROW PRECEDES second SET NEW.id = NEW.id * 2;
                SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES', character_set_client = latin1;
                CREATE PROCEDURE "say"() SELECT 'é\\\\'
                """.formatted(Numbers.upTo(2500)));
        assertThat(channel.catchUp().assertSuccess().out())
                .contains("copied 6 tables with 2,510 rows")
                .doesNotContain("Not copied");
        source.run("INSERT INTO app.child VALUES (2, 2); INSERT INTO app.old (v) VALUES ('y')");
        assertThat(channel.catchUp().assertSuccess().out()).doesNotContain("copied");
        channel.assertEqual();
    }

    @Test
    void filtersShapeTheSchemaAndAllThatFallsOutIsNamed() {
        source.logRowMetadata("FULL");
        source.run(TWO_TABLES + """
                CREATE TABLE hidden (id INT PRIMARY KEY);
                ALTER TABLE child ADD other INT, ADD CONSTRAINT loose FOREIGN KEY (other) REFERENCES hidden (id);
                CREATE VIEW blind AS SELECT * FROM hidden;
                CREATE VIEW seeing AS SELECT id FROM child;
                CREATE TRIGGER fires BEFORE INSERT ON child FOR EACH ROW SET NEW.id = NEW.id + 10""");
        String[] options = {
            "--replicate-rewrite-db=app->copy",
            "--replicate-ignore-table=copy.hidden",
            "--ignore-column=app.parent.email",
            "--keep-rows=app.child: id > 1",
            "--writer=sql"
        };
        assertThat(channel.catchUp(options).assertSuccess().out())
                .contains(
                        "constraint loose of app.child",
                        "index email of app.parent",
                        "view app.blind",
                        "trigger app.fires")
                .doesNotContain("constraint tie");
        source.run(
                "INSERT INTO app.hidden VALUES (5); INSERT INTO app.parent VALUES (3, 'c'); INSERT INTO app.child VALUES (2, 3, 5)");
        channel.catchUp(options).assertSuccess();
        assertThat(target.value("SELECT * FROM copy.parent ORDER BY id")).isEqualTo("1; 2; 3");
        assertThat(target.value("SELECT * FROM copy.seeing")).isEqualTo("12");
    }

    @Test
    void anAccountIsToldWhatItCannotSee() {
        source.run(TWO_TABLES + """
                CREATE VIEW v AS SELECT 1;
                CREATE USER narrow;
                GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO narrow;
                GRANT SELECT ON app.* TO narrow""");
        target.run(
                "CREATE USER managed; GRANT ALL ON app.* TO managed; GRANT CREATE, SELECT, INSERT, UPDATE, DELETE ON baton.* TO managed");
        Baton.Result result = Baton.run(
                "run",
                "--source=" + source.url().replace("root", "narrow"),
                "--target=" + target.url().replace("root", "managed"),
                "--replicate-wild-do-table=app.%",
                "--relay-dir=" + channel.relayDir(),
                "--until-caught-up");
        assertThat(result.assertSuccess().out())
                .contains("triggers in app", "events in app", "routines in app", "view app.v");
        channel.assertEqualRows();
    }

    @Test
    void aTableMadeBeforehandGoesThroughTheTypeChecks() {
        source.run(TWO_TABLES);
        target.run(
                "CREATE DATABASE app; CREATE TABLE app.parent (id INT PRIMARY KEY, email VARCHAR(20), own INT DEFAULT 7);"
                        + "CREATE TABLE app.child (id BIGINT PRIMARY KEY, parent INT)");
        channel.catchUp().assertStopped("ALL_NON_LOSSY");
        assertThat(target.value("SELECT COUNT(*) FROM app.parent")).isEqualTo("0");
        Baton.run("apply", "--target=" + target.url(), "--relay-dir=" + channel.relayDir(), "--until-caught-up")
                .assertStopped("baton run");
        channel.catchUp("--replica-type-conversions=ALL_NON_LOSSY").assertSuccess();
        assertThat(target.value("SELECT * FROM app.parent JOIN app.child ON parent.id = parent"))
                .isEqualTo("1, a, 7, 1, 1");
    }

    @Test
    void membersInAnotherOrderPairByName() {
        source.run("CREATE DATABASE app; CREATE TABLE app.t (e ENUM('a', 'b')); INSERT INTO app.t VALUES ('a')");
        target.run("CREATE DATABASE app; CREATE TABLE app.t (e ENUM('b', 'a'))");
        channel.catchUp().assertSuccess();
        assertThat(target.value("SELECT e FROM app.t")).isEqualTo("a");
    }

    @Test
    void aMemberThatTheSourceCannotPrintIsNotGuessed() {
        String emoji = "CREATE DATABASE IF NOT EXISTS app; CREATE TABLE app.emoji (e SET('a', '😀'));";
        source.run(
                emoji
                        + "INSERT INTO app.emoji VALUES (3); CREATE TABLE app.asks (e ENUM('a', 'b?')); INSERT INTO app.asks VALUES (2)");
        if (!source.isAtLeast("8.0")) {
            channel.catchUp().assertStopped("member 2 of column e of app.emoji");
            target.run(emoji);
        }
        channel.catchUp().assertSuccess();
        assertThat(target.value("SELECT * FROM app.emoji, app.asks")).isEqualTo("a,😀, b?");
    }

    @Test
    void membersBeyondTheBasicPlaneArriveAsTheyAre() {
        assumeTrue(source.isAtLeast("8.0"), "5.7 does not tell them");
        source.logRowMetadata("FULL");
        source.run("""
                CREATE DATABASE app; USE app;
                CREATE TABLE made (e ENUM('?', '😀', 'it''s\\\\😎') DEFAULT '😀', s SET('😎', '😀') DEFAULT '😀');
                INSERT INTO made VALUES (3, 3), (1, 1);
                CREATE TABLE swapped (e ENUM('😀', '😎')); INSERT INTO swapped VALUES (1)""");
        target.run("CREATE DATABASE app; CREATE TABLE app.swapped (e ENUM('😎', '😀'))");
        channel.catchUp().assertSuccess();
        target.run("INSERT INTO app.made VALUES ()");
        assertThat(target.value("SELECT * FROM app.made")).isEqualTo("it's\\😎, 😎,😀; ?, 😎; 😀, 😀");
        assertThat(target.value("SELECT * FROM app.swapped")).isEqualTo("😀");
    }

    @Test
    void rowsFromElsewhereStopItBeforeTheChannelHasAPosition() {
        source.run(TWO_TABLES);
        target.run(TWO_TABLES);
        channel.catchUp().assertStopped("holds rows that this copy did not put there");
        channel.catchUp("--start=latest").assertSuccess();
        channel.assertEqual();
    }

    @Test
    void aWiderFilterCopiesOnlyWhatItAdds() {
        source.run(TWO_TABLES + "CREATE TABLE gone (id INT); CREATE TABLE also_gone (id INT); CREATE DATABASE more");
        channel.catchUp("--replicate-do-table=app.parent", "--replicate-do-table=app.gone")
                .assertSuccess();
        source.run("""
                USE app;
                INSERT INTO parent VALUES (3, 'c');
                INSERT INTO child VALUES (3, 3);
                ALTER TABLE child ADD note TEXT;
                DROP TABLE gone, also_gone;
                CREATE TABLE more.t SELECT * FROM child;
                CREATE PROCEDURE more.p() SELECT 1""");
        assertThat(channel.catchUp().assertSuccess().out()).contains("copied 2 tables with 4 rows");
        channel.assertEqual();

        source.run("INSERT INTO app.child VALUES (4, 3, '')");
        channel.catchUp("--replicate-ignore-table=app.child").assertSuccess();
        channel.catchUp().assertStopped("have changed for [app.child]");
        target.run("DROP TABLE app.child");
        channel.catchUp().assertSuccess();
        channel.assertEqual();
    }

    @Test
    void shardsOfSeveralChannelsShareATable() {
        for (String shard : List.of("eu_1", "eu_2", "us_1")) {
            source.run(
                    "CREATE DATABASE %1$s; CREATE TABLE %1$s.t (id INT PRIMARY KEY); INSERT INTO %1$s.t VALUES (1), (2)"
                            .formatted(shard));
        }
        for (String region : List.of("eu", "us")) {
            Baton.run(
                            "run",
                            "--source=" + region + "=" + source.url(),
                            "--target=" + target.url(),
                            "--relay-dir=" + servers.newFolder(),
                            "--replicate-wild-do-table=" + region + "%.t",
                            "--route=%.t->shop.t",
                            "--source-column=origin",
                            "--until-caught-up")
                    .assertSuccess();
        }
        assertThat(target.value("SELECT origin, SUM(id) FROM shop.t GROUP BY 1 ORDER BY 1"))
                .isEqualTo("eu:eu_1, 3; eu:eu_2, 3; us:us_1, 3");
    }

    @Test
    void whatACopyWritesDoesNotComeBackAroundARing() {
        source.run(TWO_TABLES + "CREATE TABLE old (id INT) ENGINE = MyISAM; INSERT INTO old VALUES (1)");
        channel.catchUp().assertSuccess();
        new Channel(target, source, servers.newFolder())
                .catchUp("--start=earliest")
                .assertSuccess();
        channel.assertEqual();
    }
}
