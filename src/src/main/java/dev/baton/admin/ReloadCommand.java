package dev.baton.admin;

import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Deadline;
import dev.baton.channel.reload.ReloadRequests;
import dev.baton.channel.reload.ReloadRequests.Request;
import dev.baton.channel.reload.ReloadResult;
import dev.baton.channel.setup.Channels;
import dev.baton.config.Settings;
import dev.baton.text.ExitStatus;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The reload command: asks each process of a relay folder to read its configuration again, and prints the answers. */
public record ReloadCommand(Settings settings, PrintWriter out, PrintWriter err, Clock clock) {
    public int run() throws IOException {
        Path relayDir = Channels.relayDir(settings);
        Deadline deadline = new Deadline(clock, settings.waitLimit());
        List<Request> requests = ReloadRequests.send(relayDir);
        if (requests.isEmpty()) {
            err.println("No baton run is running on " + relayDir + ". To change --relay-dir, or the options of fetch,"
                    + " apply or a run with --until-caught-up, restart baton.");
            return ExitStatus.STOPPED;
        }
        int status = ExitStatus.DONE;
        for (Request request : requests) {
            ReloadResult result = await(request, deadline);
            (result.exitStatus() == ExitStatus.DONE ? out : err).println(result.text());
            status = Math.max(status, result.exitStatus());
        }
        return status;
    }

    private static ReloadResult await(Request request, Deadline deadline) throws IOException {
        while (true) {
            Optional<ReloadResult> answer = request.takeAnswer();
            if (answer.isPresent()) {
                return answer.get();
            } else if (!request.isProcessAlive()) {
                return new ReloadResult(ExitStatus.STOPPED, "baton ended before it confirmed the reload. See its log.");
            } else if (!deadline.pause()) {
                return new ReloadResult(
                        ExitStatus.STOPPED,
                        "baton has not confirmed the reload in time. It goes on with it, and logs the result."
                                + " A channel may be in a long statement; --wait=SECONDS waits longer.");
            }
        }
    }
}
