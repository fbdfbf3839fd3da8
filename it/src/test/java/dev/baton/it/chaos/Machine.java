package dev.baton.it.chaos;

import static java.util.Objects.requireNonNull;

import dev.baton.io.Folders;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Proxy;
import dev.baton.it.harness.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where one baton runs: its relay folder, its network to each server, and its process. */
final class Machine implements AutoCloseable {
    final Proxy toSource;
    final Proxy toTarget;
    private final Path relayDir;
    private final List<String> options;
    private final StringBuilder earlierLogs = new StringBuilder();
    private @Nullable BatonProcess process;
    private boolean standby;

    Machine(Server source, Server target, Path relayDir, List<String> options) {
        toSource = new Proxy(source);
        toTarget = new Proxy(target);
        this.relayDir = relayDir;
        this.options = options;
    }

    Path folder() {
        return relayDir.resolve("default");
    }

    void start() {
        start(false);
    }

    void start(boolean asStandby) {
        List<String> command = new ArrayList<>(
                List.of("run", "--source=" + toSource.url(), "--target=" + toTarget.url(), "--relay-dir=" + relayDir));
        command.addAll(options);
        if (asStandby) {
            command.add("--standby");
        }
        standby = asStandby;
        process = BatonProcess.start(command);
    }

    boolean isStandby() {
        return standby;
    }

    boolean isStarted() {
        return process != null;
    }

    long pid() {
        return requireNonNull(process).process().pid();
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
