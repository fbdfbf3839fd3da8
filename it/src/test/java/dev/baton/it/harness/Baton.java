package dev.baton.it.harness;

import dev.baton.cli.Main;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs a baton command inside this JVM, which is quick. Signals need a {@link BatonProcess}. */
public final class Baton {
    public record Result(int exitStatus, String out, String err) {
        /** Fails the test, showing the output, unless the exit status is 0. */
        public Result assertSuccess() {
            if (exitStatus != 0) {
                throw new AssertionError("baton failed with " + this);
            }
            return this;
        }

        /** Fails the test unless baton exited with 1 and printed this text, and no stack trace. */
        public Result assertStopped(String text) {
            String output = out + err;
            if (exitStatus != 1 || !output.contains(text) || output.contains("\tat ")) {
                throw new AssertionError("Expected a clear stop with '" + text + "', but got " + this);
            }
            return this;
        }

        @Override
        public String toString() {
            return "exit status " + exitStatus + "\n" + out + err;
        }
    }

    private Baton() {}

    public static Result run(String... arguments) {
        return run(List.of(arguments));
    }

    /** Runs a command with {@code --until-caught-up}. */
    public static Result catchUp(List<String> command) {
        List<String> arguments = new ArrayList<>(command);
        arguments.add("--until-caught-up");
        return run(arguments);
    }

    /** Brings all of the source's log into a relay folder. */
    public static void fetchAll(Server source, Path relayDir) {
        catchUp(List.of("fetch", "--source=" + source.url(), "--relay-dir=" + relayDir, "--start=earliest"))
                .assertSuccess();
    }

    public static Result run(List<String> arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        FutureTask<Integer> command = new FutureTask<>(
                () -> Main.run(new PrintWriter(out), new PrintWriter(err), arguments.toArray(String[]::new)));
        Thread thread = new Thread(command, "baton");
        thread.setDaemon(true);
        thread.start();
        try {
            return new Result(command.get(Await.TIMEOUT.toSeconds(), TimeUnit.SECONDS), out.toString(), err.toString());
        } catch (ExecutionException e) {
            throw new AssertionError("baton threw from " + arguments + "\n" + err, e.getCause());
        } catch (TimeoutException | InterruptedException e) {
            AssertionError hang = new AssertionError("baton did not end: " + arguments + "\n" + err, e);
            hang.setStackTrace(thread.getStackTrace());
            thread.interrupt();
            throw hang;
        }
    }
}
