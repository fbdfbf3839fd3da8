package dev.baton.applier.plan.statements;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.types.Semantics;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever the bytes, planning ends with a plan or a stop. */
class StatementFuzzTest {
    private static final List<String> HAZARDS =
            List.of("(", ")", ",", ".", "'", "`", "\"", "\\", "/*", "/*!", "*/", "@", "{ OJ", "#", "\u0095", "*", ";");
    private static final List<String> RULES = List.of(
            "",
            "do-table=shop.a",
            "ignore-table=shop.b rewrite-db=crm->c2",
            "wild-do-table=shop.x%",
            "route=s%.%->m.% source-column=o",
            "route=%.t%->m.t route=crm.%->shop.% source-column=o");

    private final Random random = new Random(1);

    @Test
    @Timeout(value = 120, threadMode = ThreadMode.SEPARATE_THREAD)
    void mangledStatements() throws IOException {
        List<String> seeds = statements();
        int planned = 0;
        int rounds = Integer.getInteger("baton.rounds", 10_000);
        for (int i = 0; i < rounds; i++) {
            List<String> words = words(pick(seeds));
            for (int edits = random.nextInt(4); edits > 0 && !words.isEmpty(); edits--) {
                int at = random.nextInt(words.size());
                switch (random.nextInt(4)) {
                    case 0 -> words.remove(at);
                    case 1 -> words.add(at, pick(HAZARDS));
                    case 2 -> words.add(at, pick(words(pick(seeds))));
                    default -> words.subList(at, words.size()).clear();
                }
            }
            String sql = String.join(" ", words);
            planned += succeeds(sql, () -> read(randomScene(), sql.getBytes(ISO_8859_1))) ? 1 : 0;
        }
        assertThat(planned).isBetween(rounds / 2, rounds - 1);
    }

    @Test
    @Timeout(value = 120, threadMode = ThreadMode.SEPARATE_THREAD)
    void randomEventBodies() {
        int read = 0;
        for (int i = 0; i < 10_000; i++) {
            byte[] bytes = new byte[random.nextInt(40)];
            for (int at = 0; at < bytes.length; at++) {
                bytes[at] = (byte) (random.nextInt(3) > 0 ? 0 : random.nextInt(random.nextBoolean() ? 22 : 256));
            }
            Scene scene = new Scene("");
            scene.status.bytes(bytes);
            int type = pick(List.of(EventType.INTVAR, EventType.RAND, EventType.USER_VAR));
            read += succeeds("status " + i, () -> scene.outcome("DELETE FROM é")) ? 1 : 0;
            read += succeeds("body " + i, () -> StatementContext.sql(Scene.event(type, bytes), scene)) ? 1 : 0;
        }
        assertThat(read).isBetween(1, 19_999);
    }

    /** Far longer than a fuzzer's inputs: recursion would overflow, and a second pass for each piece would not end. */
    @ParameterizedTest
    @Timeout(value = 120, threadMode = ThreadMode.SEPARATE_THREAD)
    @CsvSource(
            delimiter = '|',
            value = {
                "UPDATE|(|a SET n = 1",
                "UPDATE|{ OJ |a SET n = 1",
                "UPDATE a|, crm.t#|SET n = 1",
                "UPDATE a SET|n = crm.a.b,|n = 1",
                "DELETE|t#,|a FROM a",
                "DELETE FROM a WHERE|(SELECT 1 FROM |crm.b",
                "WITH|w# AS (SELECT 1),|x AS (SELECT 1) DELETE FROM a",
                "INSERT INTO crm.a VALUES|(DATABASE()),|(1)",
                "DROP TABLE|t#, x#,|a",
                "RENAME TABLE|t# TO u#,|a TO b",
                "CREATE TABLE a (|c# INT REFERENCES crm.b (n) CHECK (n),|n INT)",
                "CREATE VIEW v AS|(|SELECT 1",
                "ALTER TABLE a|/*! |ADD n INT"
            })
    void longStatements(String start, String piece, String end) {
        StringBuilder sql = new StringBuilder(start + " ");
        for (int i = 0; i < 50_000; i++) {
            sql.append(piece.replace("#", Integer.toString(i))).append(' ');
        }
        Scene scene = new Scene("wild-ignore-table=shop.x% rewrite-db=crm->c2");
        scene.sourceVersion = 50700;
        succeeds(start, () -> scene.plan(sql.append(end).toString().getBytes(ISO_8859_1)));
    }

