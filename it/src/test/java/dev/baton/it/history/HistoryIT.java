package dev.baton.it.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Background;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Position;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The source logs no names, and the target has another order, so whatever pairs by position swaps values. */
class HistoryIT {
    private static final String ON_SOURCE =
            "CREATE DATABASE d; CREATE TABLE d.t (id INT PRIMARY KEY, debit INT, credit INT, state ENUM('open', 'closed'));";
    private static final String ON_TARGET =
            "CREATE DATABASE d; CREATE TABLE d.t (id INT PRIMARY KEY, credit INT, debit INT, state ENUM('closed', 'open'));";
    private static final String MOVE = "ALTER TABLE d.t MODIFY debit INT FIRST;";
    private static final String ROWS = "SELECT id, debit, credit, state FROM d.t ORDER BY id";
    private static final String GTIDS_OFF =
            "SET GLOBAL gtid_mode = ON_PERMISSIVE; SET GLOBAL gtid_mode = OFF_PERMISSIVE; SET GLOBAL gtid_mode = OFF";
    private static final String GTIDS_ON =
            "SET GLOBAL gtid_mode = OFF_PERMISSIVE; SET GLOBAL gtid_mode = ON_PERMISSIVE";

    private final Topology servers = Topology.fresh();
    private final Server source = servers.source();
    private final Server target = servers.target();
    private final Path relayDir = servers.newFolder();

    private static String insert(int id) {
        return "INSERT INTO d.t (id, debit, credit, state) VALUES (" + id + ", 100, 0, 'open');";
    }

    private static List<String> command(Server from, Server to, Path folder, String... options) {
        List<String> arguments = new ArrayList<>(
                List.of("run", "--source=" + from.url(), "--target=" + to.url(), "--relay-dir=" + folder));
        arguments.addAll(List.of(options));
        return arguments;
    }

    private Baton.Result run(String... options) {
        return Baton.catchUp(command(source, target, relayDir, options));
    }

    private void createBoth() {
        source.runUnlogged(ON_SOURCE);
        target.run(ON_TARGET);
    }

    private void startAtLatest(String... options) {
        createBoth();
        run(Stream.concat(Stream.of("--start=latest"), Stream.of(options)).toArray(String[]::new))
                .assertSuccess();
    }

    private void assertSameRows(int count) {
        assertThat(target.records(ROWS)).hasSize(count).isEqualTo(source.records(ROWS));
    }

    private String stored() {
        return target.records("SELECT * FROM baton.source_schema").toString();
    }

    @ParameterizedTest
    @ValueSource(strings = {"copy", "latest", "earliest", "gtids", "file"})
    void followsABacklogFromEveryStartAndInAnotherFolder(String kind) {
        createBoth();
        source.run("CREATE DATABASE other");
        Position at = source.position();
        boolean past = !kind.equals("copy") && !kind.equals("latest");
        source.run(
                past
                        ? insert(1) + "ALTER TABLE d.t ADD note INT, ADD KEY (credit); TRUNCATE d.t;" + insert(1)
                        : "DO 0");
        run("--start="
                        + switch (kind) {
                            case "gtids" -> "gtids:" + at.gtids();
                            case "file" -> at.file() + ":" + at.offset();
                            default -> kind;
                        })
                .assertSuccess();
        source.run(insert(2) + MOVE + insert(3) + "ALTER TABLE d.t MODIFY state ENUM('closed', 'open');" + insert(4));

        // As a standby does, it has only what the target has.
        Baton.catchUp(command(source, target, servers.newFolder())).assertSuccess();

        assertSameRows(past ? 4 : 3);
    }

    @Test
    void followsALogWithoutGtids() {
        source.run(GTIDS_OFF);
        try {
            createBoth();
            source.run(insert(1) + "FLUSH BINARY LOGS; ALTER TABLE d.t ADD note INT;" + insert(2));
            run("--start=earliest").assertSuccess();
            source.run(insert(3) + MOVE + "FLUSH BINARY LOGS;" + insert(4));
            run().assertSuccess();
        } finally {
            source.run(GTIDS_ON);
        }

        assertSameRows(4);
    }

