package dev.baton.it.bench;

import dev.baton.io.Folders;
import dev.baton.it.harness.Server;
import dev.baton.lab.sandbox.Installation;
import dev.baton.lab.sandbox.Sandbox;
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

    FirstCopy(Recording recording, Settings settings) {
        this.settings = settings;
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

    /** The dump and then the load, with four threads each. Unless told, myloader keeps its rows out of the binary log. */
    Timing withMydumper() throws IOException {
        Path dump = Files.createTempDirectory("baton-bench-");
        String script = "mydumper --defaults-file=/dev/null -u root -h \"$1\" -P \"$2\" -t 4 -B \"$4\" -o \"$5\""
                + " && myloader --defaults-file=/dev/null -u root -h \"$1\" -P \"$3\" -t 4 --enable-binlog -d \"$5\"";
        try {
            return time(target -> List.of(
                    "sh",
                    "-c",
                    script,
                    "sh",
                    source.host(),
                    Integer.toString(source.port()),
                    Integer.toString(target.port()),
                    Load.DATABASE,
                    dump.toString()));
        } finally {
            Folders.delete(dump);
        }
    }

    private Timing time(Function<Server, List<String>> command) throws IOException {
        try (Sandbox empty = settings.startEmptyTarget();
                Server target = Server.of(empty)) {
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
