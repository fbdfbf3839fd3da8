package dev.baton.it.random;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Dump;
import dev.baton.it.harness.NativeReplica;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A log on the source, to be replicated both ways and compared.
 *
 * @param name also that of baton's channel
 * @param script a case file that makes the same log
 */
record Trial(String name, List<String> options, String script, boolean endsLikeSource) {
    private static final Path FAILED = Path.of("target", "random");

    /** Returns the error number that both stopped with, or 0. */
    int check(Topology servers, NativeReplica replica) throws IOException {
        replica.follow(servers.source(), options);
        Baton.Result result = replicate(servers);
        Optional<NativeReplica.Stop> stop = replica.awaitOrStop(servers.source().position());
        int error = stop.map(NativeReplica.Stop::errorNumber).orElse(0);
        Dump expected = replica.server().dump();
        try {
            assertAll(
                    () -> {
                        if (error == 0) {
                            result.assertSuccess();
                        } else {
                            result.assertStopped("error " + error);
                        }
                    },
                    () -> servers.target().dump().assertEqualTo(expected, "baton differs from the native replica"),
                    () -> {
                        if (endsLikeSource) {
                            assertThat(stop).as("the native replica's stop").isEmpty();
                            expected.assertEqualTo(servers.source().dump(), "MySQL's replica differs from the source");
                        }
                    });
        } catch (AssertionError e) {
            throw new AssertionError("%s %s: %s\nReplay: %s".formatted(name, options, e.getMessage(), save(error)), e);
        }
        return error;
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
    private String save(int error) throws IOException {
        List<String> shared = options.stream()
                .filter(option -> option.startsWith("--replica-"))
                .toList();
        String text = (shared.isEmpty() ? "" : "-- @options " + String.join(" ", shared) + "\n")
                + (error == 0 ? "" : "-- @error " + error + "\n")
                + (endsLikeSource ? "" : "-- @unlike-source\n")
                + script;
        Files.writeString(Files.createDirectories(FAILED).resolve(name + ".sql"), text);
        System.out.println("-- " + name + "\n" + text);
        return "-Dit.test=DifferentialIT -Dbaton.cases=" + FAILED.toAbsolutePath() + " -Dbaton.case=^" + name + "$";
    }
}
