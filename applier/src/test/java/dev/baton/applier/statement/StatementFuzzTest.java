package dev.baton.applier.statement;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.binlog.EventType;
import dev.baton.applier.error.StopException;
import dev.baton.applier.types.Semantics;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;

/** Whatever the bytes, planning ends with a plan or a stop. */
@Timeout(value = 120, threadMode = ThreadMode.SEPARATE_THREAD)
class StatementFuzzTest {
    private static final List<String> HAZARDS =
            List.of("(", ")", ",", ".", "'", "`", "\"", "\\", "/*", "/*!", "*/", "@", "{ OJ", "#", "\u0095", "*", ";");
    private static final List<String> RULES =
            List.of("", "do-table=shop.a", "ignore-table=shop.b rewrite-db=crm->c2", "wild-do-table=shop.x%");

    private final Random random = new Random(1);

    @Test
    void mangledStatements() throws IOException {
        List<String> seeds = new ArrayList<>();
        seeds.addAll(column("changed-tables.txt", 0));
        seeds.addAll(column("outcomes.txt", 1));
        seeds.addAll(column("edits.txt", 1));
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
            planned += succeeds(sql, () -> randomScene().plan(sql.getBytes(ISO_8859_1))) ? 1 : 0;
        }
        assertThat(planned).isBetween(rounds / 2, rounds - 1);
    }

    @Test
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
