package dev.baton.applier.merge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.plan.statements.Clause;
import dev.baton.applier.plan.statements.ColumnSpec;
import dev.baton.applier.schema.sql.Dialect;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClauseTimingTest {
    private static final Dialect DIALECT = new Dialect(46, "utf8mb4", 0, 90700);
    private static final String TABLE = """
            CREATE TABLE `t` (
              `n` int NOT NULL DEFAULT '-1',
              `s` varchar(10) DEFAULT NULL,
              `l` varchar(10) CHARACTER SET latin1 COLLATE latin1_swedish_ci DEFAULT NULL,
              `d` decimal(6,2) DEFAULT '1.50',
              `e` enum('a','b') DEFAULT NULL,
              `t` timestamp NULL DEFAULT CURRENT_TIMESTAMP,
              KEY `n` (`n`)
            ) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci""";

    private static List<Clause> clauses(String sql) {
        return Clause.allOf(sql.getBytes(UTF_8), DIALECT);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ADD x INT, ADD INDEX (x), DROP INDEX n, ALGORITHM=INPLACE | FIRST, FIRST, FIRST
            ADD (x INT, y INT)                                  | FIRST, FIRST
            ADD x INT, ADD UNIQUE (x)                           | FIRST, LAST
            ADD x INT UNIQUE                                    | LAST
            DROP n, RENAME COLUMN s TO n                        | LAST, LAST
            DROP PRIMARY KEY, ADD CONSTRAINT CHECK (n > 0)      | LAST, LAST
            MODIFY n BIGINT NOT NULL DEFAULT -1                 | FIRST
            MODIFY n INTEGER DEFAULT -1                         | FIRST
            MODIFY n SMALLINT NOT NULL DEFAULT -1               | LAST
            MODIFY n INT NOT NULL                               | LAST_DEFAULT
            MODIFY n BIGINT UNSIGNED NOT NULL DEFAULT 1         | LAST_OPAQUE
            CHANGE s name VARCHAR(20) COMMENT 'not null'        | FIRST
            MODIFY s TEXT                                       | FIRST
            MODIFY s CHAR(20)                                   | LAST
            MODIFY s VARCHAR(20) NOT NULL                       | LAST
            MODIFY s VARCHAR(20) COLLATE utf8mb4_bin            | LAST
            MODIFY l VARCHAR(20)                                | LAST_OPAQUE
            MODIFY d NUMERIC(8, 3) DEFAULT 1.50                 | FIRST
            MODIFY d DECIMAL(6, 3) DEFAULT 1.50                 | LAST
            MODIFY e ENUM('a', 'b', 'c')                        | FIRST
            MODIFY e ENUM('b', 'a')                             | LAST_OPAQUE
            MODIFY t TIMESTAMP(3) NULL DEFAULT NOW(3)           | FIRST
            ALTER n SET DEFAULT 2                               | LAST_DEFAULT
            CONVERT TO CHARACTER SET latin1                     | LAST_OPAQUE
            """)
    void aClauseRunsFirstOnlyIfEveryShardsRowsStillFit(String sql, String expected) {
        assertThat(ClauseTiming.of(clauses("ALTER TABLE t " + sql), ColumnSpec.allOf(TABLE, 90700), List.of()))
                .hasToString("[" + expected + "]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ALTER TABLE t ADD COLUMN `X` integer /* new */ | alter table s.t add x INT;          | true
            CREATE UNIQUE INDEX u ON t (a) LOCK=NONE       | ALTER TABLE t ADD UNIQUE KEY u (a)  | true
            DROP INDEX u ON t                              | ALTER TABLE t DROP KEY `u`          | true
            ALTER TABLE t ADD x CHAR DEFAULT 'a'           | ALTER TABLE t ADD x CHAR DEFAULT 'A' | false
            ALTER TABLE t ADD x INT                        | ALTER TABLE t ADD x INT FIRST       | false
            """)
    void spellingDoesNotTellTwoClausesApart(String one, String other, boolean same) {
        Clause stored = Clause.parse(clauses(one).get(0).sql(), DIALECT);

        assertThat(stored.key().equals(clauses(other).get(0).key())).isEqualTo(same);
    }
}
