package dev.baton.it.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Dump;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;
import dev.baton.lab.sandbox.Installation;
import dev.baton.lab.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Short experiments. What they assert of times holds on a machine of any speed. */
class LabIT {
    private static final String LIGHT = "[lab]\nprofile = steady\nrate = 50\nduration = 1s\ndurable = OFF\n";

    @TempDir
    Path folder;

    @Test
    void aDelayedBatonAndADelayedNativeReplicaShareAReport() throws IOException {
        Baton.Result result = Baton.run(lab(LIGHT + """
                title = <script>alert(1)</script>
                [setting.=1+1]
                source-delay = 1
                [native.<b>MySQL</b>]
                source-delay = 1
                """)).assertSuccess();

        assertThat(result.out()).contains("Peak lag", "Time to catch up", "=1+1", "<b>MySQL</b>");
        for (String setting : List.of("'=1+1", "<b>MySQL</b>")) {
            List<CSVRecord> samples = samples(setting);
            assertThat(samples).allSatisfy(sample -> {
                assertThat(number(sample, "received")).isBetween(number(sample, "applied"), number(sample, "written"));
                assertThat(number(sample, "backlog")).isEqualTo(number(sample, "written") - number(sample, "applied"));
            });
            CSVRecord last = samples.get(samples.size() - 1);
            assertThat(Stream.of("written", "applied", "lag_ms").map(last::get)).containsExactly("50", "50", "0");
            assertThat(last.get("received_offset")).isEqualTo(last.get("written_offset"));
        }
        assertThat(end("'=1+1")).isGreaterThan(1.95);
        assertThat(folder.resolve("out/lag.svg")).content().startsWith("<svg xmlns");

        // Alone in another folder, it can have nothing to lean on.
        Path report = Files.move(folder.resolve("out/report.html"), folder.resolve("report.html"));
        try (Browser browser = Browser.start()) {
            browser.open(report.toUri().toString());
            assertThat(browser.text()).contains("<script>alert(1)</script>", "<b>MySQL</b>", "--source-delay=1");
            assertThat(browser.count("script, b, [src], [href]")).isZero();
            assertThat(browser.count("figure")).isEqualTo(5);
            assertThat(browser.complaints()).isEmpty();
            browser.checkLayout("report");
        }
    }

    @Test
    void aRecordedLogIsReplayedAtItsPace() throws IOException {
        String setup = "CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY); INSERT INTO app.t VALUES (1);";
        Files.writeString(folder.resolve("setup.sql"), setup);
        try (Sandbox recorder = Sandbox.start(Installation.find(), Sandbox.FAST);
                Server server = Server.of(recorder)) {
            server.runUnlogged(setup);
            server.run("""
                    UPDATE app.t SET id = 2; CREATE TABLE app.u (id INT); DO SLEEP(1);
                    INSERT INTO app.u VALUES (1); DELETE FROM app.t; FLUSH BINARY LOGS""");
            Files.copy(recorder.dataDirectory().resolve("binlog.000001"), folder.resolve("binlog.000001"));
        }

        Baton.run(lab("""
                [lab]
                profile = recorded
                binlog = binlog.000001
                setup = setup.sql
                speed = 0.5
                durable = OFF
                """)).assertSuccess();

        List<CSVRecord> samples = samples("baton");
        assertThat(samples.get(samples.size() - 1).get("applied")).isEqualTo("4");
        assertThat(samples)
                .filteredOn(sample -> number(sample, "written") > 2)
                .allMatch(sample -> Double.parseDouble(sample.get("seconds")) > 1.95);
    }

