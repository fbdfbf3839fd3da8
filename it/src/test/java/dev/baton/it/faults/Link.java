package dev.baton.it.faults;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import java.nio.file.Path;
import java.util.List;

/** One channel, which keeps its relay folder from one run of baton to the next. */
record Link(Server source, Server target, Path relayDir) {
    List<String> command(String... options) {
        return Topology.runCommand(source, target, relayDir, options);
    }

    BatonProcess start(String... options) {
        return BatonProcess.start(command(options));
    }

    Baton.Result catchUp(String... options) {
        return Baton.catchUp(command(options));
    }

    /** Waits until a running baton has carried over all that the source has committed. */
    void await(BatonProcess... batons) {
        showingLogs(() -> target.awaitChangesOf(source), batons);
    }

    /** If the wait is in vain, the reason is in one of these logs. */
    static void showingLogs(Runnable wait, BatonProcess... batons) {
        try {
            wait.run();
        } catch (AssertionError timeout) {
            for (BatonProcess baton : batons) {
                timeout.addSuppressed(new AssertionError(baton.log()));
            }
            throw timeout;
        }
    }

    void assertEqual() {
        target.dump().assertEqualTo(source.dump(), "The target differs from the source");
    }

    void assertCatchesUp(String... options) {
        catchUp(options).assertSuccess();
        assertEqual();
    }
}
