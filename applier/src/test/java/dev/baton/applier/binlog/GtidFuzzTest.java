package dev.baton.applier.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import java.util.UUID;
import org.junit.jupiter.params.provider.ValueSource;

/** Any text is refused in words of our own, or gives a set that survives both of its forms. */
class GtidFuzzTest {
    private static final String UUID = "3e11fa47-71ca-11e1-9e33-c80aa9429562";

    @ValueSource(
            strings = {
                UUID + ":1-5:11:tag:7-9,\n" + UUID + ":4-12",
                UUID + ":9223372036854775806",
                UUID + ":9223372036854775807",
                UUID + ":1-9999999999999999999"
            })
    @FuzzTest
    void text(@NotNull String text) {
        GtidSet set;
        try {
            set = GtidSet.parse(text);
        } catch (IllegalArgumentException e) {
            assertThat(e).isExactlyInstanceOf(IllegalArgumentException.class);
            return;
        }
        byte[] binary = set.encode();
        assertThat(GtidSet.decode(new ByteReader(binary, 0, binary.length))).isEqualTo(set);
        assertThat(GtidSet.parse(set.toString())).isEqualTo(set);
        assertThat(set.minus(set.withoutTags()).union(set.withoutTags())).isEqualTo(set);
    }
}
