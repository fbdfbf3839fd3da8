package dev.baton.it.differential;

import static dev.baton.it.differential.Variant.LIKE_MYSQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.differential.Case.Kind;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Dump;
import dev.baton.it.harness.NativeReplica;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A case that has run on the source and the native replica, once, and against which baton's variants are judged. */
final class CaseRun {
    private static final String USE_DATABASE = "USE app;";
    private static final String READ_ONLY_OPTION = "--replica-skip-errors=";

    private static final Set<Kind> PLAIN = Set.of(Kind.SETUP, Kind.EXPECT, Kind.SINCE, Kind.FAILS);

    private final Case testCase;
    private final Topology servers = Topology.fresh();
    private final Dump nativeDump;

    /** Fails if MySQL itself does not do what the case says. */
    CaseRun(Case testCase) {
        this.testCase = testCase;
        prepare(servers.source(), Kind.SOURCE, LIKE_MYSQL);
        servers.source().run(USE_DATABASE + "\n" + testCase.sql());
        List<String> startOptions = new ArrayList<>(testCase.options(LIKE_MYSQL));
        startOptions.removeIf(option -> !option.startsWith(READ_ONLY_OPTION));
        if (startOptions.isEmpty()) {
            nativeDump = replicateNatively(servers.nativeReplica());
        } else {
            startOptions.addAll(Topology.REPLICA_OPTIONS);
            try (Server own = Server.start(Topology.TARGET_SERIES, startOptions)) {
                nativeDump = replicateNatively(new NativeReplica(own));
            }
        }
        // 5.7 prints some JSON numbers differently.
        if (!testCase.has(Kind.UNLIKE_SOURCE, LIKE_MYSQL)
                && !testCase.has(Kind.ERROR, LIKE_MYSQL)
                && servers.source().isAtLeast("8.0")) {
            nativeDump.assertEqualTo(servers.source().dump(), "The native replica differs from the source");
        }
    }

    void check(Variant variant) {
        Server target = servers.target();
        target.reset();
        prepare(target, Kind.REPLICAS, variant);
        List<String> options = new ArrayList<>(variant.options());
        options.addAll(testCase.options(variant));
        Baton.Result result = servers.catchUp(options.toArray(String[]::new));

        if (testCase.has(Kind.STOPS, variant)) {
            testCase.all(Kind.STOPS, variant).forEach(result::assertStopped);
        } else {
            expectedError(variant)
                    .ifPresentOrElse(number -> result.assertStopped("error " + number), result::assertSuccess);
            if (!testCase.has(Kind.UNLIKE_NATIVE, variant)) {
                target.dump().assertEqualTo(nativeDump, "baton's target differs from the native replica");
            }
        }
        checkValues(target, variant, "baton's target");
    }

    /** Whether the case ends with replicas that are simply equal to the source, as a copy of that must be too. */
    boolean isPlain() {
        return testCase.directives().stream().allMatch(directive -> PLAIN.contains(directive.kind()))
                && servers.source().records("XA RECOVER").isEmpty();
    }

    void checkCopy(Variant variant) {
        Server target = servers.target();
        target.reset();
        List<String> command =
                servers.runCommand(servers.newFolder(), variant.options().toArray(String[]::new));
        command.addAll(List.of("--start=copy", "--until-caught-up"));
        Baton.run(command).assertSuccess();
        target.dump().assertEqualTo(nativeDump, "baton's copy differs from the native replica");
        command.set(0, "verify");
        assertThat(Baton.run(command).toString()).containsAnyOf("exit status 0", "nothing to compare");
    }

    private void prepare(Server server, Kind role, Variant variant) {
        // The collation is spelled out because its default differs between series.
        server.runUnlogged("CREATE DATABASE app CHARACTER SET utf8mb4 COLLATE " + collation());
        for (Kind kind : List.of(Kind.SETUP, role)) {
            testCase.all(kind, variant).forEach(sql -> server.runUnlogged(USE_DATABASE + sql));
        }
    }

    private String collation() {
        return servers.source().isAtLeast("8.0") ? "utf8mb4_0900_ai_ci" : "utf8mb4_general_ci";
    }

    private Dump replicateNatively(NativeReplica replica) {
        prepare(replica.server(), Kind.REPLICAS, LIKE_MYSQL);
        replica.follow(servers.source(), testCase.options(LIKE_MYSQL));
        Optional<NativeReplica.Stop> stop = replica.awaitOrStop(servers.source().position());
        assertThat(stop.map(NativeReplica.Stop::errorNumber))
                .as("the native replica's error (%s)", stop)
                .isEqualTo(expectedError(LIKE_MYSQL));
        checkValues(replica.server(), LIKE_MYSQL, "the native replica");
        return replica.server().dump();
    }

    private Optional<Integer> expectedError(Variant variant) {
        return testCase.all(Kind.ERROR, variant).stream().map(Integer::valueOf).findFirst();
    }

    private void checkValues(Server server, Variant variant, String where) {
        for (String expectation : testCase.all(Kind.EXPECT, variant)) {
            String[] queryAndValue = expectation.split("\\s+=>\\s*", 2);
            try (Session session = server.session()) {
                session.run(USE_DATABASE + "SET time_zone = '+00:00'");
                assertThat(session.value(queryAndValue[0]))
                        .as("%s on %s", queryAndValue[0], where)
                        .isEqualTo(queryAndValue[1]);
            }
        }
    }
}
