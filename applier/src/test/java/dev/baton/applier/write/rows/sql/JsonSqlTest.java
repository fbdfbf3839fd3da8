package dev.baton.applier.write.rows.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.error.StopException;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JsonSqlTest {
    /** An array of the unsigned number 1 and the string a'. */
    private static final byte[] ARRAY = HexFormat.of().parseHex("0202000d000601000c0a00026127");

    private static String sql(byte[] document) {
        ByteSink out = new ByteSink();
        JsonSql.document(out, document, 0, document.length);
        return new String(out.toArray(), UTF_8);
    }

    @Test
    void onlyWhatTextWouldChangeIsTyped() {
        assertThat(sql(ARRAY)).isEqualTo("JSON_ARRAY(CAST(1 AS UNSIGNED),CAST(_utf8mb4'\"a\\'\"' AS JSON))");
        assertThat(sql(new byte[0])).isEqualTo("CAST(_utf8mb4'null' AS JSON)");
    }

    @Test
    void anArrayThatHoldsItselfIsDamaged() {
        assertThatThrownBy(() -> sql(HexFormat.of().parseHex("0201000700020000")))
                .isInstanceOf(StopException.class)
                .hasMessageContaining("malformed JSON");
    }

    @Test
    void damageIsReadOrRefusedButNeverCrashes() {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            byte[] damaged = ARRAY.clone();
            for (int hits = 0; hits < 3; hits++) {
                damaged[random.nextInt(damaged.length)] = (byte) random.nextInt(random.nextBoolean() ? 17 : 256);
            }
            Throwable failure = catchThrowable(() -> sql(damaged));
            if (failure != null) {
                assertThat(failure).isInstanceOfAny(StopException.class, UnstorableException.class);
            }
        }
    }
}
