package dev.baton.lab.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(600)
class SandboxTest {
    /** A program that starts a server and never closes it. */
    static final class Owner {
        public static void main(String[] arguments) throws IOException {
            Sandbox server = Sandbox.start(Installation.find(), Sandbox.FAST);
            System.out.println(server.process().pid());
            System.out.println(server.dataDirectory().getParent());
            System.in.read();
        }
    }

    @ParameterizedTest(name = "{0}")
    @ValueSource(strings = {"TERM", "KILL"})
    void leavesNothingWhenItsOwnerGetsASignal(String signal) throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process owner =
                new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), Owner.class.getName()).start();
        long pid = Long.parseLong(owner.inputReader().readLine());
        Path folder = Path.of(owner.inputReader().readLine());
        ProcessHandle server = ProcessHandle.of(pid).orElseThrow();

        Programs.run(List.of("sh", "-c", "kill -s " + signal + " " + owner.pid()));

        // A process that has ended has no command, even while nobody has collected its exit status.
        while (Files.exists(folder) || server.info().command().isPresent()) {
            Thread.sleep(10);
        }
        assertThat(owner.waitFor()).isGreaterThan(128);
    }

    @Test
    void takesOptionsThatAreFixedWhenTheDataIsCreated() throws Exception {
        List<String> options = new ArrayList<>(Sandbox.FAST);
        options.addAll(List.of("--gtid-mode=OFF", "--enforce-gtid-consistency=OFF"));
        options.add("--lower_case_table_names=1");
        Path data;
        try (Sandbox server = Sandbox.start(Installation.find(), options);
                Connection connection = server.connect();
                ResultSet row = connection
                        .createStatement()
                        .executeQuery("SELECT CONCAT(@@lower_case_table_names, @@gtid_mode)")) {
            data = server.dataDirectory();
            row.next();
            assertThat(row.getString(1)).isEqualTo("1OFF");
        }
        assertThat(data.getParent()).doesNotExist();
    }

    @Test
    void aFailedStartShowsTheServersReason() {
        assertThatThrownBy(() -> Sandbox.start(Installation.find(), List.of("--no-such-option=1")))
                .isInstanceOf(SandboxException.class)
                .hasMessageContaining("unknown variable 'no-such-option=1'");
    }

    @Test
    void refusesMariaDb(@TempDir Path home) throws IOException {
        Path mysqld = Files.createDirectory(home.resolve("sbin")).resolve("mysqld");
        Files.writeString(mysqld, "#!/bin/sh\necho 'mysqld  Ver 10.11.6-MariaDB-0+deb12u1 for debian-linux-gnu'\n");
        assertThat(mysqld.toFile().setExecutable(true)).isTrue();

        assertThatThrownBy(() -> Installation.at(home)).hasMessageContaining("not MySQL");
    }

    @Test
    void cacheRedoesAnUnfinishedBuildButNotAFinishedOne(@TempDir Path root) {
        Cache cache = new Cache(root);
        assertThatThrownBy(() -> cache.folder("entry", folder -> {
                    Files.createFile(folder.resolve("first"));
                    throw new IOException("disk full");
                }))
                .hasMessageContaining("disk full");

        cache.folder("entry", folder -> Files.createFile(folder.resolve("second")));
        Path entry = cache.folder("entry", folder -> Files.createFile(folder.resolve("third")));

        assertThat(List.of("first", "second", "third"))
                .filteredOn(name -> Files.exists(entry.resolve(name)))
                .containsExactly("second");
    }
}
