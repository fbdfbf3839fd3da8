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
public final class DryRunCommand {
    private DryRunCommand() {}

    public static int run(List<String> files, Settings settings, PrintWriter out) throws IOException {
        StageOptions plans = new StageOptions(settings);
        List<DryRunResult> previews = new ArrayList<>();
        if (files.isEmpty()) {
            Path relayDir = Channels.relayDir(settings);
            for (String channel : Channels.among(RelayLog.channelsIn(relayDir), relayDir, settings)) {
                try (RelayLog relay = RelayLog.open(relayDir, channel)) {
                    previews.add(preview(
                            plans.applyPlan(channel),
                            new ControlFile(relay.folder()).read(),
                            relay.readerUntilNow(),
                            new RelayCatalog(relay, Clock.SYSTEM)));
                }
            }
        } else {
            List<Path> paths = RunCommand.logFiles(files, settings);
            previews.add(preview(
                    plans.applyPlan(Channels.chosenOrDefault(settings)),
                    Controls.NONE,
                    new LogFiles(paths),
                    SourceCatalog.NONE));
        }
        if (settings.isOn(Option.JSON)) {
            JsonReport.print(out, previews);
        } else {
            previews.forEach(preview -> print(preview, out));
            out.println("This was a dry run: nothing has changed.");
        }
        return previews.stream().anyMatch(DryRunResult::wouldStop) ? ExitStatus.STOPPED : ExitStatus.DONE;
    }

    private static DryRunResult preview(ApplyPlan plan, Controls controls, EventLog log, SourceCatalog catalog)
            throws IOException {
        return DryRun.of(
                plan.target(),
                controls.dynamicOptions().over(plan.options()),
                controls.applyControls(plan.dynamicOptions()),
                log,
                catalog,
                step -> {});
    }

    private static void print(DryRunResult preview, PrintWriter out) {
        StringJoiner fates = new StringJoiner(", ");
        preview.transactions().forEach((fate, count) -> fates.add(count + " " + word(fate)));
        out.println("Channel " + preview.channel()
                + (preview.checkpoint() == null ? " is new." : " stands at " + Printable.of(preview.checkpoint()) + ".")
                + "\nTransactions: " + preview.alreadyApplied() + " already on the target, " + fates
                + (preview.stillPrepared() == 0 ? "" : ", " + preview.stillPrepared() + " XA still prepared") + ".\n");
        TextTable table = new TextTable("Would be", "Inserts", "Updates", "Deletes", "Statements", "What");
        for (ChangeGroup each : preview.changes()) {
            String what = each.subject()
                    + (each.target() == null ? "" : " -> " + each.target())
                    + (each.reason().isEmpty() || each.verdict() == ChangeOutcome.REFUSED
                            ? ""
                            : " (" + each.reason() + ")");
            table.add(word(each.verdict()), each.inserts(), each.updates(), each.deletes(), each.statements(), what);
        }
        if (!preview.changes().isEmpty()) {
            table.print(out, "  ");
            out.println();
        }
        for (ChangeGroup each : preview.changes()) {
            if (each.verdict() == ChangeOutcome.REFUSED) {
                out.println(Printable.of("Refused: " + each.subject() + ", first at " + each.first() + ".") + "\n  "
                        + Printable.lines(each.reason()) + "\n");
            }
        }
        if (preview.error() != null) {
            out.println("It would stop: " + Printable.lines(preview.error()) + "\n");
        }
    }

    private static String word(ChangeOutcome fate) {
        return fate.name().toLowerCase(Locale.ROOT);
    }
}
