package dev.baton.it.filters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A channel with rules on the shared servers. It starts with a copy of database {@code d}. */
final class FilteredChannel {
    final Server source;
    final Server target;
    private final Path relayDir;
    private final List<String> rules;

    FilteredChannel(String... rules) {
        Topology servers = Topology.fresh();
        source = servers.source();
        target = servers.target();
        relayDir = servers.newFolder();
        this.rules = List.of(rules);
        source.run(" CREATE DATABASE d");
    }

    List<String> command(String name, String... more) {
        List<String> command = new ArrayList<>(List.of(name, "--source=" + source.url(), "--target=" + target.url()));
        if (name.equals("run")) {
            command.add("--relay-dir=" + relayDir);
        }
        command.addAll(rules);
        command.addAll(List.of(more));
        return command;
    }

    /** Runs the script on the source, and then baton until it has caught up. */
    Baton.Result after(String script, String... more) {
        source.run("USE d; " + script);
        return Baton.catchUp(command("run", more));
    }

    Baton.Result reset() {
        return Baton.run("reset", "--relay-dir=" + relayDir, "--target=" + target.url(), "--yes");
    }

    String objects() {
        return target.value("SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = 'd' ORDER BY 1");
    }

    /** Whatever is written to the target is in its log too. */
    void assertNeverGot(String secret) throws IOException {
        Path folder = Path.of(target.value("SELECT @@log_bin_basename")).getParent();
        for (Map<String, String> file : target.records("SHOW BINARY LOGS")) {
            Path log = folder.resolve(file.get("Log_name"));
            assumeTrue(Files.isReadable(log), "The target's binary log is in a container");
            assertThat(Files.readString(log, StandardCharsets.ISO_8859_1).contains(secret))
                    .as(secret + " in " + log)
                    .isFalse();
        }
    }
}
