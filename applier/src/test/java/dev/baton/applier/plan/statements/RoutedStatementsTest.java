package dev.baton.applier.plan.statements;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

class RoutedStatementsTest {
    @ParameterizedTest
    @CsvFileSource(resources = "routes.txt", delimiter = '|')
    void takesTheRoutedNamesAndTheSourceColumn(String options, String sql, String expected) {
        assertThat(new Scene(options).outcome(sql))
                .isEqualTo(
                        expected.replace("ORIGIN", "VARCHAR(194) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            source-column=o | CREATE TABLE t (O INT) | of its own
            source-column=o | CREATE TABLE t (p INT REFERENCES p (id)) | inline
            source-column=o | CREATE TABLE t (p INT, FOREIGN KEY (p) REFERENCES p (id) ON DELETE SET NULL) | NULL
            source-column=o route=%.t%->m.t route=%.p%->m.p | ALTER TABLE t1 ADD FOREIGN KEY (p) REFERENCES p1 (id) | different origins
            """)
    void stopsWhereTheSourceColumnHasNoPlace(String options, String sql, String reason) {
        assertThatThrownBy(() -> new Scene(options).outcome(sql)).hasMessageContaining(reason);
    }
}
