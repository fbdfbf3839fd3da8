package dev.baton.it.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.Applier;
import dev.baton.applier.engine.pace.RateLimits;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.example.ApplyOneDatabase;
import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.DocPage;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import dev.baton.lab.sandbox.Installation;
import dev.baton.lab.sandbox.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the library's example, and the commands in the unit and the manifest. */
class ExamplesIT {
    private static final Path DEPLOY = Path.of("../src/src/main/dist/deploy");

    private final Topology servers = Topology.fresh();
    private final Server target = servers.target();
    private final Path folder = servers.newFolder();

    @BeforeEach
    void fillTheSource() {
        servers.source().run("""
                CREATE DATABASE other; CREATE DATABASE shop; CREATE TABLE shop.t (n INT); INSERT INTO shop.t VALUES (1)""");
    }

    @Test
    void libraryExampleAppliesOneDatabaseOnce() throws IOException {
        Path file = copyOfTheBinlog();

        for (int run = 0; run < 2; run++) {
            ApplyOneDatabase.main(target.host(), String.valueOf(target.port()), "root", "shop", file.toString());
        }

        assertThat(target.value("SELECT n FROM shop.t")).isEqualTo("1");
        assertThat(target.value("SHOW DATABASES LIKE 'other'")).isEmpty();
        assertThat(Files.readString(Path.of("src/test/java/dev/baton/example/ApplyOneDatabase.java")))
                .containsIgnoringWhitespaces(
                        DocPage.read("install.md").blocks("java").get(0));
    }

    @Test
    void anotherThreadPausesResumesAndStopsTheLibrary() throws Exception {
        servers.source().run("INSERT INTO shop.t VALUES (2)");
        List<Path> files = List.of(copyOfTheBinlog());
        ServerAddress address = new ServerAddress(target.host(), target.port(), "root", "");
        try (Applier applier =
                Applier.connect(address, ApplierOptions.builder("example").build())) {
            applier.setPaused(true);
            applier.setLimits(
                    new RateLimits(Duration.ofDays(1), 0, 0, RateLimits.Latency.NONE, RateLimits.Stall.NONE, true));
            CompletableFuture<Void> applying = CompletableFuture.runAsync(() -> applier.apply(files));
            Await.until("it has started", () -> applier.progress() != null);
            applier.setLimits(RateLimits.FULL);
            applier.stop();
            applying.get(Await.TIMEOUT.toSeconds(), TimeUnit.SECONDS);
            assertThat(target.value("SHOW DATABASES LIKE 'shop'"))
                    .as("while paused")
                    .isEmpty();
        }
        try (Applier applier =
                Applier.connect(address, ApplierOptions.builder("example").build())) {
            applier.setPaused(true);
            CompletableFuture<Void> applying = CompletableFuture.runAsync(() -> applier.apply(files));
            Await.until("it has started", () -> applier.progress() != null);
            applier.setPaused(false);
            applying.get(Await.TIMEOUT.toSeconds(), TimeUnit.SECONDS);
            assertThat(applier.progress().rows()).isEqualTo(2);
        }
    }

    private Path copyOfTheBinlog() throws IOException {
        Server source = servers.source();
        Path file = folder.resolve(source.position().file());
        Programs.run(List.of(
                Installation.find().program("mysqlbinlog").toString(),
                "--no-defaults",
                "--read-from-remote-server",
                "--raw",
                "--host=" + source.host(),
                "--port=" + source.port(),
                "--user=root",
                "--result-file=" + folder + "/",
                file.getFileName().toString()));
        return file;
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"baton.service|ExecStart=\\S+ (.*)", "kubernetes.yaml|args: \\[(.*)]"})
    void commandReplicatesWithTheSampleConfiguration(String file, String line) throws IOException {
        Path password = Files.writeString(folder.resolve("password"), "secret\n");
        for (Server server : List.of(servers.source(), target)) {
            server.runUnlogged("CREATE USER sample IDENTIFIED BY 'secret'; GRANT ALL ON *.* TO sample");
        }
        // The test servers' certificates name no host.
        String configuration = Files.readString(DEPLOY.resolve("baton.cnf"))
                .replace("mysql://repl@db1.example.com", servers.source().url().replace("root", "sample"))
                .replace("mysql://baton@db2.example.com", target.url().replace("root", "sample"))
                .replaceAll("/etc/baton/\\w+\\.password", password.toString())
                .replace("/var/lib/baton", folder.toString())
                .replace("/etc/baton/ca.pem", "")
                .replace("VERIFY_IDENTITY", "PREFERRED");
        Files.writeString(folder.resolve("baton.cnf"), configuration);
        String command = Pattern.compile(line)
                .matcher(Files.readString(DEPLOY.resolve(file)))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1)
                .replace("/etc/baton", folder.toString())
                .replaceAll("[\\d.]+:9306", "127.0.0.1:0");
        List<String> arguments = new ArrayList<>(List.of(command.split("[\", ]+")));
        arguments.addAll(List.of("--start=earliest", "--until-caught-up"));

        Baton.run(arguments).assertSuccess();

        assertThat(target.value("SELECT n FROM shop.t")).isEqualTo("1");
    }
}
