package dev.baton.it.install;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.io.Folders;
import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;
import dev.baton.lab.sandbox.Installation;
import dev.baton.lab.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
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

    /**
     * Channel eu has a shard that is one ALTER ahead, its held rows, a prepared XA transaction and a stopping point from
     * {@code set}. Channels us and ap were killed during a copy. The script {@code record} in the folder tells the rest.
     */
    @Test
    void formatOneGoesOnWithItsCopiesHeldRowsPreparedTransactionAndSetValue() throws IOException {
        restore("interrupted");
        assertThat(target.value("SELECT COUNT(*) > 0 FROM baton.held_rows")).isEqualTo("1");
        try (Server source = recordedSource(STORED.resolve("interrupted"))) {
            assertCopyGoesOn(source, "us", "initial");
            assertCopyGoesOn(source, "ap", "added");
            assertShardsAndXaGoOnUpToTheStoppingPoint(source);
        }
    }

    /** Rows 1 to 20 of 40 are copied, and an update of rows 2 and 32 waits in the relay log. */
    private void assertCopyGoesOn(Server source, String channel, String database) {
        // These marks would not survive a second copy of their chunks.
        target.run("USE %s; UPDATE done SET v = 'kept'; UPDATE items SET v = 'kept' WHERE id IN (1, 20)"
                .formatted(database));
        source.run("USE %s; UPDATE items SET v = 'new' WHERE id IN (3, 33); DELETE FROM items WHERE id IN (4, 34)"
                .formatted(database));

        Baton.catchUp(run(source, channel, "--replicate-wild-do-table=" + database + ".%"))
                .assertSuccess();

        try (Session session = target.session()) {
            session.run("USE " + database);
            assertThat(session.value("SELECT * FROM items WHERE v <> 'old' ORDER BY id"))
                    .isEqualTo("1, kept; 2, fetched; 3, new; 20, kept; 32, fetched; 33, new");
            String ids = "SELECT id FROM " + database + ".items ORDER BY id";
            assertThat(session.value(ids)).isEqualTo(source.value(ids));
            assertThat(session.value("SELECT done.v, waiting.v, total.n FROM done, waiting, total"))
                    .isEqualTo("kept, old, 38");
        }
    }

    private void assertShardsAndXaGoOnUpToTheStoppingPoint(Server source) {
        String stoppingPoint = source.value("SELECT @@server_uuid") + ":1000";
        source.run("""
                INSERT INTO s1.t VALUES (3, 'held later');
                ALTER TABLE s2.t MODIFY v VARCHAR(20); INSERT INTO s2.t VALUES (3, 'altered');
                SET gtid_next = '%s'; INSERT INTO bank.t VALUES (3, 'last')""".formatted(stoppingPoint));
        List<String> command = run(
                source,
                "eu",
                "--route=s_.t->shop.t",
                "--source-column=origin",
                "--replicate-wild-do-table=s_.%",
                "--replicate-wild-do-table=bank.%");
        String bank = "SELECT * FROM bank.t ORDER BY id";
        assertThat(target.value(bank)).isEqualTo("1, copied");

        try (BatonProcess baton = BatonProcess.start(command)) {
            Await.until("channel eu reaches its stopping point", () -> {
                assertThat(baton.process().isAlive()).as(baton::log).isTrue();
                assertThat(baton.log()).doesNotContain(" stopped: ");
                assertThat(target.value(bank)).doesNotContain("last");
                return Baton.run("status", "--relay-dir=" + relay, "--channel=eu")
                        .out()
                        .contains("Has reached --until-gtids=before:" + stoppingPoint);
            });
            baton.terminate().assertSuccess();
        }
        assertThat(target.value(bank)).isEqualTo("1, copied; 2, prepared");

        Baton.run("set", "--relay-dir=" + relay, "--channel=eu", "--until-gtids=off")
                .assertSuccess();
        Baton.catchUp(command).assertSuccess();

        assertThat(target.value(bank)).isEqualTo("1, copied; 2, prepared; 3, last");
        assertThat(target.value("SELECT origin, id, v FROM shop.t ORDER BY origin, id"))
                .isEqualTo("eu:s1, 1, held too; eu:s1, 2, held; eu:s1, 3, held later; "
                        + "eu:s2, 1, 1; eu:s2, 2, 2; eu:s2, 3, altered");
        assertThat(target.value("SELECT COUNT(*) FROM baton.held_rows")).isEqualTo("0");
        assertThat(target.value("SELECT COUNT(*) FROM baton.prepared_xa")).isEqualTo("0");
    }

    @Test
    void newerRelayFolderIsRefusedBeforeAnythingIsWritten() throws IOException {
        restore("plain");
        Path info = relay.resolve("default/relay.info");
        Files.writeString(info, Files.readString(info).replace("format=1", "format=99"));
        Map<Path, String> files = relayFiles();
        var written = target.position();

        apply().assertStopped("format 99");
        Baton.run(servers.runCommand(relay, "--until-caught-up")).assertStopped("format 99");
        for (String command : List.of("status", "pause", "resume", "inspect")) {
            Baton.run(command, "--relay-dir=" + relay).assertStopped("format 99");
        }

        Baton.run("set", "--relay-dir=" + relay, "--source-delay=5").assertStopped("format 99");
        Baton.run("skip", "--relay-dir=" + relay, "binlog.000001:1229").assertStopped("format 99");
        Baton.run("reset", "--relay-dir=" + relay, "--target=" + target.url(), "--yes")
                .assertStopped("format 99");

        assertThat(relayFiles()).isEqualTo(files);
        assertThat(target.position()).isEqualTo(written);
    }

    @Test
    void newerSchemaIsRefusedBeforeAnythingIsWrittenEvenByAnotherChannel() throws IOException {
        restore("plain");
        target.run("UPDATE baton.checkpoint SET format_version = 99, channel = 'other'; DROP TABLE baton.origin");
        var written = target.position();

        apply().assertStopped("format 99");
        servers.catchUp().assertStopped("format 99");
        Baton.run("reset", "--relay-dir=" + relay, "--target=" + target.url(), "--yes")
                .assertStopped("format 99");

        assertThat(target.position()).isEqualTo(written);
    }

    private void restore(String name) throws IOException {
        Folders.copy(STORED.resolve(name).resolve("relay"), relay);
        target.run(Files.readString(STORED.resolve(name).resolve("target.sql")));
    }

    /** A server with the recorded UUID, binary log and rows. It is a local one, since two of those are files. */
    private static Server recordedSource(Path folder) throws IOException {
        List<String> options = new ArrayList<>(Sandbox.FAST);
        options.add("--server-id=1");
        Sandbox sandbox = Sandbox.start(Installation.find(), options);
        Server source = Server.of(sandbox);
        source.runUnlogged(Files.readString(folder.resolve("source.sql")));
        source.resetLog();
        source.stop();
        for (Path file : Folders.list(folder.resolve("source"), "*")) {
            Files.copy(file, sandbox.dataDirectory().resolve(file.getFileName()), REPLACE_EXISTING);
        }
        source.restart();
        return source;
    }

    private List<String> run(Server source, String channel, String... options) {
        List<String> command = new ArrayList<>(List.of(
                "run", "--source=" + channel + "=" + source.url(), "--target=" + target.url(), "--relay-dir=" + relay));
        command.addAll(List.of(options));
        return command;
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
