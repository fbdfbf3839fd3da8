package dev.baton.cli.command;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.channel.ApplyPlan;
import dev.baton.channel.setup.StageOptions;
import dev.baton.config.Option;
import dev.baton.config.Settings;
import dev.baton.config.UsageException;
import dev.baton.config.Values;
import dev.baton.text.ExitStatus;
import dev.baton.text.JsonReport;
import dev.baton.tools.verify.Repairs;
import dev.baton.tools.verify.Verifier;
import dev.baton.tools.verify.VerifyReport;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The verify command. */
public final class VerifyCommand {
    private static final Duration DEFAULT_WAIT = Duration.ofSeconds(30);

    private VerifyCommand() {}

    public static int run(Settings settings, PrintWriter out, PrintWriter err) throws SQLException, IOException {
        boolean repairing = settings.isOn(Option.REPAIR_SQL);
        try (Repairs repairs = repairing ? new Repairs(out) : null) {
            VerifyReport report = compare(settings, repairs);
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

    private static VerifyReport compare(Settings settings, @Nullable Repairs repairs)
            throws SQLException, IOException, InterruptedException {
        Duration wait = settings.last(Option.WAIT, Values::wholeSeconds).orElse(DEFAULT_WAIT);
        StageOptions plans = new StageOptions(settings);
        Map<ServerAddress, List<Verifier.Input>> byTarget = new LinkedHashMap<>();
        plans.servers().sources().forEach((channel, source) -> {
            ApplyPlan plan = plans.applyPlan(channel);
            byTarget.computeIfAbsent(plan.target(), unused -> new ArrayList<>())
                    .add(new Verifier.Input(source, plan.options()));
        });
        if (repairs != null && byTarget.size() > 1) {
            throw new UsageException("--repair-sql is for one target, and these channels have several.");
        }
        List<VerifyReport.Table> tables = new ArrayList<>();
        boolean equal = true;
        for (Map.Entry<ServerAddress, List<Verifier.Input>> target : byTarget.entrySet()) {
            VerifyReport report = Verifier.verify(target.getKey(), target.getValue(), wait, repairs);
            tables.addAll(report.tables());
            equal &= report.equal();
        }
        if (tables.isEmpty()) {
            throw new StopException(
                    "There is nothing to compare: the filters pass none of the tables that the source's account can see.",
                    "Check the filters, and grant the account SELECT on the tables.");
        }
        return new VerifyReport(equal, tables);
    }
}
