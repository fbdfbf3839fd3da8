package dev.baton.applier.plan.statements;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.schema.sql.Dialect;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EditedTextTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE t SELECT 1",
                "CREATE TABLE t (a INT) AS (SELECT 1)",
                "CREATE TABLE t AS TABLE u",
                "CREATE TEMPORARY TABLE t TABLE u",
                "CREATE TABLE t (TABLE u)",
                "CREATE TABLE t VALUES ROW(1)"
            })
    void findsEachKindOfQueryThatFillsANewTable(String sql) {
        assertThat(text(sql).holdsQuery()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE t (`select` INT, `table` INT COMMENT 'select')",
                "CREATE TEMPORARY TABLE t LIKE u",
                "CREATE TABLE t (a INT) PARTITION BY LIST (a) (PARTITION p VALUES IN (1))"
            })
    void takesNoNameOrStringForAQuery(String sql) {
        assertThat(text(sql).holdsQuery()).isFalse();
    }

    private static EditedText text(String sql) {
        return new EditedText(sql.getBytes(UTF_8), Dialect.own(90700));
    }
}
