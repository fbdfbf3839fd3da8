package dev.baton.tools.cutover;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GrantLineTest {
    private static final String TO = " TO `u`@`%`";

    private static String missing(String wanted, String... held) {
        GrantLine line = requireNonNull(GrantLine.parse(wanted))
                .missingFrom(Stream.of(held).map(GrantLine::parse).toList());
        return line == null ? "" : line.sql("`u`@`%`");
    }

    @Test
    void aLineComesBackAsItWas() {
        for (String line : List.of(
                "GRANT SELECT, CREATE TEMPORARY TABLES ON `a ON b`.`c`` TO d`" + TO + " WITH GRANT OPTION",
                "GRANT EXECUTE ON PROCEDURE `a`.`p`" + TO,
                "GRANT `r, s`@`%`, `t`@`h`" + TO + " WITH ADMIN OPTION",
                "GRANT PROXY ON ``@``" + TO,
                "GRANT USAGE ON `a`.*" + TO + " WITH GRANT OPTION",
                "REVOKE INSERT ON `mysql`.* FROM `u`@`%`")) {
            assertThat(missing(line)).isEqualTo(line);
            assertThat(missing(line, line)).isEmpty();
        }
    }

    @Test
    void aLongLineNeedsNoDeepStack() {
        String line = "GRANT " + "SOME_PRIVILEGE, ".repeat(2000) + "SELECT ON *.*" + TO;
        assertThat(missing(line)).isEqualTo(line);
    }

    @Test
    void onlyWhatIsLackingIsLeft() {
        assertThat(missing("GRANT USAGE ON *.*" + TO)).isEmpty();
        assertThat(missing("GRANT PROXY ON ''@'' TO 'u'@'%'", "GRANT PROXY ON ``@``" + TO))
                .isEmpty();
        assertThat(missing("GRANT SELECT ON `a`.*" + TO, "GRANT ALL PRIVILEGES ON `a`.*" + TO))
                .isEmpty();
        assertThat(missing("GRANT SELECT (a, b), INSERT ON `d`.`t` TO 'u'@'%'", "GRANT SELECT (`a`) ON `d`.`t`" + TO))
                .isEqualTo("GRANT SELECT (`b`), INSERT ON `d`.`t`" + TO);
        assertThat(missing("GRANT SELECT ON `a`.*" + TO + " WITH GRANT OPTION", "GRANT SELECT ON `a`.*" + TO))
                .endsWith("WITH GRANT OPTION");
    }
}
