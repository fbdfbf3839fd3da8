package dev.baton.lab.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Finds and runs other programs. */
public final class Programs {
    private static final Duration TIMEOUT = Duration.ofMinutes(15);
    private static final int LINES_IN_ERRORS = 8;

    private Programs() {}

    /** Runs a command to its end and returns all it printed. A failure throws, with the last lines. */
    public static String run(List<String> command) {
        try {
            Path output = Files.createTempFile("baton-", ".out");
            try {
                return run(command, output);
            } finally {
                Files.delete(output);
            }
        } catch (IOException e) {
            throw new SandboxException("Cannot run " + command.get(0), e);
        }
    }

    private static String run(List<String> command, Path output) throws IOException {
        Process process = start(command, output);
        Thread cleanup = new Thread(() -> kill(process));
        Runtime.getRuntime().addShutdownHook(cleanup);
        try {
            if (!await(process, TIMEOUT)) {
                throw new SandboxException(command.get(0) + " did not end within " + TIMEOUT.toMinutes() + " minutes");
            }
        } finally {
            kill(process);
            forget(cleanup);
        }
        String text = read(output);
        if (process.exitValue() != 0) {
            throw new SandboxException(command.get(0) + " failed:\n" + tail(text));
        }
        return text;
    }

    /** No program that baton starts inherits a password from its environment. */
    public static ProcessBuilder withoutPasswords(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().keySet().removeIf(name -> name.matches("BATON_.*PASSWORD.*"));
        return builder;
    }

    static Process start(List<String> command, Path output) throws IOException {
        Process process = withoutPasswords(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        process.getOutputStream().close();
        return process;
    }

    static boolean await(Process process, Duration timeout) {
        try {
            return process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SandboxException("Interrupted while waiting for process " + process.pid(), e);
        }
    }

    static void kill(Process process) {
        if (process.isAlive()) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().onExit().join();
        }
    }

    /** Removes a shutdown hook. Returns false if it is too late for that, because the JVM is exiting. */
    public static boolean forget(Thread hook) {
        try {
            return Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException exiting) {
            return false;
        }
    }

    public static Optional<Path> onPath(String name) {
        return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** Unlike {@link Files#readString}, this accepts bytes that are not UTF-8. */
    static String read(Path output) throws IOException {
        return new String(Files.readAllBytes(output), UTF_8);
    }

    static String tail(String text) {
        List<String> lines = text.lines().toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - LINES_IN_ERRORS), lines.size()));
    }
}
