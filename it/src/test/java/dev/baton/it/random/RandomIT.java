package dev.baton.it.random;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.it.harness.NativeReplica;
import dev.baton.it.harness.Seeds;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Even seeds start from equal replicas and odd ones from drifted replicas. Any eight in a row cover every mode. */
class RandomIT {
    static final String SKIP_ERRORS = "--replica-skip-errors=1032,1062,1452";
    private static final List<String> DRIFT_MODES = List.of(
            "--replica-exec-mode=STRICT", "--replica-exec-mode=IDEMPOTENT", "--replica-exec-mode=STRICT", SKIP_ERRORS);
    private static final Map<String, Integer> OUTCOMES = new TreeMap<>();

    /** A server takes its skipped errors only at its start. */
    private static @Nullable Server skippingServer;

    static LongStream seeds() {
        return Seeds.range("1-8");
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void endsAsANativeReplicaDoes(long seed) throws IOException {
        Topology servers = Topology.fresh();
        assumeTrue(servers.source().isAtLeast("8.0"), "The generator writes the SQL of MySQL 8");
        int variant = (int) (seed / 2 % 4);
        if (seed % 2 == 0) {
            count("equal replicas", new Seed(seed, servers, servers.nativeReplica()).checkEqualReplicas(variant));
        } else {
            String mode = DRIFT_MODES.get(variant);
            NativeReplica replica = mode.equals(SKIP_ERRORS) ? skippingReplica() : servers.nativeReplica();
            new Seed(seed, servers, replica)
                    .checkDriftedReplicas(List.of(mode))
                    .forEach(outcome -> count(mode, outcome));
        }
    }

    private static NativeReplica skippingReplica() {
        if (skippingServer == null) {
            List<String> options = new ArrayList<>(Topology.REPLICA_OPTIONS);
            options.add(SKIP_ERRORS);
            skippingServer = Server.start(Topology.TARGET_SERIES, options);
        }
        skippingServer.reset();
        return new NativeReplica(skippingServer);
    }

    private static void count(String mode, String outcome) {
        OUTCOMES.merge(mode + ", " + outcome, 1, Integer::sum);
    }

    @AfterAll
    static void reportAndStop() {
        OUTCOMES.forEach((outcome, logs) -> System.out.println(logs + " logs ended alike: " + outcome));
        if (skippingServer != null) {
            skippingServer.close();
        }
    }
}
