package dev.baton.it.chaos;

import static java.util.Objects.requireNonNull;

import dev.baton.io.Folders;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Proxy;
import dev.baton.it.harness.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Where one baton runs: its relay folder, its network to each server, and its process. */
final class Machine implements AutoCloseable {
    /** That of a built archive, which starts sooner than the classes under test. */
    private static final @Nullable String LAUNCHER = System.getProperty("baton.launcher");

    final Proxy toSource;
    final Proxy toTarget;
    private final Path relayDir;
    private final StringBuilder earlierLogs = new StringBuilder();
    private @Nullable BatonProcess process;
    private boolean standby;

    Machine(Server source, Server target, Path relayDir, List<String> options) {
        toSource = new Proxy(source);
        toTarget = new Proxy(target);
        this.relayDir = relayDir;
        configure(options, "");
    }

    Path folder() {
        return relayDir.resolve("default");
    }

    Path config() {
        return relayDir.resolve("baton.cnf");
    }

    /** Writes its option file, with these options for the default channel, and further sections. */
    void configure(List<String> options, String sections) {
        String lines =
                options.stream().map(option -> option.substring(2) + "\n").collect(Collectors.joining());
        try {
            Files.writeString(config(), """
                    [baton]
                    target = %s
                    relay-dir = %s
                    replica-net-timeout = %d
                    [channel.default]
                    source = %s
                    %s%s""".formatted(
                            toTarget.url(), relayDir, Rig.NET_TIMEOUT.toSeconds(), toSource.url(), lines, sections));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs a command on its relay folder, in the test's JVM. */
    Baton.Result command(String... words) {
        List<String> arguments = new ArrayList<>(List.of(words));
        arguments.add("--relay-dir=" + relayDir);
        return Baton.run(arguments);
    }

    String status() {
        return command("status", "--channel=default").out();
    }

    void start() {
        start(false);
    }

    void start(boolean asStandby) {
        standby = asStandby;
        List<String> run = List.of("run", "--config=" + config(), "--standby=" + (asStandby ? "ON" : "OFF"));
        process = LAUNCHER == null ? BatonProcess.start(run) : BatonProcess.launch(LAUNCHER, run);
    }

    boolean isStandby() {
        return standby;
    }

    boolean isStarted() {
        return process != null;
    }

    BatonProcess process() {
        return requireNonNull(process);
    }

    long pid() {
        return process().process().pid();
    }

    boolean hasExited() {
        return process != null && !process.process().isAlive();
    }

    /** With kill -9. */
    void kill() {
        if (process != null) {
            earlierLogs.append(process.kill().err()).append("-- killed\n");
            process.close();
            process = null;
        }
    }

    /** Of all its processes. */
    String log() {
        return earlierLogs + (process == null ? "" : process.log());
    }

    @Override
    public void close() throws IOException {
        try (toSource;
                toTarget) {
            kill();
            Folders.delete(relayDir);
        }
    }
}
