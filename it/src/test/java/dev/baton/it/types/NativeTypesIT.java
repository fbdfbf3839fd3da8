package dev.baton.it.types;

import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.NativeReplica;
import dev.baton.it.harness.Position;
import dev.baton.it.harness.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * With native semantics, random type pairs end as on MySQL's replica. The system property {@code baton.types.scale}
 * multiplies their number, and {@code baton.types.seed} draws others.
 */
class NativeTypesIT {
    private static final int SCALE = Integer.getInteger("baton.types.scale", 1);
    private static final long SEED = Long.getLong("baton.types.seed", 1);
    private static final Pattern ERROR_NUMBER = Pattern.compile("error (\\d+):");
    private static final String UNSTORABLE = "cannot store";

    @ParameterizedTest(name = "{0} writer, conversions {2}")
    @CsvSource(delimiter = '|', textBlock = """
            rows |  6 | ''
            rows |  8 | ALL_NON_LOSSY
            rows | 30 | ALL_LOSSY,ALL_NON_LOSSY
            rows | 20 | ALL_LOSSY,ALL_NON_LOSSY,ALL_UNSIGNED
            sql  |  8 | ALL_LOSSY,ALL_SIGNED,ALL_UNSIGNED
            sql  | 20 | ALL_LOSSY,ALL_NON_LOSSY,ALL_SIGNED
            """)
    void endsAsOnANativeReplica(String writer, int count, String conversions) {
        Topology servers = Topology.fresh();
        Random random = new Random(SEED + conversions.hashCode());
        List<TypePair> pairs = IntStream.range(0, count * SCALE)
                .mapToObj(i -> TypePair.draw("t" + i, random))
                .toList();
        PairTables.create(servers.source(), pairs, TypePair::sourceType).fill();
        Position end = servers.source().position();
        String flags = "--replica-type-conversions=" + conversions;

        NativeReplica replica = servers.nativeReplica();
        PairTables nativeTables = PairTables.create(replica.server(), pairs, TypePair::targetType);
        replica.follow(servers.source(), List.of(flags));
        replica.awaitOrStop(end);
        List<String> expected = outcomes(nativeTables, () -> {
            replica.server().run("START REPLICA");
            return replica.awaitOrStop(end).map(stop -> describe(stop.errorNumber()));
        });

        List<String> command = servers.runCommand(
                servers.newFolder(), flags, "--semantics=native", "--writer=" + writer, "--until-caught-up");
        List<String> actual = outcomes(
                PairTables.create(servers.target(), pairs, TypePair::targetType), () -> stopOf(Baton.run(command)));

        assertSoftly(softly -> {
            for (int i = 0; i < pairs.size(); i++) {
                if (!(writer.equals("sql") && actual.get(i).equals(UNSTORABLE))) {
                    softly.assertThat(actual.get(i)).as(pairs.get(i).toString()).isEqualTo(expected.get(i));
                }
            }
        });
    }

    /** For each pair, the stored values or why replication stopped. */
    private static List<String> outcomes(PairTables tables, Supplier<Optional<String>> replicate) {
        Map<Integer, String> stops = new HashMap<>();
        int next = 0;
        for (Optional<String> stop = replicate.get(); stop.isPresent(); stop = replicate.get()) {
            next = tables.firstEmpty(next);
            if (stops.put(next, stop.get()) != null) {
                throw new AssertionError("Stopped again at " + tables.pairs().get(next) + ": " + stop.get());
            }
            tables.adoptSourceType(tables.pairs().get(next));
        }
        List<String> outcomes = new ArrayList<>(tables.stored());
        stops.forEach(outcomes::set);
        return outcomes;
    }

    private static Optional<String> stopOf(Baton.Result result) {
        if (result.exitStatus() == 0) {
            return Optional.empty();
        }
        Matcher error = ERROR_NUMBER.matcher(result.err());
        // Outside UTF-8 it is the server that refuses invalid bytes.
        if (result.err().contains(UNSTORABLE) || result.err().contains("error 1366:")) {
            return Optional.of(UNSTORABLE);
        }
        return Optional.of(error.find() ? describe(Integer.parseInt(error.group(1))) : result.toString());
    }

    /** When MySQL misreads a row, its error depends on the bytes that it runs into. */
    private static String describe(int errorNumber) {
        return List.of(1062, 1105, 1610).contains(errorNumber) ? "misread" : "error " + errorNumber;
    }
}