    /** The first two bytes choose the session and the rules. */
    @MethodSource("inputs")
    @FuzzTest
    void statement(byte[] input) {
        if (input.length >= 2) {
            random.setSeed(ByteReader.littleEndian(input, 0, 2) * 0x9E3779B97F4A7C15L);
            succeeds("statement", () -> read(randomScene(), Arrays.copyOfRange(input, 2, input.length)));
        }
    }

    static Stream<byte[]> inputs() throws IOException {
        return statements().stream().map(sql -> ("  " + sql).getBytes(ISO_8859_1));
    }

    private static List<String> statements() throws IOException {
        List<String> statements = new ArrayList<>(column("changed-tables.txt", 0));
        statements.addAll(column("outcomes.txt", 1));
        statements.addAll(column("edits.txt", 1));
        statements.addAll(List.of(
                "CREATE TABLE t (i SERIAL, j INT SERIAL DEFAULT VALUE, k INT UNIQUE KEY, p INT NOT NULL PRIMARY KEY)",
                "CREATE TABLE t (p INT, CONSTRAINT c UNIQUE KEY u (p), FOREIGN KEY (p) REFERENCES t (p) ON DELETE CASCADE)",
                "ALTER TABLE t ADD (e ENUM ('a') CHARACTER SET latin1 DEFAULT 'a'), CHANGE a b DECIMAL (5, 2) AFTER c",
                "ALTER TABLE t MODIFY COLUMN a TEXT COLLATE latin1_bin FIRST, DROP PRIMARY KEY, ALTER a SET DEFAULT -1",
                "CREATE UNIQUE INDEX u ON t (a) ALGORITHM = COPY",
                "CREATE TABLE t (i INT CONSTRAINT serial CHECK (i))",
                "CREATE TABLE t (i INT SERIAL)",
                "ALTER TABLE t FORCE, . ALTER"));
        return statements;
    }

    /** Plans it, and reads what a merge would. */
    private static void read(Scene scene, byte[] sql) {
        if (scene.plan(sql) instanceof StatementPlan.Run run) {
            TableEffects tableEffects = run.tableEffects();
            tableEffects.key();
            switch (tableEffects.effect()) {
                case DML -> tableEffects.mentions();
                case CREATE -> {
                    tableEffects.columns();
                    tableEffects.template();
                }
                case ALTER ->
                    tableEffects.clauses().forEach(clause -> Clause.parse(clause.sql(), tableEffects.dialect()));
                default -> {}
            }
        }
    }

    private Scene randomScene() {
        Scene scene = new Scene(pick(RULES)).clientCollation(pick(List.of(255, Scene.GBK, Scene.SJIS)));
        scene.sqlMode(random.nextLong()).status.u8(9).littleEndian(random.nextInt(8), 8);
        scene.semantics = pick(List.of(Semantics.values()));
        scene.sourceVersion = pick(List.of(50500, 80400, 90700));
        scene.database = pick(List.of("shop", "crm", ""));
        scene.accounts = random.nextBoolean();
        return random.nextBoolean() ? scene.invokedByAnn() : scene;
    }

    private static boolean succeeds(String input, Runnable attempt) {
        try {
            attempt.run();
            return true;
        } catch (StopException e) {
            return false;
        } catch (RuntimeException e) {
            throw new AssertionError(input, e);
        }
    }

    private static List<String> words(String sql) {
        return new ArrayList<>(List.of(sql.strip().split(" |(?=[(),])", -1)));
    }

    private static List<String> column(String resource, int index) throws IOException {
        try (InputStream in = Objects.requireNonNull(StatementFuzzTest.class.getResourceAsStream(resource))) {
            return new String(in.readAllBytes(), ISO_8859_1)
                    .lines()
                    .skip(1)
                    .map(line -> line.split("\\|", -1)[index])
                    .toList();
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
