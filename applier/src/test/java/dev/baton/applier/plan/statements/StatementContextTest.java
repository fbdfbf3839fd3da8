package dev.baton.applier.plan.statements;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.EventType;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementContextTest {
    @ParameterizedTest
    @CsvSource(quoteCharacter = '"', textBlock = """
            0, e927,             0, _latin1 X'e927' COLLATE `latin1_swedish_ci`
            1, 000000000000f83f, 0, 1.5E0
            2, ffffffffffffffff, 0, -1
            2, ffffffffffffffff, 1, CAST(18446744073709551615 AS UNSIGNED)
            4, 03028132,         0, 1.50
            4, 010087,           0, 7.
            """)
    void aUserVariableKeepsItsType(int type, String hex, int flags, String value) {
        byte[] bytes = HexFormat.of().parseHex(hex);
        ByteSink body = new ByteSink().littleEndian(3, 4).text("a`b").u8(0).u8(type);
        body.littleEndian(Scene.LATIN1, 4)
                .littleEndian(bytes.length, 4)
                .bytes(bytes)
                .u8(flags);
        assertThat(sql(EventType.USER_VAR, body)).isEqualTo("SET @`a``b`=" + value);
    }

    @Test
    void countersAndSeedsAreUnsigned() {
        assertThat(sql(EventType.INTVAR, new ByteSink().u8(2).littleEndian(-1, 8)))
                .isEqualTo("SET insert_id=18446744073709551615");
        assertThat(sql(EventType.RAND, new ByteSink().littleEndian(1, 8).littleEndian(2, 8)))
                .isEqualTo("SET rand_seed1=1,rand_seed2=2");
    }

    private static String sql(int type, ByteSink body) {
        return StatementContext.sql(Scene.event(type, body.toArray()), new Scene(""));
    }
}
