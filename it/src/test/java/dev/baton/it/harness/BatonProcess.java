package dev.baton.it.harness;

import dev.baton.cli.Main;
import dev.baton.lab.sandbox.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** baton as a process of its own, for signals and crashes. Closing it kills it if it still runs. */
public final class BatonProcess implements AutoCloseable {
    private final Path out;
    private final Path err;
    private final Process process;
    private final Thread shutdownHook = new Thread(this::discard);

    private BatonProcess(List<String> command) throws IOException {
        out = Files.createTempFile("baton-", ".out");
        err = Files.createTempFile("baton-", ".err");
        process = new ProcessBuilder(command)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(shutdownHook);
    }

    public static BatonProcess start(String... arguments) {
        return start(List.of(arguments));
    }

    /** Starts the classes under test, with the 256 MB heap that baton promises to live in. */
    public static BatonProcess start(List<String> arguments) {
        return start("-Xmx256m", arguments);
    }

    public static BatonProcess start(String heapOption, List<String> arguments) {
        return startCommand(commandLine(heapOption, arguments));
    }

    /** Starts it through a program, such as env or a shell script, that runs the command line behind its own words. */
    public static BatonProcess startThrough(List<String> wrapper, String javaOption, List<String> arguments) {
        List<String> command = new ArrayList<>(wrapper);
        command.addAll(commandLine(javaOption, arguments));
        return startCommand(command);
    }

    private static List<String> commandLine(String javaOption, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                javaOption,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData", // its file would outlive a kill -9
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(arguments);
        return command;
    }

    /** Starts the build that the launcher belongs to, with the same heap. */
    public static BatonProcess launch(String launcher, List<String> arguments) {
        List<String> command =
                new ArrayList<>(List.of("env", "BATON_JAVA_OPTS=-Xmx256m -XX:TieredStopAtLevel=1", launcher));
        command.addAll(arguments);
        return startCommand(command);
    }

    /** Starts a whole command line, such as one that begins with the launcher. */
    public static BatonProcess startCommand(List<String> command) {
        try {
            return new BatonProcess(command);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Process process() {
        return process;
    }

    /** What it has written to stderr so far. */
    public String log() {
        return read(err);
    }

    /** Waits for it to end by itself. */
    public Baton.Result await() {
        try {
            Await.until("baton exits", () -> !process.isAlive());
        } catch (AssertionError timeout) {
            throw new AssertionError("baton did not exit. Its log:\n" + log(), timeout);
        }
        return new Baton.Result(process.exitValue(), read(out), log());
    }

    /** Sends SIGTERM and waits. */
    public Baton.Result terminate() {
        process.destroy();
        return await();
    }

    /** Sends SIGHUP. */
    public void hangUp() throws IOException {
        Programs.run(List.of("sh", "-c", "kill -HUP " + process.pid()));
    }

    /** Sends SIGKILL and waits. */
    public Baton.Result kill() {
        process.destroyForcibly();
        return await();
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(shutdownHook);
        discard();
    }

    private void discard() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
        try {
            Files.deleteIfExists(out);
            Files.deleteIfExists(err);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
