package dev.baton.cli.command;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.support.Clock;
import dev.baton.channel.ApplyPlan;
import dev.baton.channel.setup.StageOptions;
import dev.baton.config.Option;
import dev.baton.config.Settings;
import dev.baton.config.UsageException;
import dev.baton.config.Values;
import dev.baton.copy.target.CopyNeeds;
import dev.baton.text.ExitStatus;
import dev.baton.text.JsonReport;
import dev.baton.tools.verify.RepairScript;
import dev.baton.tools.verify.Verifier;
import dev.baton.tools.verify.VerifyProgress;
import dev.baton.tools.verify.VerifyReport;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The verify command. */
public record VerifyCommand(Settings settings, PrintWriter out, PrintWriter err, Clock clock) {
    public int run() throws SQLException, IOException {
        boolean repairing = settings.isOn(Option.REPAIR_SQL);
        try (RepairScript repairs = repairing ? new RepairScript(out) : null) {
            VerifyReport report = compare(repairs);
            if (repairs != null) {
                repairs.finish();
            }
            if (settings.isOn(Option.JSON)) {
                JsonReport.print(repairing ? err : out, report);
            } else {
                report.print(repairing ? err : out);
            }
            return report.equal() ? ExitStatus.DONE : ExitStatus.STOPPED;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return ExitStatus.STOPPED;
        }
    }

    private VerifyReport compare(@Nullable RepairScript repairs)
            throws SQLException, IOException, InterruptedException {
        Duration wait = settings.waitLimit();
        StageOptions plans = new StageOptions(settings);
        Map<ServerAddress, List<Verifier.Input>> byTarget = new LinkedHashMap<>();
        StringJoiner comparison = new StringJoiner("\n");
        plans.servers().sources().forEach((channel, source) -> {
            ApplyPlan plan = plans.applyPlan(channel);
            byTarget.computeIfAbsent(plan.target(), unused -> new ArrayList<>())
                    .add(new Verifier.Input(source, plan.options(), repairs == null ? relayDirOf(channel) : null));
            comparison.add(source + " " + plan.target() + " " + CopyNeeds.rulesOf(plan.options()));
        });
        if (repairs != null && byTarget.size() > 1) {
            throw new UsageException("--repair-sql is for one target, and these channels have several.");
        }
        VerifyProgress progress = new VerifyProgress(
                settings.last(Option.RESUME_FILE, Values::path).orElse(null), comparison.toString());
        Verifier.Options options = new Verifier.Options(wait, repairs, progress, clock);
        List<VerifyReport.Table> tables = new ArrayList<>();
        boolean equal = true;
        for (Map.Entry<ServerAddress, List<Verifier.Input>> target : byTarget.entrySet()) {
            VerifyReport report = Verifier.verify(target.getKey(), target.getValue(), options);
            tables.addAll(report.tables());
            equal &= report.equal();
        }
        progress.finish();
        if (tables.isEmpty()) {
            throw new StopException(
                    "There is nothing to compare: the filters pass none of the tables that the source's account can see.",
                    "Check the filters, and grant the account SELECT on the tables.");
        }
        return new VerifyReport(equal, tables);
    }

    /** Null unless it holds the channel. Statements that repair are right only for a channel that has caught up. */
    private @Nullable Path relayDirOf(String channel) {
        return settings.last(Option.RELAY_DIR, Values::path)
                .filter(dir -> Files.isDirectory(dir.resolve(channel)))
                .orElse(null);
    }
}
