package dev.baton.it.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.io.Folders;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Topology;
import dev.baton.lab.sandbox.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the archive that {@code mvnw package} has built, away from the checkout and with a bare environment. */
class ArchiveIT {
    @TempDir
    static Path folder;

    private static Path home;
    private static Path link;

    @BeforeAll
    static void unpack() throws IOException {
        Path archive = Folders.list(Path.of("../src/target"), "baton-*.tar.gz").stream()
                .max(Comparator.comparingLong(file -> file.toFile().lastModified()))
                .orElseThrow();
        home = Files.createDirectory(folder.resolve("it's my baton"));
        Programs.run(List.of("tar", "-xzf", archive.toString(), "-C", home.toString(), "--strip-components=1"));
        link = Files.createSymbolicLink(folder.resolve("baton"), folder.relativize(home.resolve("bin/baton")));
    }

    @Test
    void replicatesThroughALinkAndWithoutALocale() {
        Topology servers = Topology.fresh();
        servers.source().run("""
                CREATE DATABASE café; CREATE TABLE café.t (n INT);
                SET binlog_transaction_compression = ON; INSERT INTO café.t VALUES (7)""");
        String arguments = String.join(" ", servers.runCommand(Path.of("relay"), "--until-caught-up"));

        // This JVM may have no locale either, so the shell spells the name.
        shell("./baton " + arguments + " --replicate-do-db=$'caf\\xc3\\xa9'").assertSuccess();

        assertThat(servers.target().value("SELECT n FROM café.t")).isEqualTo("7");
    }

    @Test
    void startsFromArchivedClassesAndPrintsItsVersion() {
        Baton.Result result = shell("BATON_JAVA_OPTS='-Xshare:on -Xlog:class+load' ./baton --version");

        assertThat(result.assertSuccess().out())
                .containsPattern("(?m)^baton \\d+\\.\\d+\\.\\d+")
                // The JVM's own archive lacks this class.
                .contains("java.sql.SQLException source: shared objects file");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void saysThatJavaIsMissing() {
        shell("JAVA_HOME=/nowhere ./baton --version").assertStopped("needs Java 17");
    }

    @Test
    void namesTheLicenceOfEveryBundledLibrary() throws IOException {
        List<String> libraries = new ArrayList<>();
        for (Path jar : Folders.list(home.resolve("lib"), "*.jar")) {
            libraries.add("`" + jar.getFileName().toString().replaceFirst("-\\d.*", "") + "`");
        }
        libraries.removeIf(name -> name.startsWith("`baton-"));

        assertThat(Files.readString(home.resolve("licenses/README.md"))).contains(libraries);
    }

    private static Baton.Result shell(String script) {
        try (BatonProcess process = BatonProcess.startCommand(List.of(
                "env",
                "-i",
                "PATH=" + System.getenv("PATH"),
                "JAVA_HOME=" + System.getProperty("java.home"),
                "bash",
                "-c",
                "cd \"${0%/*}\" && " + script,
                link.toString()))) {
            return process.await();
        }
    }
}
