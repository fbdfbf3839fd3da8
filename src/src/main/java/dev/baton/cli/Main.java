package dev.baton.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.error.StopException;
import dev.baton.channel.Supervisor;
import dev.baton.options.Option;
import dev.baton.options.Settings;
import dev.baton.options.Urls;
import dev.baton.options.UsageException;
import dev.baton.sandbox.SandboxException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The entry point. Results go to stdout and all else to stderr. */
public final class Main {
    static final int DONE = 0;
    static final int STOPPED = 1;
    static final int WRONG_USAGE = 2;

    /** A stage can be stuck in a long statement. Ending it the hard way is safe, as any crash is. */
    private static final int STOP_TIMEOUT_SECONDS = 20;

    private Main() {}

    public static void main(String[] args) {
        // Without this, picocli loads converters for many types that no option has.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        CompletableFuture<Integer> exitStatus = new CompletableFuture<>();
        PrintWriter out = new PrintWriter(System.out, true, UTF_8);
        PrintWriter err = new PrintWriter(System.err, true, UTF_8);
        int status = STOPPED;
        try {
            status = run(out, err, supervisor -> stopOnSignal(supervisor, exitStatus), System.getenv(), args);
        } finally {
            exitStatus.complete(status);
        }
        System.exit(status);
    }

    /** Runs a command in this process, and returns its exit status. An interrupt stops it as SIGTERM would. */
    public static int run(PrintWriter out, PrintWriter err, String... args) {
        return run(out, err, supervisor -> {}, System.getenv(), args);
    }

    /** Likewise, but without the passwords of the environment, which are meant for other servers. */
    static int runIsolated(PrintWriter out, PrintWriter err, String... args) {
        return run(out, err, supervisor -> {}, Map.of(), args);
    }

    private static int run(
            PrintWriter out,
            PrintWriter err,
            Consumer<Supervisor> onStart,
            Map<String, String> environment,
            String[] args) {
        try {
            Optional<Arguments> parsed = Arguments.parse(out, args);
            if (parsed.isEmpty()) {
                return DONE;
            }
            Arguments arguments = parsed.get();
            Settings settings = new Settings(arguments.settings(), environment);
            if (arguments.command() == Command.APPLY && settings.isOn(Option.DRY_RUN)) {
                return DryRunCommand.run(arguments.files(), settings, out);
            } else if (arguments.command() == Command.APPLY && settings.isOn(Option.JSON)) {
                throw new UsageException("baton apply takes --json only with --dry-run.");
            }
            return switch (arguments.command()) {
                case RUN, FETCH, APPLY -> new Replicate(arguments, settings, out, err).run(onStart);
                case STATUS -> Status.print(settings, out);
                case PAUSE -> new Steer(settings, out).pause();
                case RESUME -> new Steer(settings, out).resume();
                case SET -> new Steer(settings, out).set();
                case SKIP -> new Skip(settings, out).run(arguments.files());
                case RESET -> new Reset(settings, out, err).run();
                case VERIFY -> Verify.run(settings, out, err);
                case LAB -> new LabCommand(arguments, settings, out, err).run();
                case COMPLETION -> Completion.print(arguments.files(), out);
                case CHECK -> Check.run(settings, out);
                case EXPLAIN -> Explain.run(arguments.files(), settings, out);
                case INSPECT -> Inspect.run(arguments.files(), settings, out, err);
                case DEMO -> new Demo(out, err).run();
            };
        } catch (UsageException e) {
            err.println(withoutPasswords(String.valueOf(e.getMessage()), args));
            return WRONG_USAGE;
        } catch (StopException | SandboxException e) {
            err.println(e.getMessage());
            return STOPPED;
        } catch (IOException | UncheckedIOException | SQLException e) {
            err.println("baton failed: " + e);
            return STOPPED;
        } finally {
            out.flush();
            err.flush();
        }
    }

    /** A misplaced URL can come back in any complaint about the arguments, whole or as an option's value. */
    private static String withoutPasswords(String message, String[] args) {
        String masked = message;
        for (String argument : args) {
            String value = argument.substring(argument.indexOf('=') + 1);
            masked = masked.replace(argument, Urls.mask(argument)).replace(value, Urls.mask(value));
        }
        return masked.replaceAll("(mysql:/+[^:/\\s\\[]+:)\\S*@", "$1***@");
    }

    /** The JVM would exit with 143 after SIGTERM. Only a halt from within the hook changes that. */
    private static void stopOnSignal(Supervisor supervisor, CompletableFuture<Integer> exitStatus) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (exitStatus.isDone()) {
                // An ordinary exit, whose other hooks may finish.
                return;
            }
            supervisor.stop();
            Runtime.getRuntime()
                    .halt(exitStatus
                            .completeOnTimeout(DONE, STOP_TIMEOUT_SECONDS, TimeUnit.SECONDS)
                            .join());
        }));
    }
}
