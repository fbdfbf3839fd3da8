package dev.baton.it.types;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With safe semantics a value keeps its meaning, or baton stops until {@code --allow-loss} names the column. */
class SafeTypesIT {
    private record Case(TypePair pair, boolean isLoss, String stored) {}

    @ParameterizedTest(name = "{0} writer, {1} metadata, {2}")
    @CsvSource(delimiter = '|', textBlock = """
            rows | MINIMAL | equal.txt     | ''
            sql  | MINIMAL | equal.txt     | ''
            rows | MINIMAL | converted.txt | ALL_LOSSY,ALL_NON_LOSSY
            sql  | MINIMAL | converted.txt | ALL_LOSSY,ALL_NON_LOSSY
            rows | FULL    | members.txt   | ALL_LOSSY,ALL_NON_LOSSY
            rows | MINIMAL | members.txt   | ALL_LOSSY,ALL_NON_LOSSY
            """)
    void storesTheValueOrStops(String writer, String metadata, String file, String conversions) throws IOException {
        Topology servers = Topology.fresh();
        assumeTrue(servers.source().isAtLeast("8.0"), "older sources log no signedness or charsets");
        List<Case> cases = read(file);
        List<TypePair> pairs = cases.stream().map(Case::pair).toList();
        servers.source().logRowMetadata(metadata);
        PairTables.create(servers.source(), pairs, TypePair::sourceType).fill();
        PairTables target = PairTables.create(servers.target(), pairs, TypePair::targetType);

        List<String> command = servers.runCommand(
                servers.newFolder(),
                "--replica-type-conversions=" + conversions,
                "--writer=" + writer,
                "--until-caught-up");
        for (int i = 0; i < cases.size(); i++) {
            if (!cases.get(i).isLoss()) {
                continue;
            }
            // The stop comes before any writer, so one of them shows it.
            if (writer.equals("rows")) {
                Baton.run(command).assertStopped("--allow-loss");
                assertThat(pairs.get(target.firstEmpty(0)))
                        .as("where baton stops")
                        .isEqualTo(pairs.get(i));
            }
            command.add("--allow-loss=" + pairs.get(i).name() + ".c");
        }
        Baton.run(command).assertSuccess();

        List<String> stored = target.stored();
        assertSoftly(softly -> {
            for (int i = 0; i < cases.size(); i++) {
                softly.assertThat(stored.get(i))
                        .as(pairs.get(i).toString())
                        .isEqualTo(cases.get(i).stored());
            }
        });
    }

    /** A line is: source type | target type | value | {@code same} or {@code loss} | what the target then holds. */
    private static List<Case> read(String file) throws IOException {
        List<Case> cases = new ArrayList<>();
        try (InputStream in = SafeTypesIT.class.getResourceAsStream(file)) {
            for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
                if (!line.startsWith("#")) {
                    String[] fields = line.split(" *\\| *", -1);
                    TypePair pair = new TypePair("t" + cases.size(), fields[0], fields[1], List.of(fields[2]));
                    cases.add(new Case(pair, fields[3].equals("loss"), fields[4]));
                }
            }
        }
        return cases;
    }
}
