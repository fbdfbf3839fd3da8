package dev.baton.it.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every other test trusts the harness to see a difference, and to leave nothing from the test before. */
class HarnessIT {
    private final Topology servers = Topology.fresh();

    @ParameterizedTest(name = "{0}: {1} against {2}")
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            FLOAT                      | 1.0000001                        | 1.0000002
            DOUBLE                     | 0e0                              | -0e0
            DOUBLE                     | 0.1e0                            | 0.10000000000000002e0
            VARCHAR(9)                 | 'a'                              | 'a '
            VARCHAR(9)                 | NULL                             | 'NULL'
            VARCHAR(9) CHARSET cp932   | X'ED40'                          | X'FA5C'
            INT INVISIBLE              | 1                                | 2
            ENUM('', 'a')              | 0                                | 1
            BIT(64)                    | 18446744073709551615             | 18446744073709551614
            LONGTEXT                   | REPEAT('a', 999)                 | CONCAT(REPEAT('a', 998), 'b')
            POINT                      | POINT(1, 1)                      | ST_SRID(POINT(1, 1), 4326)
            JSON                       | JSON_ARRAY(JSON_ARRAY(1.5))      | JSON_ARRAY(JSON_ARRAY(1.5e0))
            JSON                       | JSON_OBJECT('a', DATE'2020-01-02') | JSON_OBJECT('a', '2020-01-02')
            JSON                       | JSON_ARRAY(CAST(1 AS UNSIGNED))  | JSON_ARRAY(1)
            """)
    void dumpTellsCloseValuesApart(String type, String one, String other) {
        Server server = servers.target();
        String fill = "SET sql_mode = ''; DELETE FROM d.t; INSERT INTO d.t (k, v) VALUES (1, %s), (2, %s)";
        server.run("CREATE DATABASE d; CREATE TABLE d.t (k INT, v " + type + ");" + fill.formatted(one, one));
        Dump before = server.dump();
        server.run(fill.formatted(one, other));

        assertThat(server.dump().differencesFrom(before).lines())
                .satisfiesExactly(
                        line -> assertThat(line).isEqualTo("rows d.t"),
                        line -> assertThat(line).startsWith("  - k='2'"),
                        line -> assertThat(line).startsWith("  + k='2'"));
    }

    @Test
    void dumpCountsDuplicatesButIgnoresTheirOrder() {
        String table = "CREATE DATABASE d; CREATE TABLE d.t (n INT); INSERT INTO d.t VALUES ";
        servers.source().run(table + "(1), (2), (1)");
        servers.target().run(table + "(2), (1), (1)");
        servers.target().dump().rowsOnly().assertEqualTo(servers.source().dump().rowsOnly());

        servers.target().run("UPDATE d.t SET n = 2 WHERE n = 1 LIMIT 1");
        assertThatThrownBy(() ->
                        servers.target().dump().assertEqualTo(servers.source().dump()))
                .hasMessageEndingWith("rows d.t\n  - n='1'\n  + n='2'\n");
    }

    @Test
    void nativeReplicaTakesBatonsOptionsAndReportsItsStop() {
        NativeReplica replica = servers.nativeReplica();
        replica.follow(servers.source(), List.of("--replicate-ignore-table=d.skipped", "--writer=sql"));
        servers.source().run("CREATE DATABASE d; CREATE TABLE d.skipped (n INT); CREATE TABLE d.t (k INT PRIMARY KEY)");
        replica.server().awaitChangesOf(servers.source());
        assertThat(replica.server().value("SHOW TABLES FROM d")).isEqualTo("t");

        replica.server().runUnlogged("INSERT INTO d.t VALUES (1)");
        servers.source().run("INSERT INTO d.t VALUES (1)");
        assertThat(replica.awaitOrStop(servers.source().position()).map(NativeReplica.Stop::errorNumber))
                .contains(1062);
    }

    @Test
    void freshServersKeepNothingOfTheLastTest() {
        Server server = servers.target();
        server.run("""
                CREATE DATABASE d; CREATE TABLE d.t (k INT PRIMARY KEY); CREATE USER someone;
                XA START 'a', 'b'; INSERT INTO d.t VALUES (1); XA END 'a', 'b'; XA PREPARE 'a', 'b'""");
        server.kill();
        server.restart();
        assertThat(server.records("XA RECOVER")).hasSize(1);
        server.run("SET GLOBAL max_connections = 20, GLOBAL time_zone = '+05:00'");

        Topology.fresh();

        assertThat(server.dump().sections()).isEmpty();
        assertThat(server.position().gtids()).isEmpty();
        assertThat(server.value("SELECT @@max_connections, @@global.time_zone")).isEqualTo("151, SYSTEM");
        assertThat(server.value("SELECT COUNT(*) FROM mysql.user WHERE user = 'someone'"))
                .isEqualTo("0");
    }
}