    @Test
    void keepsTheNamesInACreateSelectThatIsNotAtomic() {
        source.run(GTIDS_OFF + "; SET GLOBAL enforce_gtid_consistency = OFF");
        try {
            source.run("""
                    CREATE DATABASE d; CREATE TABLE d.t (`é` INT); INSERT INTO d.t VALUES (1);
                    SET NAMES latin1; CREATE TABLE d.copy ENGINE=MyISAM SELECT * FROM d.t""");
            run("--start=earliest").assertSuccess();
        } finally {
            source.run("SET GLOBAL enforce_gtid_consistency = ON; " + GTIDS_ON);
        }

        assertThat(target.value("SELECT `é` FROM d.copy")).isEqualTo("1");
    }

    @Test
    void neverGuessesBeforeDdlThatHidesTheColumns() {
        createBoth();
        source.run(insert(1) + "ALTER TABLE d.t ADD note INT FIRST;" + insert(2));

        run("--start=earliest").assertStopped("in another order than the source");
        run("--ignore-column=d.t.state", "--in-doubt=applied").assertStopped("d.t");
        assertThat(target.records(ROWS)).isEmpty();
    }

    @Test
    void pairsByPositionUntilThatDdlWhereNothingNeedsNames() {
        source.runUnlogged(ON_SOURCE);
        target.run(ON_SOURCE);
        source.run(insert(1) + MOVE + insert(2));

        run("--start=earliest").assertSuccess();

        assertSameRows(2);
        assertThat(stored()).contains("(`debit` int,`id` int NOT NULL,`credit` int");
    }

    @Test
    void aLoneApplyADryRunAndInspectHaveWhatFetchRead() {
        createBoth();
        List<String> fetch = List.of("fetch", "--source=" + source.url(), "--relay-dir=" + relayDir, "--start=latest");
        Baton.catchUp(fetch).assertSuccess();
        source.run(insert(1) + MOVE + insert(2));
        Baton.catchUp(fetch).assertSuccess();
        List<String> apply =
                List.of("apply", "--target=" + target.url(), "--relay-dir=" + relayDir, "--keep-rows=d.t:debit > 0");

        assertThat(Baton.run("inspect", relayDir.toString()).assertSuccess().out())
                .contains("id=1, debit=100, credit=0, state='open'", "debit=100, id=2, credit=0, state='open'");
        assertThat(Baton.run(Stream.concat(apply.stream(), Stream.of("--dry-run"))
                                .toList())
                        .assertSuccess()
                        .out())
                .contains("2 applied, 1 unchecked, 0 refused");
        Baton.catchUp(Stream.concat(apply.stream(), Stream.of("--ignore-column=d.t.nickname"))
                        .toList())
                .assertStopped("nickname");
        Baton.catchUp(apply).assertSuccess();

        assertSameRows(2);
    }

    @Test
    void filesHaveWhatTheirOwnDdlTells() {
        source.runUnlogged("CREATE DATABASE d; CREATE TABLE d.old (id INT PRIMARY KEY, secret INT)");
        target.run("CREATE DATABASE d; CREATE TABLE d.old (id INT PRIMARY KEY, secret INT)");
        source.run("""
                CREATE TABLE d.t (id INT PRIMARY KEY, secret INT, debit INT) CHARSET utf8mb4; INSERT INTO d.t VALUES (1, 7, 100);
                INSERT INTO d.old VALUES (1, 7)""");
        Baton.fetchAll(source, relayDir);
        String file = relayDir.resolve("default/relay.000001").toString();
        Baton.run("apply", "--target=" + target.url(), "--ignore-column=d.t.password", file)
                .assertStopped("password");

        Baton.run("apply", "--target=" + target.url(), "--ignore-column=d.%.secret", file)
                .assertStopped("d.old, but baton does not know");

        assertThat(target.records("SELECT * FROM d.t")).containsExactly(Map.of("id", "1", "debit", "100"));
        assertThat(target.records("SELECT * FROM d.old")).isEmpty();
    }

