package dev.baton.cli.command;

import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.support.Printable;
import dev.baton.channel.ApplyPlan;
import dev.baton.channel.checks.RuleChecks;
import dev.baton.channel.setup.Channels;
import dev.baton.channel.setup.StageOptions;
import dev.baton.config.Option;
import dev.baton.config.Settings;
import dev.baton.config.UsageException;
import dev.baton.config.Values;
import dev.baton.filters.TableName;
import dev.baton.text.ExitStatus;
import dev.baton.text.JsonReport;
import dev.baton.tools.check.CheckReport;
import dev.baton.tools.check.CheckText;
import dev.baton.tools.check.Checker;
import dev.baton.tools.check.PlannedTypes;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The check command. */
public record CheckCommand(Settings settings, PrintWriter out) {
    private static final Pattern CHANGE = Pattern.compile("(?s)((?:`[^`]*+`|[^=`])++)=(.+)");

    public int run() throws IOException, SQLException {
        Checker.Request request = new Checker.Request(
                planned(Option.SOURCE_TYPE), planned(Option.TARGET_TYPE), settings.isOn(Option.SCAN));
        StageOptions plans = new StageOptions(settings);
        Map<String, ServerAddress> sources = plans.servers().sources();
        RuleChecks rules = plans.rules().ofSources(sources);
        List<CheckReport> reports = new ArrayList<>();
        for (Map.Entry<String, ServerAddress> source : sources.entrySet()) {
            ApplyPlan plan = plans.applyPlan(source.getKey());
            if (plan.options().semantics() == Semantics.SAFE) {
                Channels.refuseStrayOptions(settings, plans.servers().channels());
            }
            reports.add(Checker.check(
                    plans.fetchPlan(source.getKey(), source.getValue()).setupWith(plan),
                    request,
                    rules.findings(source.getKey())));
        }
        // Where tables could not be looked at, that is the fault to report.
        if (reports.stream().allMatch(report -> report.ok() || report.coversAllTables())) {
            requireAllUsed(Option.SOURCE_TYPE, request.sourceTypes());
            requireAllUsed(Option.TARGET_TYPE, request.targetTypes());
        }
        if (settings.isOn(Option.JSON)) {
            JsonReport.print(out, reports);
        } else {
            for (int i = 0; i < reports.size(); i++) {
                out.print(i == 0 ? "" : "\n");
                CheckText.print(reports.get(i), out);
            }
        }
        return reports.stream().allMatch(CheckReport::ok) ? ExitStatus.DONE : ExitStatus.STOPPED;
    }

    /** A misspelt name must not pass for a change that is fine. */
    private static void requireAllUsed(Option option, PlannedTypes types) {
        if (!types.unused().isEmpty()) {
            PlannedTypes.Change change = types.unused().get(0);
            throw new UsageException(Printable.of(
                    option + ": " + change.table() + "." + change.column() + " is no column of a replicated table."));
        }
    }

    private PlannedTypes planned(Option option) {
        return new PlannedTypes(settings.all(option, CheckCommand::change));
    }

    private static PlannedTypes.Change change(String text) {
        Matcher change = CHANGE.matcher(text);
        if (!change.matches()) {
            throw new IllegalArgumentException("write '" + text + "' as DATABASE.TABLE.COLUMN=TYPE.");
        }
        List<String> names = Values.names(change.group(1).strip(), "DATABASE", "TABLE", "COLUMN");
        return new PlannedTypes.Change(new TableName(names.get(0), names.get(1)), names.get(2), change.group(2));
    }
}
