package dev.baton.cli.command;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Printable;
import dev.baton.channel.setup.Channels;
import dev.baton.channel.setup.Servers;
import dev.baton.config.Option;
import dev.baton.config.Setting;
import dev.baton.config.Settings;
import dev.baton.config.Urls;
import dev.baton.config.UsageException;
import dev.baton.config.Values;
import dev.baton.io.Folders;
import dev.baton.lab.Lab;
import dev.baton.lab.LabReport;
import dev.baton.lab.Load;
import dev.baton.lab.NamedServers;
import dev.baton.lab.Scenario;
import dev.baton.lab.sandbox.SandboxException;
import dev.baton.lab.scenario.ScenarioFile;
import dev.baton.text.ExitStatus;
import dev.baton.text.Figures;
import dev.baton.text.JsonReport;
import dev.baton.text.TextTable;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The lab command: checks all that it can, runs the experiment, and writes its report. */
public record LabCommand(Lab.Commands commands, Settings settings, PrintWriter out, PrintWriter err, Clock clock) {
    private static final Duration CLEANUP_TIMEOUT = Duration.ofMinutes(1);

    public int run(List<String> operands) throws IOException {
        if (operands.size() != 1) {
            throw new UsageException(
                    "baton lab takes one scenario: a file, or one of these examples.\n\n" + examples());
        }
        String name = operands.get(0);
        if (settings.isOn(Option.PRINT)) {
            out.println(Printable.lines(ScenarioFile.textOf(name)));
            return ExitStatus.DONE;
        }
        NamedServers named = namedServers();
        Scenario scenario = ScenarioFile.read(name, named != null);
        if (settings.isOn(Option.DRY_RUN)) {
            printPlan(scenario);
            return ExitStatus.DONE;
        }
        Path folder = folder(name);
        boolean isNew = Files.notExists(folder);
        Files.createDirectories(folder);
        if (!Files.isWritable(folder)) {
            throw new UsageException(Option.OUT + ": this user may not write to " + folder + ".");
        }
        err.println(scenario.load().description());
        // After Ctrl-C the process lives until the trial has removed its schemas.
        try (Interruption interruption = new Interruption(CLEANUP_TIMEOUT)) {

            try {
                return experiment(new Lab(scenario, named, commands, this::log, clock), folder, interruption);
            } catch (InterruptedException e) {
                log("The experiment was interrupted, and has no report.");
                return ExitStatus.STOPPED;
            } finally {
                if (isNew && Folders.list(folder, "*").isEmpty()) {
                    Files.delete(folder);
                }
            }
        }
    }

    private int experiment(Lab lab, Path folder, Interruption interruption) throws IOException, InterruptedException {
        LabReport report;
        try {
            report = lab.run();
        } catch (IOException | UncheckedIOException | StopException | SandboxException e) {
            // The same signal kills the throwaway servers, which can be noticed first.
            if (interruption.hasOccurred()) {
                throw new InterruptedException();
            }
            throw e;
        }
        report.write(folder);
        print(report, folder);
        return report.allCaughtUp() ? ExitStatus.DONE : ExitStatus.STOPPED;
    }

    private void log(String line) {
        err.println(line);
        err.flush();
    }

    private void print(LabReport report, Path folder) throws IOException {
        if (settings.isOn(Option.JSON)) {
            JsonReport.print(out, report.summary(folder));
        } else {
            report.print(out);
            out.println("\nWrote " + String.join(", ", LabReport.FILES) + " to " + folder + ".");
        }
    }

    /** What a scenario comes to. */
    public record Plan(String title, String load, long transactions, List<Scenario.Variant> settings) {}

    private void printPlan(Scenario scenario) throws IOException {
        Load load = scenario.load();
        if (settings.isOn(Option.JSON)) {
            JsonReport.print(
                    out, new Plan(scenario.title(), load.description(), load.transactions(), scenario.variants()));
            return;
        }
        out.println(scenario.title());
        out.println(load.description() + " That is " + Figures.count(load.transactions()) + " in all.\n");
        TextTable table = new TextTable("Setting", "Replica", "Options");
        for (Scenario.Variant variant : scenario.variants()) {
            String replica = variant instanceof Scenario.Native ? "native" : "baton";
            table.add(variant.name(), replica, String.join(" ", variant.options()));
        }
        table.print(out, "");
    }

    private static String examples() throws IOException {
        StringJoiner list = new StringJoiner("\n");
        for (String example : Scenario.EXAMPLES) {
            list.add("  %-8s%s".formatted(example, ScenarioFile.example(example).title()));
        }
        return list + "\n\nbaton lab --print NAME prints an example, to start your own from.";
    }

    private Path folder(String scenario) {
        String stem = String.valueOf(Path.of(scenario).getFileName()).replaceFirst("\\.[^.]*$", "");
        String now = DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss")
                .format(clock.now().atZone(ZoneId.systemDefault()));
        Path folder = settings.last(Option.OUT, Values::path).orElse(Path.of("lab-" + stem + "-" + now));
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw new UsageException(Option.OUT + ": " + folder + " is a file. Name a folder.");
        }
        for (String file : LabReport.FILES) {
            if (Files.exists(folder.resolve(file))) {
                throw new UsageException(
                        folder.resolve(file) + " would be overwritten. Delete it, or give another " + Option.OUT + ".");
            }
        }
        return folder;
    }

    private @Nullable NamedServers namedServers() {
        List<Setting> given = settings.commandLine().stream()
                .filter(setting -> setting.option().scope() != Option.Scope.COMMAND)
                .toList();
        boolean allowed = settings.isOn(Option.WRITE_TO_SERVERS);
        if (given.isEmpty() && !allowed) {
            return null;
        } else if (!allowed) {
            throw new UsageException("The lab would create a schema on each of these servers, put the source under"
                    + " load, and drop the schemas again. To allow that, add " + Option.WRITE_TO_SERVERS
                    + ". Without --source and --target it uses throwaway servers.");
        }
        Servers servers = new Servers(settings);
        Map<String, ServerAddress> sources = servers.sources();
        ServerAddress source = sources.get(Channels.DEFAULT);
        if (source == null || sources.size() > 1) {
            throw new UsageException("baton lab takes one --source, without a name.");
        }
        ServerAddress target = servers.requireTarget(Channels.DEFAULT);
        // They are for a command within this process, so no other user sees the passwords.
        List<String> options = new ArrayList<>(List.of(Option.TARGET + "=" + Urls.format(target)));
        for (Setting setting : Setting.sharedFirst(given)) {
            // A password file may be a pipe, which cannot be read again.
            if (setting.option().isLogin() && !setting.option().name().endsWith("PASSWORD_FILE")) {
                options.add(setting.option() + "=" + setting.value());
            }
        }
        return new NamedServers(source, target, Urls.format(source), options);
    }
}