    @Test
    void asksAboutRowsAroundAnAlterThatWasNotLogged() {
        startAtLatest();
        source.run(insert(1) + insert(2));
        source.runUnlogged(MOVE);
        source.run(insert(3));
        source.runUnlogged(
                "ALTER TABLE d.t MODIFY debit INT AFTER id, MODIFY credit INT AFTER id; ALTER TABLE d.t ADD KEY (debit)");
        source.run(insert(4));

        run().assertStopped("The columns of d.t have changed on the source without DDL");
        assertThat(target.records(ROWS)).isEmpty();
        // The third row has a nullable first column, which fits neither the record nor the catalog.
        run("--in-doubt=retry").assertStopped("in another order than the source");
        assertThat(target.records(ROWS)).isEqualTo(source.records(ROWS).subList(0, 2));
    }

    @Test
    void noticesAnAlterThatWasNotLoggedWhileItRuns() {
        startAtLatest();
        try (BatonProcess baton = BatonProcess.start(command(source, target, relayDir))) {
            source.run(insert(1));
            target.awaitValue("SELECT COUNT(*) FROM d.t", "1");
            source.runUnlogged("ALTER TABLE d.t MODIFY credit INT AFTER id");
            source.run(insert(2));
            Await.until("it stops", () -> baton.log().contains("without DDL in its log"));
        }
        run("--in-doubt=applied").assertSuccess();
        assertSameRows(2);

        // With no backlog there is nothing to ask.
        source.runUnlogged("ALTER TABLE d.t MODIFY debit INT AFTER id");
        run().assertSuccess();
        source.run(insert(3));
        run().assertSuccess();
        assertSameRows(3);
    }

    @Test
    void keepsUpWithDdlThatRacesItsReadingsAndItsKills() {
        startAtLatest();
        AtomicBoolean done = new AtomicBoolean();
        var writer = Background.call(() -> {
            Random random = new Random(1);
            int rows = 0;
            while (!done.get()) {
                source.run("ALTER TABLE d.t MODIFY " + (random.nextBoolean() ? "debit" : "credit") + " INT "
                        + (random.nextBoolean() ? "FIRST;" : "AFTER id;") + insert(++rows));
            }
            return rows;
        });
        try {
            for (int round = 0; round < 2; round++) {
                try (BatonProcess baton = BatonProcess.start(command(source, target, relayDir))) {
                    String goal = "SELECT COUNT(*) > 10 + " + source.value("SELECT COUNT(*) FROM d.t") + " FROM d.t";
                    Await.until("it applies rows that were written while it ran", () -> {
                        assertThat(baton.log()).doesNotContain("stopped", "by position");
                        return target.value(goal).equals("1");
                    });
                    baton.kill();
                }
            }
        } finally {
            done.set(true);
        }
        int rows = writer.join();
        run().assertSuccess();

        assertSameRows(rows);
    }

    @Test
    void noticesAnUnloggedAlterBehindALoggedOne() {
        startAtLatest();
        source.runUnlogged("ALTER TABLE d.t MODIFY credit INT AFTER id");
        source.run(insert(1) + "ALTER TABLE d.t ADD note INT;" + insert(2));

        run().assertStopped("without DDL in its log");
        run("--in-doubt=applied").assertSuccess();

        assertSameRows(2);
    }

    @Test
    void followsDdlThatIsSkippedOrFilteredAndStoresNothingThatIsLeftOut() {
        String[] rules = {"--replicate-wild-ignore-table=d.hidden%", "--ignore-column=d.t.mood", "--expect-table=d.t"};
        startAtLatest(rules);
        source.run(
                "CREATE TABLE d.hidden_table (hidden_column INT); ALTER TABLE d.t ADD mood ENUM('hidden_member', 'b')");
        run(rules).assertSuccess();
        source.run(MOVE + insert(1) + "ALTER TABLE d.t MODIFY credit INT FIRST;" + insert(2));
        Baton.catchUp(List.of("fetch", "--source=" + source.url(), "--relay-dir=" + relayDir))
                .assertSuccess();
        Baton.run(
                        "skip",
                        source.value("SELECT @@server_uuid") + ":3",
                        "--relay-dir=" + relayDir,
                        "--target=" + target.url())
                .assertSuccess();
        run(rules).assertSuccess();

        assertSameRows(2);
        assertThat(stored()).contains("mood").doesNotContain("hidden_");
    }

