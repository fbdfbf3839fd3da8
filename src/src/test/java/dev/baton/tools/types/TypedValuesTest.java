package dev.baton.tools.types;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TypedValuesTest {
    @Test
    void readsEscapesInAStringAsMysqlDoes() {
        assertThat(TypedValues.encode(Declaration.column("c", "VARBINARY(9)"), "'\\b\\Z\\_'"))
                .containsExactly(4, '\b', 0x1A, '\\', '_');
    }
}
