package dev.baton.it.types;

import static org.assertj.core.api.SoftAssertions.assertSoftly;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Text in every character set is transcoded as the server does it. {@code -Dbaton.types.allCharacters=true} is thorough. */
class CharsetsIT {
    private static final int PAGE = 256;
    private static final String UNICODE = "LONGTEXT CHARACTER SET utf8mb4";

    @Test
    void transcodesToAndFromEveryCharset() {
        Topology servers = Topology.fresh();
        assumeTrue(servers.source().isAtLeast("8.0"), "older sources log no charsets");
        List<TypePair> pairs = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        try (Session session = servers.source().session()) {
            String text = Session.quoteText(sample());
            for (String charset : session.column(
                    "SELECT character_set_name FROM information_schema.character_sets WHERE character_set_name <> 'binary'")) {
                String type = "LONGTEXT CHARACTER SET " + charset;
                String unicode = "CONVERT(CONVERT(%s USING %s) USING utf8mb4)".formatted(text, charset);
                String encoded = "CONVERT(%s USING %s)".formatted(unicode, charset);
                pairs.add(new TypePair("from_" + charset, type, UNICODE, List.of(encoded)));
                expected.add(session.value("SELECT HEX(CONVERT(" + encoded + " USING utf8mb4))"));
                pairs.add(new TypePair("into_" + charset, UNICODE, type, List.of(unicode)));
                expected.add(session.value("SELECT HEX(" + encoded + ")"));
            }
        }
        PairTables.create(servers.source(), pairs, TypePair::sourceType).fill();
        PairTables target = PairTables.create(servers.target(), pairs, TypePair::targetType);

        servers.catchUp().assertSuccess();

        List<String> stored = target.stored();
        assertSoftly(softly -> {
            for (int i = 0; i < pairs.size(); i++) {
                softly.assertThat(stored.get(i).equals(expected.get(i)))
                        .as(pairs.get(i).toString())
                        .isTrue();
            }
        });
    }

    /** Latin, Cyrillic, punctuation, kana, Han, half-width forms and emoji; or the whole basic plane and emoji. */
    private static String sample() {
        IntStream pages = Boolean.getBoolean("baton.types.allCharacters")
                ? IntStream.range(0, PAGE)
                : IntStream.of(0x00, 0x01, 0x04, 0x20, 0x30, 0x4E, 0xFF);
        int[] codePoints = IntStream.concat(pages, IntStream.of(0x1F6))
                .flatMap(page -> IntStream.range(page * PAGE, (page + 1) * PAGE))
                .filter(codePoint -> Character.getType(codePoint) != Character.SURROGATE)
                .toArray();
        return new String(codePoints, 0, codePoints.length);
    }
}
