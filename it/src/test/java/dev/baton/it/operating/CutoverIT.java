package dev.baton.it.operating;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.applier.mysql.Queries;
import dev.baton.applier.write.checkpoint.ChannelLock;
import dev.baton.channel.status.ChannelState;
import dev.baton.cli.Main;
import dev.baton.config.Urls;
import dev.baton.it.harness.Background;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CutoverIT extends OnAReplica {
    private static final String READ_ONLY = "SET GLOBAL super_read_only = ON";
    private static final String ORDERS = "CREATE TABLE app.orders (id INT AUTO_INCREMENT PRIMARY KEY, n INT)";
    private static final String EVENT = " ON SCHEDULE EVERY 1 DAY STARTS '2037-01-01' ";

    private final Server second = servers.nativeReplica().server();

    @AfterEach
    void takeWritesAgain() {
        Stream.of(source, second).forEach(server -> server.run("SET GLOBAL read_only = OFF"));
    }

    private List<String> arguments(String... options) {
        List<String> arguments = servers.runCommand(relayDir, options);
        arguments.set(0, "cutover");
        return arguments;
    }

    private Baton.Result cutover(String... options) {
        return Baton.run(arguments(options));
    }

    private static String nextId(Server server, String table) {
        server.run("INSERT INTO " + table + " (n) VALUES (-1)");
        return server.value("SELECT MAX(id) FROM " + table + " WHERE n = -1");
    }

    @Test
    void anApplicationLosesNoWriteAndTheWayBackWorks() throws Exception {
        source.run(ORDERS);
        start();
        StringWriter standbyLog = new StringWriter();
        PrintWriter both = new PrintWriter(standbyLog, true);
        String[] standbyCommand =
                servers.runCommand(servers.newFolder(), "--standby").toArray(String[]::new);
        var standby = Background.call(() -> Main.run(both, both, standbyCommand));
        // It writes until the source refuses, and returns how many writes were confirmed.
        var application = Background.call(() -> {
            int confirmed = 0;
            try (Connection connection = Urls.parse(source.url()).connect()) {
                while (true) {
                    Queries.execute(connection, "INSERT INTO app.orders (n) VALUES (" + confirmed + ")");
                    confirmed++;
                }
            } catch (SQLException e) {
                assertThat(e.getErrorCode()).isEqualTo(1290);
                return confirmed;
            }
        });
        awaitCaughtUp();
        target.awaitValue("SELECT COUNT(*) > 500 FROM app.orders", "1");
        cutover("--yes").assertStopped("takes writes");
        long readOnly = System.nanoTime();
        source.run(READ_ONLY);
        String report;
        try (BatonProcess process = BatonProcess.start(arguments("--yes"))) {
            report = process.await().assertSuccess().out();
        }
        System.out.println("From read-only to done: " + (System.nanoTime() - readOnly) / 1_000_000 + " ms\n" + report);

        assertThat(target.value("SELECT COUNT(DISTINCT n) FROM app.orders")).isEqualTo("" + application.join());
        target.dump().rowsOnly().assertEqualTo(source.dump().rowsOnly(), "The target's rows differ");
        assertThat(standby.get(1, TimeUnit.MINUTES)).as(standbyLog.toString()).isZero();
        awaitSql(ChannelState.ENDED);

        assumeTrue(source.isAtLeast("8.0"), "baton cannot write to the old source");
        String id = nextId(target, "app.orders");
        source.run("SET GLOBAL super_read_only = OFF");
        String wayBack = report.lines()
                .filter(line -> line.startsWith("  baton run"))
                .findFirst()
                .orElseThrow();
        List<String> words =
                new ArrayList<>(List.of(wayBack.strip().replace("'", "").split(" ", -1)));
        words.remove(0);
        Baton.catchUp(words).assertSuccess();
        assertThat(source.value("SELECT id FROM app.orders WHERE n = -1")).isEqualTo(id);

        // The log of the way back's source ends with the first cutover's bookkeeping.
        target.run("UPDATE baton.checkpoint SET epoch = epoch + 1; " + READ_ONLY);
        try {
            words.set(0, "cutover");
            words.add("--yes");
            Baton.run(words).assertSuccess();
        } finally {
            target.run("SET GLOBAL read_only = OFF");
        }
    }

    @Test
    void itRunsTheChannelItselfAndPreparesCountersEventsAndAccounts() {
        assumeTrue(source.isAtLeast("8.0"), "it has roles");
        source.run(ORDERS + "; CREATE DATABASE other");
        String[] rules = {"--replicate-rewrite-db=app->shop", "--replicate-ignore-db=other"};
        source.runUnlogged("""
                CREATE ROLE clerk; GRANT SELECT, UPDATE (n) ON app.orders TO clerk;
                CREATE USER `a'p``p` IDENTIFIED BY 'secret' DEFAULT ROLE clerk;
                GRANT INSERT, EVENT ON app.* TO `a'p``p` WITH GRANT OPTION; GRANT SELECT ON other.* TO `a'p``p`""");
        source.run("SET sql_mode = 'PIPES_AS_CONCAT', time_zone = '+03:00';"
                + "CREATE DEFINER = `a'p``p` EVENT app.on_there" + EVENT + "DO DELETE FROM t;"
                + "CREATE EVENT app.off_there" + EVENT + "DISABLE DO DELETE FROM t;"
                + "SET sql_mode = DEFAULT, time_zone = DEFAULT");
        catchUp(rules).assertSuccess();
        // This fills the cache of counters.
        source.value("SELECT AUTO_INCREMENT FROM information_schema.TABLES WHERE TABLE_NAME = 'orders'");
        source.run("BEGIN; INSERT INTO app.orders VALUES (900, 0); ROLLBACK");
        insert(1, 3);
        String before = target.position().gtids();

        assertThat(cutover(rules[0], rules[1], "--dry-run").assertSuccess().out())
                .contains("shop.orders from 1 to 901", "Enable event shop.on_there", "takes writes")
                .contains("would run: CREATE USER `a'p``p`@`%`", "'--replicate-rewrite-db=default:shop->app'")
                .doesNotContain("IDENTIFIED", "`other`");
        assertThat(target.position().gtids()).isEqualTo(before);

        source.run(READ_ONLY);
        Baton.Result done =
                cutover(rules[0], rules[1], "--yes", "--replicate-accounts").assertSuccess();
        assertThat(done.out() + done.err()).contains("Done: CREATE USER").doesNotContain("IDENTIFIED");
        assertThat(target.value("SELECT COUNT(*) FROM shop.t")).isEqualTo("3");
        assertThat(nextId(target, "shop.orders")).isEqualTo("901");
        String events = "SELECT EVENT_NAME, STATUS, DEFINER, SQL_MODE, TIME_ZONE, STARTS FROM information_schema.EVENTS"
                + " ORDER BY 1";
        assertThat(target.records(events)).isEqualTo(source.records(events));
        String hash = "SELECT HEX(authentication_string) FROM mysql.user WHERE User LIKE 'a_p_p'";
        assertThat(target.value(hash)).isEqualTo(source.value(hash));
        assertThat(target.records("SHOW GRANTS FOR `a'p``p` USING clerk").toString())
                .contains("INSERT, EVENT ON `shop`.*", "WITH GRANT OPTION", "SELECT, UPDATE (`n`) ON `shop`.`orders`")
                .doesNotContain("other");
    }

    @Test
    void anInterruptedCutoverIsRunAgainAndOnlyResetUndoesIt() {
        source.run(ORDERS + "; CREATE EVENT app.e" + EVENT + "DO DELETE FROM t");
        catchUp().assertSuccess();
        source.run("BEGIN; INSERT INTO app.orders VALUES (70, 0); ROLLBACK; " + READ_ONLY);
        try (Session reader = target.session();
                Session holder = target.session()) {
            reader.execute("BEGIN");
            reader.execute("SELECT * FROM app.orders");
            cutover("--yes", "--wait=1").assertStopped("Raise the AUTO_INCREMENT of app.orders");
            reader.execute("COMMIT");

            // The holder looks like a baton that does not end, so the kill comes between the channel's end and the
            // events.
            holder.execute("DO GET_LOCK(" + ChannelLock.lockName("default") + ", 60)");
            try (BatonProcess process = BatonProcess.start(arguments("--yes", "--wait=120"))) {
                target.awaitValue("SELECT COUNT(*) FROM baton.control WHERE controls LIKE '%cutover-lifted%'", "1");
                process.kill();
            }
        }
        String status = "SELECT STATUS FROM information_schema.EVENTS";
        assertThat(target.value(status)).endsWith("SIDE_DISABLED");
        String first = cutover("--yes").assertSuccess().out();
        assertThat(target.value(status)).isEqualTo("ENABLED");
        assertThat(nextId(target, "app.orders")).isEqualTo("71");
        assertThat(cutover("--yes").assertSuccess().out())
                .doesNotContain("Done:")
                .contains(
                        first.substring(first.indexOf("Channel default has ended"), first.indexOf("The cutover took")));

        catchUp().assertStopped("has been cut over");
        catchUp("--standby").assertStopped("has been cut over");
        servers.catchUp().assertStopped("has been cut over");
        command("apply", "--target=" + target.url(), "--until-caught-up").assertStopped("has been cut over");
        command("fetch", "--source=" + source.url(), "--until-caught-up").assertStopped("has been cut over");
        source.run("SET GLOBAL read_only = OFF; INSERT INTO app.t VALUES (1); " + READ_ONLY);
        cutover("--yes").assertStopped("the target may lack transactions");

        steer("reset", "--target=" + target.url(), "--yes");
        catchUp("--start=latest").assertSuccess();
    }

    @Test
    void aMergedTableTakesTheHighestCounterOnceNothingIsDeferred() {
        second.run("CREATE DATABASE app; " + ORDERS);
        source.run(ORDERS + "; CREATE TABLE app.orders2 LIKE app.orders");
        List<String> command = new ArrayList<>(List.of(
                "run",
                "--source=a=" + source.url(),
                "--source=b=" + second.url(),
                "--target=" + target.url(),
                "--relay-dir=" + relayDir,
                "--route=app.orders%->app.orders"));
        Baton.catchUp(command).assertSuccess();
        String modify = "ALTER TABLE app.%s MODIFY n VARCHAR(9);";
        source.run(modify.formatted("orders") + "INSERT INTO app.orders VALUES (1, 'one');"
                + "BEGIN; INSERT INTO app.orders2 VALUES (40, 0); ROLLBACK; " + READ_ONLY);
        second.run("INSERT INTO app.orders VALUES (3, 0); BEGIN; INSERT INTO app.orders VALUES (500, 0); ROLLBACK");
        command.set(0, "cutover");
        command.add("--yes");
        Baton.run(command).assertStopped("source of channel b takes writes");

        second.run(modify.formatted("orders") + READ_ONLY);
        Baton.run(Stream.concat(command.stream(), Stream.of("--wait=3")).toList())
                .assertStopped("Channel a has deferred transactions");

        source.run("SET GLOBAL read_only = OFF;" + modify.formatted("orders2") + READ_ONLY);
        assertThat(Baton.run(command).assertSuccess().out()).contains("Channel a has no way back");
        target.run("INSERT INTO app.orders (n) VALUES (0)");
        assertThat(target.value("SELECT GROUP_CONCAT(id ORDER BY id) FROM app.orders"))
                .isEqualTo("1,3,501");
    }

    @Test
    void accountsWithFewPrivilegesAreToldWhatTheyLack() {
        assumeTrue(source.isAtLeast("8.0"));
        source.run(ORDERS);
        catchUp().assertSuccess();
        source.runUnlogged("CREATE USER few; GRANT REPLICATION SLAVE, REPLICATION CLIENT, SELECT ON *.* TO few");
        source.run("BEGIN; INSERT INTO app.orders VALUES (70, 0); ROLLBACK; " + READ_ONLY);
        target.run(
                "CREATE USER few; GRANT ALL ON baton.* TO few; GRANT SELECT, INSERT, UPDATE, DELETE ON app.* TO few");
        List<String> command = arguments("--yes");
        command.replaceAll(word -> word.replace("//root@", "//few@"));
        Baton.run(command).assertStopped("XA_RECOVER_ADMIN");

        source.runUnlogged("SET GLOBAL read_only = OFF; GRANT XA_RECOVER_ADMIN ON *.* TO few; " + READ_ONLY);
        Baton.run(command).assertStopped("needs ALTER on app.orders");
        target.run("GRANT ALTER ON app.* TO few");
        assertThat(Baton.run(command).assertSuccess().out()).contains("The accounts cannot be compared");
        assertThat(nextId(target, "app.orders")).isEqualTo("71");
    }

    @Test
    void itRefusesWhateverCouldLeaveTheTargetIncomplete() {
        assertThat(cutover("--dry-run").exitStatus()).isEqualTo(1);
        cutover("--yes").assertStopped("does not know channel default");
        catchUp("--replicate-ignore-table=app.t").assertSuccess();
        cutover("--yes").assertStopped("has tables to copy");
        catchUp().assertSuccess();

        source.run("CREATE EVENT app.e" + EVENT
                + "DO DELETE FROM t; SET GLOBAL read_only = ON, GLOBAL event_scheduler = ON");
        cutover("--yes", "--allow-privileged-writes").assertStopped("may run events");
        try (Session session = source.session()) {
            Stream.of("XA START 'x'", "INSERT INTO app.t VALUES (1)", "XA END 'x'", "XA PREPARE 'x'")
                    .forEach(session::execute);
            cutover("--yes").assertStopped("1 prepared XA transaction");
            session.execute("XA COMMIT 'x'");
        }
        source.run(READ_ONLY);
        cutover("--yes", "--source-delay=1h").assertStopped("has a delay");
        steer("pause");
        cutover("--yes").assertStopped("is paused");
        steer("resume");

        target.runUnlogged("INSERT INTO app.t VALUES (1)");
        cutover("--yes").assertStopped("The target is not complete");
        target.runUnlogged("DELETE FROM app.t");
        catchUp().assertSuccess();
        assertThat(count()).isEqualTo("1");
    }

    @Test
    void readOnlyAloneIsNotEnoughUnlessAllowed() {
        catchUp().assertSuccess();
        source.run("SET GLOBAL read_only = ON");
        cutover("--yes").assertStopped("has read_only without super_read_only");

        source.run("INSERT INTO app.t VALUES (1)");
        assertThat(cutover("--yes", "--allow-privileged-writes").assertSuccess().out())
                .contains("can still write there");
        assertThat(count()).isEqualTo("1");
    }

    @Test
    void aSourceThatIsARunningReplicaStillTakesWrites() {
        second.run("CHANGE REPLICATION SOURCE TO SOURCE_HOST = '" + source.host() + "', SOURCE_PORT = " + source.port()
                + "; START REPLICA SQL_THREAD; " + READ_ONLY);
        List<String> command = Topology.runCommand(second, target, relayDir, "--yes");
        command.set(0, "cutover");
        Baton.run(command).assertStopped("is a running replica");
    }

    @Test
    void itAddsTheStageThatNoOtherProcessRuns() {
        catchUp().assertSuccess();
        insert(1, 3);
        source.run("FLUSH LOCAL BINARY LOGS; " + READ_ONLY);
        try (BatonProcess apply = BatonProcess.start("apply", "--target=" + target.url(), "--relay-dir=" + relayDir)) {
            awaitSql(ChannelState.RUNNING);
            cutover("--yes").assertSuccess();
            apply.await().assertSuccess();
        }
        assertThat(count()).isEqualTo("3");
    }

    @Test
    void aBatonThatWentOnAfterAStopEndsWithoutAnError() {
        catchUp().assertSuccess();
        target.runUnlogged("INSERT INTO app.t VALUES (1)");
        insert(1, 1);
        try (BatonProcess run = BatonProcess.start(servers.runCommand(relayDir))) {
            awaitSql(ChannelState.STOPPED);
            target.runUnlogged("DELETE FROM app.t");
            steer("resume");
            source.run(READ_ONLY);
            cutover("--yes").assertSuccess();
            run.await().assertSuccess();
        }
    }

    @Test
    void itAsksFirst() throws IOException {
        catchUp().assertSuccess();
        source.run(READ_ONLY);
        try (BatonProcess process = BatonProcess.start(arguments())) {
            process.process().getOutputStream().close();
            process.await().assertStopped("Nothing was changed");
        }
        catchUp().assertSuccess();
    }
}
