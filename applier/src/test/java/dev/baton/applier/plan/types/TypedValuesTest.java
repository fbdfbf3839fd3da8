package dev.baton.applier.plan.types;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.plan.rows.TestTable;
import org.junit.jupiter.api.Test;

class TypedValuesTest {
    @Test
    void readsEscapesInAStringAsMysqlDoes() {
        assertThat(TypedValues.encode(
                        TestTable.of("d.t", "c VARBINARY(9)")
                                .definition()
                                .columns()
                                .get(0),
                        "'\\b\\Z\\_'"))
                .containsExactly(4, '\b', 0x1A, '\\', '_');
    }
}
