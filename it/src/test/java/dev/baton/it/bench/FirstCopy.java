package dev.baton.it.bench;

import dev.baton.it.harness.Server;
import dev.baton.sandbox.Folders;
import dev.baton.sandbox.Installation;
import dev.baton.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.function.Function;

/** Fills an empty target from an idle source that holds a load's tables. */
final class FirstCopy implements AutoCloseable {
    private final Settings settings;
    private final Sandbox sandbox;
    private final Server source;
    private final Properties checksums;
    private final Recording recording;

    FirstCopy(Recording recording, Settings settings) {
        this.settings = settings;
        this.recording = recording;
        sandbox = Recording.startSource(recording.start(Workload.Twist.NONE));
        source = Server.of(sandbox);
        // This also brings the rows into the source's memory.
        checksums = Tables.checksums(source);
    }

    /** The whole process, with default options. */
    Timing withBaton() throws IOException {
        Path relayDir = Files.createTempDirectory("baton-bench-");
        try {
            return time(target -> {
                List<String> command = settings.baton(
                        "run",
                        "--source=" + source.url(),
                        "--target=" + target.url(),
                        "--relay-dir=" + relayDir,
                        "--until-caught-up");
                command.addAll(settings.batonOptions);
                return command;
            });
        } finally {
            Folders.delete(relayDir);
        }
    }

    Timing withDump() throws IOException {
        Installation mysql = Installation.find();
        String pipe =
                "set -o pipefail; \"$1\" --no-defaults -uroot -h\"$3\" -P\"$4\" --ssl-mode=DISABLED --single-transaction"
                        + " --set-gtid-purged=OFF --databases \"$6\" | \"$2\" --no-defaults -uroot -h\"$3\" -P\"$5\" --ssl-mode=DISABLED";
        return time(target -> List.of(
                "bash",
                "-c",
                pipe,
                "bash",
                mysql.program("mysqldump").toString(),
                mysql.program("mysql").toString(),
                source.host(),
                Integer.toString(source.port()),
                Integer.toString(target.port()),
                Load.DATABASE));
    }

    private Timing time(Function<Server, List<String>> command) throws IOException {
        try (Sandbox empty = settings.startTarget(recording.start(Workload.Twist.NONE));
                Server target = Server.of(empty)) {
            target.runUnlogged("DROP DATABASE " + Load.DATABASE);
            Timing timing = Timing.ofCommand(empty, command.apply(target));
            if (!Tables.checksums(target).equals(checksums)) {
                throw new IllegalStateException("The run does not count: the target's checksums are wrong");
            }
            return timing;
        }
    }

    @Override
    public void close() {
        source.close();
        sandbox.close();
    }
}
