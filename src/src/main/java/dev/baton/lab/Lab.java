package dev.baton.lab;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.support.Clock;
import dev.baton.lab.sandbox.SandboxException;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a scenario: one trial for each variant, one after another, so that they do not slow each other down.
 *
 * @param named null for throwaway servers
 */
public record Lab(
        Scenario scenario, @Nullable NamedServers named, Commands commands, Consumer<String> progress, Clock clock) {
    /** Runs a baton command in this process, until it ends or its thread is interrupted. */
    public interface Commands {
        /** Returns the exit status. */
        int run(PrintWriter out, PrintWriter err, String... arguments);
    }

    public LabReport run() throws IOException, InterruptedException {
        List<LabResult> results = new ArrayList<>();
        for (Scenario.Variant variant : scenario.variants()) {
            progress.accept("Trial %d of %d: %s"
                    .formatted(results.size() + 1, scenario.variants().size(), variant.name()));
            try {
                results.add(trial(variant));
            } catch (StopException | SandboxException e) {
                if (results.isEmpty() || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                // The trials before it may have taken long, and are worth their report.
                results.add(new LabResult(variant, "", List.of(), 0, 0, String.valueOf(e.getMessage())));
            }
        }
        return new LabReport(scenario, results, named == null, clock.now());
    }

    private LabResult trial(Scenario.Variant variant) throws IOException, InterruptedException {
        try (LabServers servers = servers(variant)) {
            return LabRun.run(this, variant, servers);
        } catch (SQLException e) {
            throw new StopException(
                    "A server has failed the lab: " + TargetErrors.reason(e) + ".",
                    "Check that source and target are up, and that the accounts have the rights of a replica.");
        }
    }

    private LabServers servers(Scenario.Variant variant) throws IOException {
        if (named != null) {
            return UserServers.open(named);
        }
        return ThrowawayServers.start(
                scenario.durable(), variant instanceof Scenario.Native own ? own.serverOptions() : List.of());
    }
}