    @Test
    void readsATableAgainThatTheModelCannotFollow() {
        startAtLatest();
        source.run("ALTER TABLE d.t CONVERT TO CHARACTER SET latin1, ADD note TEXT FIRST");
        run().assertSuccess();
        source.run(insert(1) + MOVE + insert(2));
        run().assertSuccess();

        assertSameRows(2);
    }

    @Test
    void aPreparedXaTransactionKeepsItsNamesAndLosesItsIgnoredColumn() {
        startAtLatest("--ignore-column=d.t.state");
        source.run("XA START 'x';" + insert(1) + "XA END 'x'; XA PREPARE 'x'");
        run("--ignore-column=d.t.state").assertSuccess();
        source.run("XA COMMIT 'x';" + MOVE);
        run("--ignore-column=d.t.state").assertSuccess();

        assertThat(target.value("SELECT CONCAT_WS(',', debit, credit, state) FROM d.t"))
                .isEqualTo("100,0");
    }

    @Test
    void aChannelWithoutAHistoryGetsOne() {
        startAtLatest();
        target.run("DROP TABLE baton.source_schema; UPDATE baton.checkpoint SET format_version = 1");
        source.run(insert(1));
        Baton.catchUp(command(source, target, servers.newFolder())).assertSuccess();
        source.run(insert(2) + MOVE + insert(3));
        run().assertSuccess();

        assertSameRows(3);
    }

    @Test
    void outlastsAFailover() {
        Server promoted = servers.nativeReplica().server();
        promoted.runUnlogged(ON_SOURCE);
        source.run("CREATE DATABASE shared");
        startAtLatest();
        source.run(insert(1) + MOVE + insert(2));
        servers.nativeReplica().follow(source, List.of());
        servers.nativeReplica().await(source.position());
        promoted.run("ALTER TABLE d.t MODIFY credit INT FIRST;" + insert(3));

        Baton.catchUp(command(promoted, target, relayDir)).assertSuccess();

        assertThat(target.records(ROWS)).hasSize(3).isEqualTo(promoted.records(ROWS));
    }

    @Test
    void aColumnOfAnotherNameIsDeclared() {
        source.run(ON_SOURCE + insert(1));
        target.run(ON_SOURCE.replace("debit", "owed"));
        String pair = "--pair-column=d.t.debit:owed";

        run().assertStopped(pair);
        run(pair).assertSuccess();
        source.run(insert(2));
        run(pair).assertSuccess();

        assertThat(target.value("SELECT SUM(owed) FROM d.t")).isEqualTo("200");
        assertThat(Baton.run("check", "--source=" + source.url(), "--target=" + target.url(), pair)
                        .assertSuccess()
                        .out())
                .doesNotContain("position");
        Baton.run("verify", "--source=" + source.url(), "--target=" + target.url(), pair)
                .assertSuccess();
        source.run(insert(3));
        run("--pair-column=d.t.debit:credit").assertStopped("both go to credit");
    }

    @Test
    void searchesTheSourceForDdlThatAFullRelayLogHasNoRoomFor() {
        createBoth();
        source.run("CREATE TABLE d.big (b LONGBLOB);" + insert(1)
                + "INSERT INTO d.big VALUES (REPEAT('x', 400000));".repeat(8) + "ALTER TABLE d.t ADD note INT;"
                + insert(2));

        run("--start=earliest", "--relay-log-space-limit=1M").assertSuccess();

        assertSameRows(2);
    }
}
