package dev.baton.it.random;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.applier.schema.types.BuiltInCharsets;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Dump;
import dev.baton.it.harness.NativeReplica;
import dev.baton.it.harness.Seeds;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.SqlFailure;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Any table that MySQL accepts is streamed by both writers, rewritten and copied, and ends as on a native replica. */
class RandomSchemasIT {
    private static final int ROUNDS = Integer.getInteger("baton.rounds", 1);
    private static final String REWRITTEN = "rewritten_";

    private static final Pattern LONE_CHARSET = Pattern.compile(" CHARACTER SET (\\w+)");

    private final Topology servers = Topology.fresh();
    private final List<String> faults = new ArrayList<>();

    static LongStream seeds() {
        return Seeds.range("1-2");
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void endAsOnANativeReplica(long seed) throws IOException {
        assumeTrue(servers.source().isAtLeast("8.4"), "The generator writes the SQL of MySQL 8.4");
        OddSchemas schemas = fillSource(seed);
        Path script = Files.createDirectories(Trial.FAILED).resolve("schemas" + seed + ".sql");
        Files.writeString(script, schemas.script());
        servers.nativeReplica().follow(servers.source(), List.of());
        Optional<NativeReplica.Stop> stop =
                servers.nativeReplica().awaitOrStop(servers.source().position());
        stop.ifPresent(why -> skip(seed, "MySQL's own replica stops at " + script + ": " + why));
        Dump replica = servers.nativeReplica().server().dump();
        Dump source = servers.source().dump();
        List<String> rewrites = schemas.databases().stream()
                .map(name -> "--replicate-rewrite-db=" + name + "->" + REWRITTEN + name)
                .toList();
        String writer = seed % 2 == 0 ? "--writer=rows" : "--writer=sql";
        String otherWriter = seed % 2 == 0 ? "--writer=sql" : "--writer=rows";

        check(replica, source, "--start=earliest", writer, List.of());
        check(replica, source, "--start=earliest", otherWriter, rewrites);
        check(source, source, "--start=copy", writer, seed % 4 < 2 ? List.of() : rewrites);

        System.out.printf("seed %d: %d tables, %d changes to them%n", seed, schemas.tables(), schemas.changes());
        faults.forEach(fault -> System.out.println("seed " + seed + ", " + fault));
        assertThat(faults).as("what %s makes", script.toAbsolutePath()).isEmpty();
        assertThat(schemas.tables()).isGreaterThan(2 * ROUNDS);
        Files.delete(script);
    }

    private OddSchemas fillSource(long seed) {
        try (Session session = servers.source().session();
                Session catalog = servers.source().session()) {
            OddSchemas schemas = new OddSchemas(seed, session, catalog);
            for (int round = 0; round < ROUNDS; round++) {
                schemas.runRound();
            }
            return schemas;
        } catch (SqlFailure failure) {
            if (failure.errorNumber() == 0) {
                skip(seed, "MySQL itself crashes: " + failure.getMessage());
            }
            throw failure;
        }
    }

    private static void skip(long seed, String why) {
        System.out.println("seed " + seed + " is skipped: " + why);
        Assumptions.abort(why);
    }

    /** MySQL's replica can differ from its source. A table is right if it equals either. */
    private void check(Dump replica, Dump source, String start, String writer, List<String> rewrites) {
        boolean copies = start.equals("--start=copy");
        servers.target().reset();
        List<String> command = servers.runCommand(servers.newFolder(), start, writer, "--until-caught-up");
        command.addAll(rewrites);
        try {
            Baton.Result result = Baton.run(command);
            // MySQL logs a CREATE ... SELECT with ? for a member beyond U+FFFF. Its replica stores that; safe stops.
            if (!copies && result.toString().contains("is enum('?','b') on the target")) {
                return;
            }
            result.assertSuccess();
            Dump found = servers.target().dump();
            if (!rewrites.isEmpty()) {
                assertThat(found.sections().keySet()).allMatch(title -> title.contains(" " + REWRITTEN));
                assertThat(found.toString()).doesNotContainPattern(" REFERENCES `(?!" + REWRITTEN + ")[^`]+`\\.");
            }
            UnaryOperator<String> plain = line -> (copies ? withoutSpelling(line) : line).replace(REWRITTEN, "");
            found = edited(found, plain);
            Dump expected = edited(replica, plain);
            for (var section : edited(source, plain).sections().entrySet()) {
                if (section.getValue().equals(found.sections().get(section.getKey()))) {
                    expected.sections().put(section.getKey(), section.getValue());
                }
            }
            found.assertEqualTo(expected);
            if (copies) {
                command.set(0, "verify");
                Baton.run(command).assertSuccess();
            }
        } catch (AssertionError e) {
            faults.add("%s %s%s: %s".formatted(start, writer, rewrites.isEmpty() ? "" : ", rewritten", e.getMessage()));
        }
    }

    /** A copy names the collation that a character set implies. */
    private static String withoutSpelling(String line) {
        return LONE_CHARSET
                .matcher(line)
                .replaceAll(charset -> " COLLATE "
                        + BuiltInCharsets.defaultOf(charset.group(1)).name());
    }

    private static Dump edited(Dump dump, UnaryOperator<String> edit) {
        SortedMap<String, List<String>> sections = new TreeMap<>();
        dump.sections()
                .forEach((title, lines) ->
                        sections.put(edit.apply(title), lines.stream().map(edit).toList()));
        return new Dump(dump.series(), sections);
    }
}
