package dev.baton.cli.command;

import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.support.Clock;
import dev.baton.channel.ChannelPlan;
import dev.baton.channel.StageOutcomes;
import dev.baton.channel.setup.ChannelPlans;
import dev.baton.config.Option;
import dev.baton.config.Settings;
import dev.baton.text.ExitStatus;
import dev.baton.text.Prompt;
import dev.baton.tools.cutover.Cutover;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;

/** The cutover command. */
public record CutoverCommand(Settings settings, StageOutcomes outcomes, PrintWriter out, PrintWriter err, Clock clock) {

    public int run() throws IOException {
        try (Cutover cutover = new Cutover(settings.waitLimit(), out, clock)) {
            for (ChannelPlan plan : new ChannelPlans(settings, clock).ofSources(true)) {
                cutover.add(plan, settings.isOn(Option.ALLOW_PRIVILEGED_WRITES));
            }
            if (settings.isOn(Option.DRY_RUN)) {
                return cutover.dryRun() ? ExitStatus.DONE : ExitStatus.STOPPED;
            }
            if (!settings.isOn(Option.YES)) {
                cutover.announce();
                out.flush();
                if (!Prompt.confirms(err, "yes", "yes")) {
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
}
