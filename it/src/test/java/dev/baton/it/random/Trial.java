package dev.baton.it.random;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Dump;
import dev.baton.it.harness.NativeReplica;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A log on the source, to be replicated both ways and compared.
 *
 * @param name also that of baton's channel
 * @param script a case file that makes the same log
 */
record Trial(String name, List<String> options, String script, boolean startsLikeSource) {
    static final Path FAILED = Path.of("target", "random");

    /** Returns how both ended. */
    String check(Topology servers, NativeReplica replica) throws IOException {
        replica.follow(servers.source(), options);
        Baton.Result result = replicate(servers);
        int error = replica.awaitOrStop(servers.source().position())
                .map(NativeReplica.Stop::errorNumber)
                .orElse(0);
        Dump expected = replica.server().dump();
        boolean likeSource =
                startsLikeSource && expected.equals(servers.source().dump());
        try {
            if (error == 0) {
                result.assertSuccess();
            } else {
                result.assertStopped("error " + error);
            }
            servers.target().dump().assertEqualTo(expected, "baton's target differs from the native replica");
        } catch (AssertionError e) {
            throw new AssertionError(
                    "%s %s: %s\nReplay: %s".formatted(name, options, e.getMessage(), save(error, likeSource)), e);
        }
        return error != 0 ? "error " + error : likeSource ? "equal to the source" : "no stop";
    }

    /** Fetching first makes the batches as large as they can be. */
    private Baton.Result replicate(Topology servers) {
        String relayDir = "--relay-dir=" + servers.newFolder();
        String source = "--source=" + name + "=" + servers.source().url();
        Baton.run("fetch", source, relayDir, "--start=earliest", "--until-caught-up")
                .assertSuccess();
        List<String> apply =
                new ArrayList<>(List.of("apply", "--target=" + servers.target().url(), relayDir, "--until-caught-up"));
        apply.addAll(options);
        return Baton.run(apply);
    }

    /** Prints and writes the case file, and returns the properties that run it. */
    private String save(int error, boolean likeSource) throws IOException {
        List<String> shared = options.stream()
                .filter(option -> option.startsWith("--replica-"))
                .toList();
        String text = (shared.isEmpty() ? "" : "-- @options " + String.join(" ", shared) + "\n")
                + (error == 0 ? "" : "-- @error " + error + "\n")
                + (likeSource ? "" : "-- @unlike-source\n")
                + script;
        Files.writeString(Files.createDirectories(FAILED).resolve(name + ".sql"), text);
        System.out.println("-- " + name + "\n" + text);
        return "-Dit.test=DifferentialIT -Dbaton.cases=" + FAILED.toAbsolutePath() + " -Dbaton.case=^" + name + "$";
    }
}
