package dev.baton.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.admin.ReloadCommand;
import dev.baton.admin.ResetCommand;
import dev.baton.admin.remote.ChannelCommand;
import dev.baton.admin.remote.CommandSender;
import dev.baton.applier.error.StopException;
import dev.baton.applier.support.Clock;
import dev.baton.channel.StageOutcomes;
import dev.baton.channel.control.Stage;
import dev.baton.cli.command.CheckCommand;
import dev.baton.cli.command.CutoverCommand;
import dev.baton.cli.command.DemoCommand;
import dev.baton.cli.command.DryRunCommand;
import dev.baton.cli.command.ExplainCommand;
import dev.baton.cli.command.InspectCommand;
import dev.baton.cli.command.LabCommand;
import dev.baton.cli.command.RunCommand;
import dev.baton.cli.command.VerifyCommand;
import dev.baton.config.Option;
import dev.baton.config.Settings;
import dev.baton.config.Urls;
import dev.baton.config.UsageException;
import dev.baton.lab.sandbox.SandboxException;
import dev.baton.text.ExitStatus;
import dev.baton.text.LogFormat;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The entry point. Results go to stdout and all else to stderr. */
public final class Main {
    /** A stage can be stuck in a long statement. Ending it the hard way is safe, as any crash is. */
    private static final int STOP_TIMEOUT_SECONDS = 20;

    private Main() {}

    public static void main(String[] args) {
        LogProvider.install();
        // Without this, picocli loads converters for many types that no option has.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        CompletableFuture<Integer> exitStatus = new CompletableFuture<>();
        PrintWriter out = new PrintWriter(System.out, true, UTF_8);
        PrintWriter err = new PrintWriter(System.err, true, UTF_8);
        int status = ExitStatus.STOPPED;
        try {
            status = run(out, err, command -> handleSignals(command, exitStatus), System.getenv(), args);
        } finally {
            exitStatus.complete(status);
        }
        System.exit(status);
    }

    /** Runs a command in this process, and returns its exit status. An interrupt stops it as SIGTERM would. */
    public static int run(PrintWriter out, PrintWriter err, String... args) {
        return run(out, err, command -> {}, System.getenv(), args);
    }

    /** Likewise, but without the passwords of the environment, which are meant for other servers. */
    private static int runIsolated(PrintWriter out, PrintWriter err, String... args) {
        return run(out, err, command -> {}, Map.of(), args);
    }

    private static int run(
            PrintWriter out,
            PrintWriter err,
            Consumer<RunCommand> onStart,
            Map<String, String> environment,
            String[] args) {
        try {
            Optional<Arguments> parsed = Arguments.parse(out, args);
            if (parsed.isEmpty()) {
                return ExitStatus.DONE;
            }
            return dispatch(parsed.get(), environment, out, err, onStart);
        } catch (UsageException e) {
            err.println(Urls.maskWithin(String.valueOf(e.getMessage()), List.of(args)));
            return ExitStatus.WRONG_USAGE;
        } catch (StopException | SandboxException e) {
            err.println(e.getMessage());
            return ExitStatus.STOPPED;
        } catch (IOException | UncheckedIOException | SQLException e) {
            err.println("baton failed: " + e);
            return ExitStatus.STOPPED;
        } finally {
            LogProvider.start(LogFormat.TEXT);
            out.flush();
            err.flush();
        }
    }

    private static int dispatch(
            Arguments arguments,
            Map<String, String> environment,
            PrintWriter out,
            PrintWriter err,
            Consumer<RunCommand> onStart)
            throws IOException, SQLException {
        Settings settings = new Settings(arguments.settings(), environment);
        List<String> operands = arguments.operands();
        Command command = arguments.command();
        Clock clock = Clock.SYSTEM;
        LogFormat logFormat = settings.choice(Option.LOG_FORMAT, Settings.ANY_CHANNEL, LogFormat.values())
                .filter(format -> command.heeds(Option.LOG_FORMAT))
                .orElse(LogFormat.TEXT);
        LogProvider.start(logFormat);
        if (command == Command.APPLY && settings.isOn(Option.DRY_RUN)) {
            return new DryRunCommand(settings, out, clock).run(operands);
        } else if (command == Command.APPLY && settings.isOn(Option.JSON)) {
            throw new UsageException("baton apply takes --json only with --dry-run.");
        }
        StageOutcomes outcomes = new StageOutcomes(out, err, arguments.toRepeat(), logFormat, clock);
        return switch (command) {
            case RUN, FETCH, APPLY ->
                new RunCommand(stagesOf(command), operands, settings, outcomes, clock).run(onStart);
            case STATUS, PAUSE, RESUME, SET, SKIP, REPAIR, WAIT -> {
                ChannelCommand onChannel = ChannelCommand.valueOf(command.name());
                yield CommandSender.isMeant(settings)
                        ? new CommandSender(settings, out, err, clock).send(onChannel, operands)
                        : onChannel.runOnFolder(settings, operands, true, out, err, clock);
            }
            case RELOAD -> new ReloadCommand(settings, out, err, clock).run();
            case CUTOVER -> new CutoverCommand(settings, outcomes, out, err, clock).run();
            case RESET -> ResetCommand.of(settings, out, err, clock).run();
            case CHECK -> new CheckCommand(settings, out).run();
            case VERIFY -> new VerifyCommand(settings, out, err, clock).run();
            case EXPLAIN -> new ExplainCommand(settings, out).run(operands);
            case INSPECT -> new InspectCommand(settings, out, err, clock).run(operands);
            case LAB -> new LabCommand(Main::runIsolated, settings, out, err, clock).run(operands);
            case DEMO -> new DemoCommand(Main::runIsolated, out, err).run();
            case COMPLETION -> Completion.print(operands, out);
        };
    }

    private static Set<Stage> stagesOf(Command command) {
        return command == Command.RUN
                ? Set.of(Stage.IO, Stage.SQL)
                : Set.of(command == Command.FETCH ? Stage.IO : Stage.SQL);
    }

    /** The JVM would exit with 143 after SIGTERM. Only a halt from within the hook changes that. */
    private static void handleSignals(RunCommand command, CompletableFuture<Integer> exitStatus) {
        if (command.reloads()) {
            Sighup.handle(command::requestReload);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (exitStatus.isDone()) {
                // An ordinary exit, whose other hooks may finish.
                return;
            }
            command.end();
            Runtime.getRuntime()
                    .halt(exitStatus
                            .completeOnTimeout(ExitStatus.DONE, STOP_TIMEOUT_SECONDS, TimeUnit.SECONDS)
                            .join());
        }));
    }
}
