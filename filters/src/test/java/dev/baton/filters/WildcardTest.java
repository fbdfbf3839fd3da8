package dev.baton.filters;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WildcardTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            a%,      a.b.c, false, true
            a\\_b,   axb,   false, false
            a\\_b,   a_b,   false, true
            a\\,     a\\,   false, true
            shop,    SHOP,  false, false
            shop,    SHOP,  true,  true
            caf_,    café,  false, false
            caf__,   café,  false, true
            caf_,    café,  true,  true
            CAFÉ,    café,  true,  true
            cafe,    café,  true,  false
            """)
    void followsLike(String pattern, String text, boolean ignoreCase, boolean matches) {
        assertThat(new Wildcard(pattern, ignoreCase).matches(text)).isEqualTo(matches);
    }

    @Test
    void agreesWithARegularExpression() {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            String pattern = randomText(random, "ab%_");
            String text = randomText(random, "ab");
            assertThat(new Wildcard(pattern, false).matches(text))
                    .as("%s on %s", pattern, text)
                    .isEqualTo(text.matches(pattern.replace("%", ".*").replace('_', '.')));
        }
    }

    @Test
    void aLiteralMatchesOnlyItself() {
        Random random = new Random(2);
        for (int i = 0; i < 5_000; i++) {
            String one = randomText(random, "a%_\\");
            String other = randomText(random, "a%_\\");
            Wildcard literal = new Wildcard(Wildcard.literal(one), false);
            assertThat(literal.matches(one)).isTrue();
            assertThat(literal.matches(other)).isEqualTo(one.equals(other));
        }
    }

    @Test
    @Timeout(10)
    void neverBacktracks() {
        assertThat(new Wildcard("%a".repeat(100) + "b", false).matches("a".repeat(5_000)))
                .isFalse();
    }

    private static String randomText(Random random, String alphabet) {
        StringBuilder text = new StringBuilder();
        random.ints(random.nextInt(7), 0, alphabet.length()).forEach(i -> text.append(alphabet.charAt(i)));
        return text.toString();
    }
}
