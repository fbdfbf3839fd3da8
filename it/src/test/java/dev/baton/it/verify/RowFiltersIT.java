package dev.baton.it.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The source is the judge: the target must hold the rows that the same condition selects there. */
class RowFiltersIT {
    private static final List<String> CONDITIONS = List.of(
            "n > 0",
            "n <= -1 OR n IS NULL",
            "NOT (n = 1)",
            "n NOT BETWEEN -1 AND 0.5",
            "u >= 18446744073709551615",
            "d IN (1.5, 2) AND NOT f < 0",
            "f = 0",
            "s = 'E'",
            "s <> 'é ' and s not in ('x', \"it's\")",
            "`s` LIKE 'e%'",
            "s > 'e'",
            "b = 'e'",
            "e = 'RED'",
            "at >= '2020-01-02'",
            "t < '-00:30'",
            "at = '2020-01-01 10:00:00.5' OR (n = '1' AND e IS NOT NULL)");

    private static final Map<String, List<String>> VALUES = new TreeMap<>(Map.of(
            "n", List.of("-1", "0", "1"),
            "u", List.of("0", "~0"),
            "d", List.of("1.5", "2", "-2"),
            "f", List.of("-0e0", "1", "-1"),
            "s", List.of("'e'", "'É'", "'e '", "'x'", "'it''s'"),
            "b", List.of("'e'", "'E'", "'e '"),
            "e", List.of("'red'", "'blue'"),
            "at", List.of("'2020-01-01 10:00:00.5'", "'2020-01-02'"),
            "t", List.of("'-01:00'", "'-00:10'", "'100:00'")));

    private final Topology servers = Topology.fresh();
    private final Server source = servers.source();
    private final Server target = servers.target();

    @BeforeEach
    void logNames() {
        source.logRowMetadata("FULL");
        source.run("CREATE DATABASE app");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rows", "sql"})
    void keepsTheRowsThatTheSourceWouldSelect(String writer) {
        Random random = new Random(writer.length());
        List<String> options = new ArrayList<>(List.of("--writer=" + writer));
        try (Session session = source.session()) {
            for (int table = 0; table < CONDITIONS.size(); table++) {
                options.add("--keep-rows=app.t" + table + ":" + CONDITIONS.get(table));
                session.execute("CREATE TABLE app.t" + table + " (id INT" + (table % 3 == 0 ? "" : " PRIMARY KEY")
                        + ", n TINYINT, u BIGINT UNSIGNED, d DECIMAL(3,1), f DOUBLE, s VARCHAR(5), b CHAR(2) CHARSET"
                        + " latin1 COLLATE latin1_bin, e ENUM('red', 'blue'), at DATETIME(1), t TIME)");
                for (int step = 0; step < 60; step++) {
                    session.execute(change("app.t" + table, step, random));
                }
            }
        }
        servers.catchUp(options.toArray(String[]::new)).assertSuccess();
        for (int table = 0; table < CONDITIONS.size(); table++) {
            String rows = "SELECT * FROM app.t" + table + " WHERE %s ORDER BY id";
            assertThat(target.value(rows.formatted("TRUE")))
                    .as(CONDITIONS.get(table))
                    .isEqualTo(source.value(rows.formatted(CONDITIONS.get(table))));
        }
        List<String> verify = servers.runCommand(servers.newFolder(), options.toArray(String[]::new));
        verify.set(0, "verify");
        Baton.run(verify).assertSuccess();
    }

    private static String change(String table, int step, Random random) {
        StringJoiner set = new StringJoiner(",", " SET ", "");
        VALUES.forEach((column, values) -> {
            int choice = random.nextInt(values.size() + 1);
            set.add(column + "=" + (choice == values.size() ? "NULL" : values.get(choice)));
        });
        String some = " WHERE id % 7 = " + random.nextInt(7);
        return step % 2 == 0
                ? "INSERT INTO " + table + set + ",id=" + step
                : step % 11 == 0 ? "DELETE FROM " + table + some : "UPDATE " + table + set + some;
    }

    @Test
    void anArchiveKeepsWhatTheSourceDeletesOrTruncates() {
        source.run(
                "USE app; CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (1, 0), (2, 0); UPDATE t SET n = id; DELETE FROM t LIMIT 1; TRUNCATE t; INSERT INTO t VALUES (3, 3)");
        servers.catchUp("--ignore-events=app.t:delete").assertSuccess();
        assertThat(target.value("SELECT n FROM app.t")).isEqualTo("1; 2; 3");
    }

    @Test
    void refusesAMisspeltColumnBeforeItsValuesAreCopied() {
        source.run("CREATE TABLE app.t (id INT, email TEXT); INSERT INTO app.t VALUES (1, 'private')");
        servers.catchUp("--start=copy", "--ignore-column=app.t.emial").assertStopped("matches no column of app.t");
        assertThat(target.value("SHOW DATABASES LIKE 'app'")).isEmpty();
    }

    @Test
    void aRowThatLeavesTheConditionTakesNoChildrenAlong() {
        assumeTrue(source.isAtLeast("9.7"), "An older source logs no cascades, so the foreign key is refused");
        source.run("""
                USE app; CREATE TABLE parent (id INT PRIMARY KEY, live BOOL);
                CREATE TABLE child (id INT, FOREIGN KEY (id) REFERENCES parent (id) ON DELETE CASCADE);
                INSERT INTO parent VALUES (1, TRUE); INSERT INTO child VALUES (1); UPDATE parent SET live = FALSE""");
        servers.catchUp("--keep-rows=app.parent: live = TRUE").assertSuccess();
        assertThat(target.value("SELECT (SELECT COUNT(*) FROM app.parent), COUNT(*) FROM app.child"))
                .isEqualTo("0, 1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            --keep-rows=app.t:n > 0    | SET binlog_row_image = MINIMAL; UPDATE t SET n = 1 | lacks a column that --keep-rows
            --keep-rows=app.t:m > 0    | DO 0                                               | column m of app.t, which does not
            --keep-rows=app.t:n = 'x'  | DO 0                                               | is a number, and 'x' is none
            --keep-rows=app.u:y = 24   | CREATE TABLE u (y YEAR); INSERT INTO u VALUES (24) | needs four digits
            --keep-rows=app.t:n > 0    | SET binlog_format = STATEMENT; UPDATE t SET n = 1  | A statement writes to app.t
            --ignore-column=app.t.n    | SET binlog_format = STATEMENT; UPDATE t SET n = 1  | A statement writes to app.t
            --ignore-column=app.u.n    | SET binlog_format = STATEMENT; CREATE TABLE u SELECT * FROM t | writes to app.u
            --keep-rows=app.t:n > 0    | CREATE VIEW v AS TABLE t; SET binlog_format = 1; UPDATE v SET n = 1 | reads or writes app.t
            --ignore-column=app.t.n    | ALTER TABLE t CHANGE n m INT                       | renames column n of app.t
            --ignore-column=app.t.n    | ALTER TABLE t RENAME COLUMN `n` TO m               | renames column n of app.t
            --keep-rows=app.t:n > 0    | RENAME TABLE t TO u                                | rows of app.t to app.u
            --keep-rows=app.u:n > 0    | ALTER TABLE t RENAME TO u                          | rows of app.t to app.u
            --ignore-events=app.t:delete | DROP TABLE t                                     | would remove rows of app.t
            --ignore-events=app.t:delete | DROP DATABASE app                                | would remove rows of app.t
            """)
    void stopsWhereItCannotKeepTheRule(String option, String change, String message) {
        source.run("USE app; CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (1, 0);" + change);
        servers.catchUp(option).assertStopped(message);
    }
}
