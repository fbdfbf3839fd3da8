package dev.baton.io.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.applier.binlog.GtidSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StartTest {
    @Test
    void readsEveryForm() {
        String set = "3e11fa47-71ca-11e1-9e33-c80aa9429562:1-5";
        assertThat(Start.parse("earliest")).isEqualTo(new Start.Earliest());
        assertThat(Start.parse("latest")).isEqualTo(new Start.Latest());
        assertThat(Start.parse("gtids:" + set)).isEqualTo(new Start.Gtids(GtidSet.parse(set)));
        assertThat(Start.parse("binlog.000007:158")).isEqualTo(new Start.At("binlog.000007", 158));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "copies", "binlog.000007", "binlog.000007:3", ":4", "f:99999999999999999999", "gtids:7"})
    void refusesAllElse(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> Start.parse(text)).withMessageStartingWith("'");
    }
}
