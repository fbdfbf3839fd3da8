package dev.baton.it.filters;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Seeds;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.SqlFailure;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** After random DDL, the target's tables must be the source's without the ignored columns and the filtered parent. */
class RandomMigrationsIT {
    private static final int TABLES = 12;
    private static final int STATEMENTS_PER_TABLE = 10;
    private static final List<String> NAMES = List.of("a", "b", "c", "d", "s1", "s2", "s3");
    private static final List<String> FACTS = List.of(
            "SELECT TABLE_NAME, GROUP_CONCAT(COLUMN_NAME, ' ', IF(@@version LIKE '5.%', DATA_TYPE, COLUMN_TYPE)"
                    + " ORDER BY ORDINAL_POSITION) FROM information_schema.COLUMNS"
                    + " WHERE TABLE_SCHEMA = 'd' AND TABLE_NAME LIKE 't%' AND (@target OR COLUMN_NAME NOT LIKE 's%') GROUP BY 1 ORDER BY 1",
            "SELECT TABLE_NAME, INDEX_NAME, GROUP_CONCAT(COLUMN_NAME ORDER BY SEQ_IN_INDEX) parts FROM information_schema.STATISTICS"
                    + " WHERE TABLE_SCHEMA = 'd' AND TABLE_NAME LIKE 't%' AND NOT NON_UNIQUE GROUP BY 1, 2 HAVING @target OR parts NOT LIKE '%s%' ORDER BY 1, 2",
            "SELECT TABLE_NAME, CONSTRAINT_NAME, COLUMN_NAME FROM information_schema.KEY_COLUMN_USAGE WHERE TABLE_SCHEMA = 'd'"
                    + " AND REFERENCED_TABLE_NAME IS NOT NULL AND (@target OR REFERENCED_TABLE_NAME = 'q' AND COLUMN_NAME NOT LIKE 's%') ORDER BY 1, 2");

    private final FilteredChannel channel =
            new FilteredChannel("--ignore-column=d.t%.s%", "--replicate-ignore-table=d.p");
    private Random random = new Random(0);

    static LongStream seeds() {
        return Seeds.range("1");
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theTargetHasWhatTheRulesKeep(long seed) {
        random = new Random(seed);
        channel.after("CREATE TABLE p (id INT PRIMARY KEY); CREATE TABLE q LIKE p; CREATE TABLE t (id INT, s1 INT)")
                .assertSuccess();
        StringBuilder script = new StringBuilder();
        try (Session source = channel.source.session();
                Session target = channel.target.session()) {
            source.execute("USE d", "SET @target = FALSE");
            target.execute("SET @target = TRUE");
            for (int number : IntStream.range(0, TABLES).toArray()) {
                for (int done = 0; done < STATEMENTS_PER_TABLE; ) {
                    String sql = done == 0
                            ? create("t" + number)
                            : "ALTER TABLE t" + number + " " + some(() -> clause("t" + number));
                    if (succeeds(source, sql)) {
                        script.append(sql).append(";\n");
                        done++;
                    }
                }
            }
            Baton.Result result = channel.after("DO 0");
            assertThat(result.exitStatus()).as("%s\n%s", script, result).isZero();
            for (String facts : FACTS) {
                assertThat(target.rows(facts)).as(script.toString()).containsExactlyElementsOf(source.rows(facts));
            }
        }
    }

    private static boolean succeeds(Session session, String sql) {
        try {
            session.execute(sql);
            return true;
        } catch (SqlFailure refused) {
            if (refused.errorNumber() == 0) {
                throw refused;
            }
            return false;
        }
    }

    private String create(String table) {
        return "CREATE TABLE " + table + " (id INT PRIMARY KEY, " + some(this::column) + ", " + some(this::column)
                + ", " + some(() -> key("")) + ")";
    }

    private String clause(String table) {
        String name = pick(NAMES);
        String alike = pick(NAMES.stream()
                .filter(other -> other.startsWith("s") == name.startsWith("s"))
                .toList());
        String place = pick(List.of("", " FIRST", " AFTER " + pick(NAMES), " AFTER " + pick(NAMES)));
        return switch (random.nextInt(12)) {
            case 0, 1 -> "ADD " + column() + place;
            case 2 -> "ADD (" + some(this::column) + ")";
            case 3 -> "DROP " + name;
            case 4 -> "CHANGE " + name + " " + alike + pick(List.of(" INT", " BIGINT")) + place;
            case 5 -> "RENAME COLUMN " + name + " TO " + alike;
            case 6, 7 -> key("ADD ");
            case 8, 9 -> "DROP KEY " + name + pick(List.of("", "_2"));
            case 10 -> "DROP FOREIGN KEY " + table + "_ibfk_" + (1 + random.nextInt(2));
            default -> "RENAME KEY " + name + " TO " + pick(NAMES);
        };
    }

    private String column() {
        return pick(NAMES) + " INT" + pick(List.of("", "", "", " UNIQUE"));
    }

    /** A foreign key comes with an index, since the same DDL does not always make the server drop one of its own. */
    private String key(String verb) {
        return verb
                + (random.nextInt(3) == 0
                        ? "KEY (%1$s), %2$sFOREIGN KEY (%1$s) REFERENCES %3$s (id)"
                                .formatted(pick(NAMES), verb, pick(List.of("p", "q")))
                        : pick(List.of("KEY", "UNIQUE")) + " (" + some(() -> pick(NAMES)) + ")");
    }

    private String some(Supplier<String> item) {
        return Stream.generate(item).limit(1 + random.nextInt(2)).collect(Collectors.joining(", "));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
