package dev.baton.it.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import dev.baton.sandbox.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** A relay folder and a target as format 1 left them. They stand for installations in use: never make them anew. */
class StoredFormatIT {
    private static final Path STORED = Path.of("src/test/resources/format-1");

    private final Topology servers = Topology.fresh();
    private final Server target = servers.target();
    private final Path relay = servers.newFolder().resolve("relay");

    @Test
    void formatOneGoesOnFromItsCheckpointWithItsPreparedTransaction() throws IOException {
        restore("plain");
        assertThat(Baton.run("status", "--relay-dir=" + relay).assertSuccess().out())
                .contains("Exec_Source_Log_Pos: 1229", "Read_Source_Log_Pos: 1982");

        assertThat(apply().assertSuccess().out()).contains("applied 3 transactions");

        assertThat(target.value("SELECT * FROM app.t ORDER BY id")).isEqualTo("1, updated; 2, prepared; 3, fetched");
    }

    /** Two copied shards, of which one has a new column; a past and a pending skip; a delay and a pause. */
    @Test
    void formatOneKeepsItsCopyShardsAndControls() throws IOException {
        restore("merged");
        assertThat(Baton.run("status", "--relay-dir=" + relay).assertSuccess().out())
                .containsIgnoringCase("paused")
                .contains("SQL_Delay: 1");
        Baton.run("resume", "--relay-dir=" + relay).assertSuccess();

        Baton.run(
                        "apply",
                        "--target=" + target.url(),
                        "--relay-dir=" + relay,
                        "--until-caught-up",
                        "--route=s%.t->shop.t",
                        "--source-column=origin")
                .assertSuccess();

        assertThat(target.value("SELECT id, origin, n FROM shop.t ORDER BY id, origin"))
                .isEqualTo("1, eu:s1, NULL; 1, eu:s2, NULL; 3, eu:s2, 3");
        assertThat(target.value("SELECT COUNT(*) FROM baton.skipped")).isEqualTo("2");
    }

    @Test
    void newerRelayFolderIsRefusedBeforeAnythingIsWritten() throws IOException {
        restore("plain");
        Path info = relay.resolve("default/relay.info");
        Files.writeString(info, Files.readString(info).replace("format=1", "format=2"));
        Map<Path, String> files = relayFiles();
        var written = target.position();

        apply().assertStopped("format 2");
        Baton.run(servers.runCommand(relay, "--until-caught-up")).assertStopped("format 2");
        for (String command : List.of("status", "pause", "resume", "inspect")) {
            Baton.run(command, "--relay-dir=" + relay).assertStopped("format 2");
        }

        Baton.run("set", "--relay-dir=" + relay, "--source-delay=5").assertStopped("format 2");
        Baton.run("skip", "--relay-dir=" + relay, "binlog.000001:1229").assertStopped("format 2");
        Baton.run("reset", "--relay-dir=" + relay, "--target=" + target.url(), "--yes")
                .assertStopped("format 2");

        assertThat(relayFiles()).isEqualTo(files);
        assertThat(target.position()).isEqualTo(written);
    }

    @Test
    void newerSchemaIsRefusedBeforeAnythingIsWrittenEvenByAnotherChannel() throws IOException {
        restore("plain");
        target.run("UPDATE baton.checkpoint SET format_version = 2, channel = 'other'; DROP TABLE baton.origin");
        var written = target.position();

        apply().assertStopped("format 2");
        servers.catchUp().assertStopped("format 2");
        Baton.run("reset", "--relay-dir=" + relay, "--target=" + target.url(), "--yes")
                .assertStopped("format 2");

        assertThat(target.position()).isEqualTo(written);
    }

    private void restore(String name) throws IOException {
        Folders.copy(STORED.resolve(name).resolve("relay"), relay);
        target.run(Files.readString(STORED.resolve(name).resolve("target.sql")));
    }

    private Baton.Result apply() {
        return Baton.run("apply", "--target=" + target.url(), "--relay-dir=" + relay, "--until-caught-up");
    }

    private Map<Path, String> relayFiles() throws IOException {
        Map<Path, String> contents = new TreeMap<>();
        for (Path file : Folders.list(relay.resolve("default"), "*")) {
            contents.put(file, HexFormat.of().formatHex(Files.readAllBytes(file)));
        }
        return contents;
    }
}
