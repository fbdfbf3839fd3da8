package dev.baton.it.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.io.Folders;
import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.NativeReplica;
import dev.baton.it.harness.Position;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import dev.baton.lab.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CommandsIT {
    private static final String SHOP = "CREATE DATABASE shop; CREATE TABLE shop.t (id INT PRIMARY KEY, v TEXT);";
    private static final String IDS = "SELECT id FROM shop.t ORDER BY id";

    private final Topology servers = Topology.fresh();
    private final Server source = servers.source();
    private final Server target = servers.target();
    private final Path relayDir = servers.newFolder();
    private final String relayOption = "--relay-dir=" + relayDir;
    private final String targetOption = "--target=" + target.url();

    /** A field of the first channel, or empty while there is none. */
    private String status(String field) {
        Matcher line = Pattern.compile("(?m)^ *" + field + ": ?(.*)$")
                .matcher(Baton.run("status", relayOption).out());
        return line.find() ? line.group(1) : "";
    }

    private void awaitStatus(String field, String value) {
        Await.until(field + " is " + value, () -> status(field).equals(value));
    }

    @Test
    void theDemoShowsThatTheTargetIsRightAndLeavesNothingRunning() {
        List<String> foreignPasswords = List.of("env", "BATON_SOURCE_PASSWORD=other", "BATON_TARGET_PASSWORD=other");
        try (BatonProcess demo = BatonProcess.startThrough(foreignPasswords, "-Xmx256m", List.of("demo"))) {
            Await.until(
                    "the demo has a server",
                    () -> demo.process().descendants().findAny().isPresent());
            List<ProcessHandle> children = demo.process().descendants().toList();

            assertThat(demo.await().assertSuccess().out()).contains("900 on the target, all equal", "target is right");
            Await.until("its servers are gone", () -> children.stream().noneMatch(ProcessHandle::isAlive));
        }
    }

    @Test
    void aPurgedRelayLogDoesNotFeedANewTarget() {
        source.run(SHOP);
        for (int id = 0; id < 4; id++) {
            source.run("INSERT INTO shop.t VALUES (" + id + ", REPEAT('x', 5000))");
        }
        List<String> command = servers.runCommand(relayDir, "--max-relay-log-size=4K", "--until-caught-up");
        Baton.run(command).assertSuccess();
        target.runUnlogged("DROP DATABASE baton; DELETE FROM shop.t");

        Baton.run(command).assertStopped("its start is purged");
        assertThat(target.value("SELECT COUNT(*) FROM shop.t")).isEqualTo("0");
    }

    @Test
    void statusFollowsARunThroughSigtermAndACrash() {
        source.run(SHOP + "INSERT INTO shop.t VALUES (1, '')");
        Position end = source.position();
        try (BatonProcess baton = BatonProcess.start(servers.runCommand(relayDir))) {
            awaitStatus("Executed_Gtid_Set", end.gtids());
            awaitStatus("Retrieved_Gtid_Set", end.gtids());
            assertThat(Baton.run("status", relayOption, "--json")
                            .assertSuccess()
                            .out())
                    .contains(
                            "\"Channel_Name\" : \"default\"",
                            "\"Replica_IO_Running\" : \"Yes\"",
                            "\"Replica_SQL_Running\" : \"Yes\"",
                            "\"Source_UUID\" : \"" + source.value("SELECT @@server_uuid"),
                            "\"Exec_Source_Log_Pos\" : " + end.offset());
            Baton.run("apply", targetOption, relayOption).assertStopped("already running the SQL stage");

            assertThat(baton.terminate().assertSuccess().out()).contains("applied 3 transactions");
        }
        assertThat(status("Replica_SQL_Running")).isEqualTo("No");

        try (BatonProcess baton = BatonProcess.start(servers.runCommand(relayDir))) {
            awaitStatus("Replica_IO_Running", "Yes");
            baton.kill();
        }
        assertThat(status("Replica_IO_Running")).isEqualTo("No");
        assertThat(status("Executed_Gtid_Set")).isEqualTo(end.gtids());
    }

    @Test
    void aStoppedSqlStageLeavesTheProcessFetchingAndShowsNoPassword() throws IOException {
        source.runUnlogged(
                SHOP + "INSERT INTO shop.t VALUES (1, '');"
                        + "CREATE USER repl IDENTIFIED BY 's3cret@%'; GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO repl");
        target.runUnlogged(SHOP);
        source.run("DELETE FROM shop.t");
        List<String> command = servers.runCommand(relayDir);
        command.set(1, "--source=" + source.url().replace("root", "repl:s3cret%40%25"));

        try (BatonProcess baton = BatonProcess.start(command)) {
            awaitStatus("Last_SQL_Errno", "1032");
            source.run("INSERT INTO shop.t VALUES (2, '')");
            awaitStatus("Retrieved_Gtid_Set", source.position().gtids());
            assertThat(status("Replica_SQL_Running")).isEqualTo("No");

            assertThat(baton.terminate().assertSuccess().toString())
                    .contains("error 1032", "go on with: baton run '--source=mysql://repl:***@")
                    .doesNotContain("s3cret");
        }
        for (Path file : Folders.list(relayDir.resolve("default"), "*")) {
            assertThat(new String(Files.readAllBytes(file), ISO_8859_1)).doesNotContain("s3cret");
        }
        command.add("--until-caught-up");
        Baton.run(command).assertStopped("error 1032");
        command.add("--slave_skip_errors=1032");
        Baton.run(command).assertSuccess();
        assertThat(target.value(IDS)).isEqualTo("2");
    }

    @Test
    void applyRunsBesideFetchAndPurgesBehindItself() throws IOException {
        source.run(SHOP);
        try (BatonProcess apply = BatonProcess.start("apply", targetOption, relayOption);
                BatonProcess fetch = BatonProcess.start(
                        "fetch",
                        "--source",
                        source.url(),
                        relayOption,
                        "--start=earliest",
                        "--max-relay-log-size=4K")) {
            for (int id = 1; id <= 5; id++) {
                source.run("INSERT INTO shop.t VALUES (" + id + ", REPEAT('x', 5000))");
            }
            target.awaitValue(IDS, "1; 2; 3; 4; 5");
            fetch.terminate().assertSuccess();
            apply.terminate().assertSuccess();
        }
        assertThat(Folders.list(relayDir.resolve("default"), "relay.0*")).hasSizeBetween(1, 2);
    }

    @Test
    void relayFilesThatWereKeptCanBeAppliedAsFiles() throws IOException {
        source.run(SHOP + "INSERT INTO shop.t VALUES (1, REPEAT('x', 5000)); INSERT INTO shop.t VALUES (2, '')");
        Baton.run(servers.runCommand(relayDir, "--until-caught-up", "--max-relay-log-size=4K", "--relay-log-purge=OFF"))
                .assertSuccess();
        target.reset();
        Stream<String> files =
                Folders.list(relayDir.resolve("default"), "relay.0*").stream().map(Path::toString);

        Baton.run(Stream.concat(Stream.of("apply", targetOption), files).toList())
                .assertSuccess();

        assertThat(target.value(IDS)).isEqualTo("1; 2");
    }

    @Test
    void aNewFetchNeedsAStartButAChannelWithACheckpointDoesNot() {
        source.run(SHOP + "INSERT INTO shop.t VALUES (1, '')");
        List<String> command = servers.runCommand(relayDir, "--until-caught-up");
        command.remove("--start=earliest");

        Baton.Result refused = Baton.run("fetch", "--source=" + source.url(), relayOption);
        assertThat(refused.exitStatus()).isEqualTo(2);
        assertThat(refused.err()).contains("--start=earliest", "--start=FILE:POS");

        servers.catchUp().assertSuccess();
        source.run("INSERT INTO shop.t VALUES (2, '')");
        Baton.run(command).assertSuccess();
        assertThat(target.value(IDS)).isEqualTo("1; 2");
    }

    @Test
    void channelsFromAFileHaveTheirOwnFiltersAndFailAlone() throws IOException {
        Server second = servers.nativeReplica().server();
        String extra = "CREATE DATABASE extra; CREATE TABLE extra.t (id INT PRIMARY KEY);";
        target.runUnlogged(SHOP + extra);
        source.runUnlogged(SHOP + extra);
        second.runUnlogged(SHOP + extra);
        source.run("INSERT INTO shop.t VALUES (1, ''); INSERT INTO extra.t VALUES (1)");
        second.run("INSERT INTO shop.t VALUES (2, ''); INSERT INTO extra.t VALUES (2)");
        Path config = Files.writeString(servers.newFolder().resolve("my.cnf"), """
                [baton]
                target = %s
                relay_dir = "%s"
                start = earliest
                replicate-do-db = shop
                [channel.down]
                source = mysql://root@127.0.0.1:%d
                [channel.eu]
                source = %s
                [channel.us]
                source = %s
                replicate-do-db = extra
                """.formatted(
                        target.url(), relayDir, Sandbox.freePort(), source.url(), second.url()));

        Baton.run("run", "--config=" + config, "--until-caught-up").assertStopped("Channel down stopped");

        assertThat(target.value(IDS)).isEqualTo("1");
        assertThat(target.value("SELECT id FROM extra.t")).isEqualTo("2");
        assertThat(status("Last_IO_Error")).isNotEmpty();
        assertThat(Baton.run("status", "--config=" + config, "--channel=US").out())
                .containsOnlyOnce("Channel_Name")
                .contains("Executed_Gtid_Set: " + second.position().gtids());
    }

    @Test
    void loopsAreRefusedBeforeAnythingIsWritten() {
        Baton.run("run", "--source=" + target.url(), targetOption, relayOption, "--start=earliest")
                .assertStopped("the same server");

        try (Server follower = Server.start(Topology.TARGET_SERIES, List.of("--performance-schema=1"))) {
            NativeReplica replica = new NativeReplica(follower);
            replica.follow(target, List.of());
            Await.until(
                    "it has connected",
                    () -> !replica.status().get("Source_UUID").isEmpty());
            String[] ring = {"run", "--source=" + follower.url(), targetOption, relayOption, "--start=earliest"};

            Baton.run(ring).assertStopped("--preserve-gtids");
            assertThat(target.position().gtids()).isEmpty();
        }
    }

    @Test
    void aRunInThisProcessLeavesNoThreadBehind() {
        source.run(SHOP);
        servers.catchUp().assertSuccess();
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        source.run("INSERT INTO shop.t VALUES (1, '')");

        servers.catchUp().assertSuccess();

        Await.until(
                "its threads end",
                () -> Thread.getAllStackTraces().keySet().stream()
                        .allMatch(thread ->
                                before.contains(thread) || thread.getName().startsWith("ForkJoinPool.commonPool")));
    }
}
