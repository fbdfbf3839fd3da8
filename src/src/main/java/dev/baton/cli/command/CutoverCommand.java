package dev.baton.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.support.Clock;
import dev.baton.channel.ChannelPlan;
import dev.baton.channel.StageOutcomes;
import dev.baton.channel.setup.ChannelPlans;
import dev.baton.config.Option;
import dev.baton.config.Settings;
import dev.baton.config.Values;
import dev.baton.text.ExitStatus;
import dev.baton.tools.cutover.Cutover;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.time.Duration;

/** The cutover command. */
public record CutoverCommand(Settings settings, StageOutcomes outcomes, PrintWriter out, PrintWriter err, Clock clock) {
    private static final Duration DEFAULT_WAIT = Duration.ofSeconds(30);

    public int run() throws IOException {
        Duration wait = settings.last(Option.WAIT, Values::wholeSeconds).orElse(DEFAULT_WAIT);
        try (Cutover cutover = new Cutover(wait, out, clock)) {
            for (ChannelPlan plan : new ChannelPlans(settings, clock).ofSources(true)) {
                cutover.add(plan);
            }
            if (settings.isOn(Option.DRY_RUN)) {
                return cutover.dryRun() ? ExitStatus.DONE : ExitStatus.STOPPED;
            }
            if (!settings.isOn(Option.YES)) {
                cutover.announce();
                if (!confirmed()) {
                    err.println("Nothing was changed. To cut over without being asked, add --yes.");
                    return ExitStatus.STOPPED;
                }
            }
            cutover.run(outcomes);
            return ExitStatus.DONE;
        } catch (SQLException e) {
            throw TargetErrors.stop("The cutover", e);
        }
    }

    private boolean confirmed() throws IOException {
        out.flush();
        err.print("Type yes to go on: ");
        err.flush();
        String answer = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
        return answer != null && answer.strip().equalsIgnoreCase("yes");
    }
}
