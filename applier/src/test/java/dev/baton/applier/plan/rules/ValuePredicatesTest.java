package dev.baton.applier.plan.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValuePredicatesTest {
    @ParameterizedTest
    @ValueSource(strings = {"2025-31-12", "2025-01-32", "2025-01-01 24:00", "2025-01-01 10:60", "2025-01-01 10:00:75"})
    void refusesFieldsThatWouldRunIntoTheNext(String text) {
        assertThatThrownBy(() -> moment(text, true)).hasMessageContaining("needs a value such as");
    }

    @Test
    void takesTheExtremesOfEachField() {
        assertThat(moment("0000-00-00", true)).isZero();
        assertThat(moment("2025-12-31 23:59:59.999999", true)).isLessThan(moment("2026-1-1", true));
        assertThat(moment("-838:59:59", false)).isLessThan(moment("0:00", false));
        assertThatThrownBy(() -> moment("10:75", false)).hasMessageContaining("needs a value such as");
    }

    private static long moment(String text, boolean hasDate) {
        return ValuePredicates.moment(new Condition.Literal(text, true), hasDate);
    }
}
