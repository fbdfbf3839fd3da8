package dev.baton.cli.command;

import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.files.LogFiles;
import dev.baton.applier.plan.history.SourceCatalog;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Printable;
import dev.baton.channel.ApplyPlan;
import dev.baton.channel.catalog.RelayCatalog;
import dev.baton.channel.control.ControlFile;
import dev.baton.channel.control.Controls;
import dev.baton.channel.setup.Channels;
import dev.baton.channel.setup.StageOptions;
import dev.baton.config.Option;
import dev.baton.config.Settings;
import dev.baton.io.relay.RelayLog;
import dev.baton.text.ExitStatus;
import dev.baton.text.JsonReport;
import dev.baton.text.TextTable;
import dev.baton.tools.dryrun.ChangeGroup;
import dev.baton.tools.dryrun.ChangeOutcome;
import dev.baton.tools.dryrun.DryRun;
import dev.baton.tools.dryrun.DryRunResult;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** The command {@code apply --dry-run}. It takes no lock and writes no status, so it may run beside a replica. */
public record DryRunCommand(Settings settings, PrintWriter out, Clock clock) {

    public int run(List<String> files) throws IOException {
        StageOptions plans = new StageOptions(settings);
        List<DryRunResult> results = new ArrayList<>();
        if (files.isEmpty()) {
            Path relayDir = Channels.relayDir(settings);
            for (String channel : Channels.among(RelayLog.channelsIn(relayDir), relayDir, settings)) {
                try (RelayLog relay = RelayLog.open(relayDir, channel, clock)) {
                    results.add(dryRun(
                            plans.applyPlan(channel),
                            new ControlFile(relay.folder()).read(),
                            relay.readerUntilNow(),
                            new RelayCatalog(relay, clock)));
                }
            }
        } else {
            List<Path> paths = RunCommand.logFiles(files, settings);
            results.add(dryRun(
                    plans.applyPlan(Channels.chosenOrDefault(settings)),
                    Controls.NONE,
                    new LogFiles(paths),
                    SourceCatalog.NONE));
        }
        if (settings.isOn(Option.JSON)) {
            JsonReport.print(out, results);
        } else {
            results.forEach(this::print);
            out.println("This was a dry run: nothing has changed.");
        }
        return results.stream().anyMatch(DryRunResult::wouldStop) ? ExitStatus.STOPPED : ExitStatus.DONE;
    }

    private DryRunResult dryRun(ApplyPlan plan, Controls controls, EventLog log, SourceCatalog catalog)
            throws IOException {
        return DryRun.of(
                plan.target(),
                controls.dynamicOptions().over(plan.options()),
                controls.applyControls(plan.dynamicOptions()),
                log,
                catalog,
                step -> {},
                clock);
    }

    private void print(DryRunResult result) {
        StringJoiner outcomes = new StringJoiner(", ");
        result.transactions().forEach((outcome, count) -> outcomes.add(count + " " + word(outcome)));
        out.println("Channel " + result.channel()
                + (result.checkpoint() == null ? " is new." : " stands at " + Printable.of(result.checkpoint()) + ".")
                + "\nTransactions: " + result.alreadyApplied() + " already on the target, " + outcomes
                + (result.stillPrepared() == 0 ? "" : ", " + result.stillPrepared() + " XA still prepared") + ".\n");
        TextTable table = new TextTable("Would be", "Inserts", "Updates", "Deletes", "Statements", "What");
        for (ChangeGroup each : result.changes()) {
            String what = each.subject()
                    + (each.target() == null ? "" : " -> " + each.target())
                    + (each.reason().isEmpty() || each.verdict() == ChangeOutcome.REFUSED
                            ? ""
                            : " (" + each.reason() + ")");
            table.add(word(each.verdict()), each.inserts(), each.updates(), each.deletes(), each.statements(), what);
        }
        if (!result.changes().isEmpty()) {
            table.print(out, "  ");
            out.println();
        }
        for (ChangeGroup each : result.changes()) {
            if (each.verdict() == ChangeOutcome.REFUSED) {
                out.println(Printable.of("Refused: " + each.subject() + ", first at " + each.first() + ".") + "\n  "
                        + Printable.lines(each.reason()) + "\n");
            }
        }
        if (result.error() != null) {
            out.println("It would stop: " + Printable.lines(result.error()) + "\n");
        }
    }

    private static String word(ChangeOutcome outcome) {
        return outcome.name().toLowerCase(Locale.ROOT);
    }
}
