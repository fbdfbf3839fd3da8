package dev.baton.applier.plan.statements;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.schema.sql.Dialect;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OlderSyntaxTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        CREATE TABLE t (rank INT, `of` INT) COMMENT 'rank' | CREATE TABLE t (`rank` INT, `of` INT) COMMENT 'rank'
        CREATE DEFINER=a@b FUNCTION f(function INT) RETURN ROW(row, 1) = @rank | CREATE DEFINER=a@b FUNCTION f(`function` INT) RETURN ROW(`row`, 1) = @rank
        CREATE TRIGGER g AFTER INSERT ON t FOR EACH ROW DO rows | CREATE TRIGGER g AFTER INSERT ON t FOR EACH ROW DO `rows`
        CREATE VIEW v AS SELECT a FROM t GROUP BY f(a, b) DESC, rank HAVING a LIMIT 1 | CREATE VIEW v AS SELECT a FROM t GROUP BY f(a, b) , `rank` HAVING a ORDER BY f(a, b) DESC, `rank` LIMIT 1
        CREATE VIEW v AS SELECT (SELECT a FROM t GROUP BY a DESC) | CREATE VIEW v AS SELECT (SELECT a FROM t GROUP BY a ORDER BY a DESC )
        CREATE VIEW v AS SELECT a FROM t GROUP BY a DESC ORDER BY b DESC | CREATE VIEW v AS SELECT a FROM t GROUP BY a ORDER BY b DESC
        CREATE VIEW v AS SELECT 1 UNION SELECT a FROM t GROUP BY a ASC | CREATE VIEW v AS SELECT 1 UNION SELECT a FROM t GROUP BY a
        """)
    void a57StatementIsRewrittenAndALaterOneIsNot(String logged, String expected) {
        assertThat(rewrite(logged, 50744)).isEqualToNormalizingWhitespace(expected);
        assertThat(rewrite(logged, 80040)).isEqualTo(logged);
    }

    private static String rewrite(String sql, int version) {
        return new String(OlderSyntax.rewrite(sql.getBytes(UTF_8), Dialect.own(90700), version), UTF_8);
    }
}
