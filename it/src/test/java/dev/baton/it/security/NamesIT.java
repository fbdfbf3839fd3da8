package dev.baton.it.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.filters.Wildcard;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Legal names that look like SQL, JDBC or format syntax stay names. */
class NamesIT {
    private static final List<String> NAMES =
            List.of("a`b'c\"d", "x.y z", "?%s_{d '1'}$1", "back\\", "-- ;/*#", "订单ßя");

    private final Topology servers = Topology.fresh();

    /** In each statement, § stands for the name, and §1 or §2 for the name with that digit before it. */
    private static void forEachName(Server server, String... statements) {
        try (Session session = server.session()) {
            for (String name : NAMES) {
                for (String sql : statements) {
                    session.execute(sql.replace("§1", Session.quoteName("1" + name))
                            .replace("§2", Session.quoteName("2" + name))
                            .replace("§", Session.quoteName(name)));
                }
            }
        }
    }

    private void createTables() {
        forEachName(
                servers.source(),
                "CREATE DATABASE §",
                "CREATE TABLE §.§ (§ INT PRIMARY KEY, §1 VARCHAR(9), §2 JSON, UNIQUE KEY § (§1))",
                "CREATE TABLE §.§1 (§ INT, §1 INT, CONSTRAINT § FOREIGN KEY (§) REFERENCES §.§ (§))",
                "INSERT INTO §.§ VALUES (1, 'a', '[1]'), (2, 'b', NULL), (3, 'c', NULL)",
                "INSERT INTO §.§1 VALUES (1, 1), (1, 2)",
                "USE §",
                "CREATE VIEW §2 AS SELECT § FROM §",
                "UPDATE §.§ SET §1 = CONCAT(§1, '!'), §2 = JSON_SET(§2, '$[0]', 2)",
                "DELETE FROM §.§1 LIMIT 1",
                "DELETE FROM §.§ WHERE § = 2");
    }

    private Baton.Result baton(String command, List<String> options) {
        List<String> arguments = new ArrayList<>(List.of(
                command,
                "--source=" + servers.source().url(),
                "--target=" + servers.target().url(),
                "--relay-dir=" + servers.newFolder(),
                "--until-caught-up"));
        arguments.addAll(options);
        return Baton.run(arguments);
    }

    private void assertEqual() {
        servers.target().dump().assertEqualTo(servers.source().dump());
    }

    @ParameterizedTest
    @ValueSource(strings = {"rows", "sql"})
    void theyAreReplicatedVerifiedAndRepaired(String writer) {
        createTables();
        List<String> options = new ArrayList<>(List.of("--start=earliest", "--writer=" + writer));
        NAMES.forEach(name -> options.add("--replicate-do-db=" + name));

        baton("run", options).assertSuccess();
        assertEqual();
        assertThat(baton("verify", options).assertSuccess().out()).contains("12 equal");

        forEachName(servers.target(), "UPDATE §.§ SET §1 = NULL", "UPDATE §.§1 SET §1 = 9");
        options.add("--repair-sql");
        try (Session session = servers.target().session()) {
            session.execute(baton("verify", options).out().split(";\n"));
        }
        assertEqual();
    }

    @Test
    void theyAreCheckedAndCopied() {
        createTables();
        forEachName(
                servers.source(),
                "CREATE PROCEDURE §.§ (§ INT) SELECT § FROM §",
                "CREATE TRIGGER §.§ BEFORE INSERT ON §.§1 FOR EACH ROW SET NEW.§1 = 1");
        List<String> options = List.of("--copy-chunk-rows=1");

        baton("check", options).assertSuccess();
        baton("run", options).assertSuccess();

        assertEqual();
        baton("check", List.of("--scan")).assertSuccess();
    }

    @ParameterizedTest
    @ValueSource(strings = {"copy", "earliest"})
    void routesNameThem(String start) {
        forEachName(
                servers.source(),
                "CREATE DATABASE §",
                "CREATE TABLE §.§1 (§ INT PRIMARY KEY)",
                "INSERT INTO §.§1 VALUES (1)");
        List<String> options = new ArrayList<>(List.of("--start=" + start));
        for (String name : NAMES) {
            options.add("--route=§.1§->2§.2§".replace("§", escaped(name)));
            options.add("--source-column=2§.2§.1§".replace("§", escaped(name)));
        }

        baton("run", options).assertSuccess();

        for (String name : NAMES) {
            String query = "SELECT %s, %s FROM %3$s.%3$s"
                    .formatted(Session.quoteName(name), Session.quoteName("1" + name), Session.quoteName("2" + name));
            assertThat(servers.target().value(query)).isEqualTo("1, default:" + name + ".1" + name);
        }
        baton("verify", options).assertSuccess();
    }

    private static String escaped(String name) {
        return Wildcard.literal(name).replace(".", "\\.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"copy", "earliest"})
    void optionsNameThem(String start) {
        servers.source().logRowMetadata("FULL");
        forEachName(
                servers.source(),
                "CREATE DATABASE §",
                "CREATE TABLE §.§ (§ INT PRIMARY KEY, §1 INT)",
                "CREATE TABLE §.§1 (§ INT)",
                "INSERT INTO §.§ VALUES (1, 1), (2, 2), (3, 3)",
                start.equals("copy") ? "DO 1" : "DELETE FROM §.§ WHERE § = 3");
        List<String> options = new ArrayList<>(List.of("--start=" + start));
        for (String name : NAMES) {
            String table = Wildcard.literal(name + "." + name);
            options.add("--replicate-rewrite-db=" + name + "->2" + name);
            options.add("--replicate-ignore-table=2" + name + ".1" + name);
            options.add("--replicate-wild-do-table=2" + Wildcard.literal(name) + ".%");
            options.add("--ignore-column=" + table + ".1" + Wildcard.literal(name));
            options.add("--ignore-events=" + table + ":delete");
            options.add("--keep-rows=" + table + ":" + Session.quoteName(name) + " > 1");
        }

        baton("run", options).assertSuccess();

        for (String name : NAMES) {
            String database = Session.quoteName("2" + name);
            assertThat(servers.target().value("SHOW TABLES FROM " + database)).isEqualTo(name);
            assertThat(servers.target().value("SELECT * FROM " + database + "." + Session.quoteName(name)))
                    .as(name)
                    .isEqualTo("2; 3");
        }
    }
}