    @Test
    void namedServersNeedTheFlagAndAreLeftAsTheyWere() throws IOException {
        Topology servers = Topology.fresh();
        servers.source().run("CREATE DATABASE shop; CREATE TABLE shop.t (id INT PRIMARY KEY)");
        servers.target().run("CREATE DATABASE kept; CREATE DATABASE shop; CREATE TABLE shop.t (id INT PRIMARY KEY)");
        Dump before = servers.target().dump();
        String scenario = "[lab]\nprofile = huge\nhuge-rows = 5000\nrate = 20\nduration = 1s\n";
        List<String> command = named(scenario, servers);
        Baton.Result refused = Baton.run(command.subList(0, command.size() - 1));
        assertThat(refused.exitStatus()).isEqualTo(2);
        assertThat(refused.err()).contains("--write-to-servers");

        command.add("--json");
        CompletableFuture<Baton.Result> running = CompletableFuture.supplyAsync(() -> Baton.run(command));
        try (Session other = servers.source().session()) {
            for (int id = 1; !running.isDone(); id++) {
                other.run("""
                        CREATE TABLE shop.t%1$d (id INT); CREATE DATABASE d%1$d; INSERT INTO shop.t VALUES (%1$d);
                        DROP DATABASE IF EXISTS kept; DO SLEEP(0.2)""".formatted(id));
            }
        }

        assertThat(running.join().assertSuccess().out()).contains("\"peak_lag_ms\"", "\"failure\" : null");
        assertThat(servers.target().dump()).isEqualTo(before);
        assertThat(schemas(servers.source())).doesNotContain("baton");
        assertThat(schemas(servers.target()).split(",")).containsExactlyInAnyOrder("kept", "shop");
    }

    @Test
    void aReplicaThatCannotKeepUpAndALoadThatCannotAreBothReported() throws IOException {
        Topology servers = Topology.fresh();
        servers.source().run("CREATE DATABASE shop");
        servers.catchUp().assertSuccess();
        var checkpoint = servers.target().records("SELECT * FROM baton.checkpoint");
        // No client commits 10,000 times in a quarter of a second.
        String scenario = """
                [lab]
                profile = steady
                rate = 1000000
                duration = 10ms
                clients = 1
                catch-up-limit = 100ms
                [setting.late]
                source-delay = 1h""";
        List<String> command = named(scenario, servers);

        Baton.Result result = Baton.run(command).assertStopped("late did not catch up. It was still 10,000");

        assertThat(result.out()).contains("\"never\" means", "could not reach its rate");
        assertThat(folder.resolve("out/report.html")).content().contains("could not reach its rate");
        assertThat(servers.target().records("SELECT * FROM baton.checkpoint")).isEqualTo(checkpoint);
        assertThat(Baton.run(command).err()).contains("would be overwritten");
    }

    @Test
    void aSignalRemovesTheSchemasToo() throws IOException {
        Topology servers = Topology.fresh();
        try (BatonProcess lab = BatonProcess.start(named(LIGHT + "duration = 1h", servers))) {
            servers.target().awaitValue("SELECT COUNT(*) FROM baton.checkpoint WHERE sequence_number > 1", "1");
            assertThat(lab.terminate().err()).contains("interrupted").doesNotContain("\tat ");
        }
        assertThat(schemas(servers.source()) + schemas(servers.target())).isEmpty();
        assertThat(folder.resolve("out")).doesNotExist();
    }

    private List<String> lab(String scenario) throws IOException {
        Path file = Files.writeString(folder.resolve("scenario.cnf"), scenario);
        return new ArrayList<>(List.of("lab", file.toString(), "--out=" + folder.resolve("out")));
    }

    private List<String> named(String scenario, Topology servers) throws IOException {
        List<String> command = lab(scenario);
        command.addAll(List.of(
                "--source=" + servers.source().url(),
                "--target=" + servers.target().url(),
                "--write-to-servers"));
        return command;
    }

    private static String schemas(Server server) {
        return server.value("SELECT IFNULL(GROUP_CONCAT(SCHEMA_NAME), '') FROM information_schema.SCHEMATA"
                + " WHERE SCHEMA_NAME NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')");
    }

    private List<CSVRecord> samples(String setting) throws IOException {
        CSVFormat format = CSVFormat.RFC4180.builder().setHeader().get();
        try (CSVParser csv = CSVParser.parse(folder.resolve("out/samples.csv"), UTF_8, format)) {
            return csv.stream()
                    .filter(row -> row.get("setting").equals(setting))
                    .toList();
        }
    }

    private double end(String setting) throws IOException {
        List<CSVRecord> samples = samples(setting);
        return Double.parseDouble(samples.get(samples.size() - 1).get("seconds"));
    }

    private static long number(CSVRecord sample, String column) {
        return Long.parseLong(sample.get(column));
    }
}
