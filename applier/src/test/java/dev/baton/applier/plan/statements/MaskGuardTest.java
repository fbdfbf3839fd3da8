package dev.baton.applier.plan.statements;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.rules.ColumnRules;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.plan.rules.RowRules;
import dev.baton.applier.schema.source.TableState;
import dev.baton.filters.TableName;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MaskGuardTest {
    private static final TableName TABLE = new TableName("shop", "t");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            MODIFY h_id BIGINT UNSIGNED                   | same
            MODIFY h_mail TEXT                            | same
            MODIFY a CHAR(3), MODIFY c_note TEXT          | same
            ADD h_new INT NOT NULL DEFAULT 0              | same
            ADD h_new CHAR(20) NOT NULL DEFAULT ''        | same
            ADD h_new DATE                                | same
            ADD c_new CHAR(9) NOT NULL AFTER a            | ADD c_new CHAR(9) NOT NULL DEFAULT _utf8mb4 X'78' AFTER a
            ADD c_new TEXT DEFAULT ('y')                  | ADD c_new TEXT DEFAULT (_utf8mb4 X'78')
            ADD n_new INT DEFAULT -1                      | ADD n_new INT DEFAULT NULL
            ADD h_new CHAR(20) DEFAULT '0'                | stop: a default that is not masked
            ADD n_new INT NOT NULL                        | stop: masks it with NULL
            MODIFY n_age INT NOT NULL                     | stop: masks it with NULL
            MODIFY h_id VARCHAR(20)                       | stop: the hashes of its values
            MODIFY h_pin CHAR(6)                          | stop: the hashes of its values
            CHANGE h_mail h_post TEXT COLLATE latin1_bin  | stop: the hashes of its values
            CONVERT TO CHARACTER SET latin1               | stop: the hashes of its values
            MODIFY head CHAR(2)                           | stop: would keep those values unmasked
            ADD b INT AUTO_INCREMENT UNIQUE               | stop: numbers the rows
            TRUNCATE PARTITION p0                         | stop: the rows of a partition
            """)
    void anAlterKeepsTheMaskedValuesOrStops(String clause, String expected) {
        String sql = "ALTER TABLE t " + clause;
        if (expected.startsWith("stop: ")) {
            assertThatThrownBy(() -> scene().outcome(sql))
                    .isInstanceOf(StopException.class)
                    .hasMessageContaining(expected.substring(6));
        } else {
            assertThat(scene().outcome(sql).replace("ALTER TABLE t ", "")).isEqualTo(expected);
        }
    }

    private static Scene scene() {
        Scene scene = new Scene("");
        List<ColumnRules.Mask> masks = Stream.of("shop.t.h\\_%:hash", "shop.t.n\\_%:null", "shop.t.c\\_%:'x'")
                .map(ColumnRules.Mask::parse)
                .toList();
        scene.rowAndColumnRules =
                new RowAndColumnRules(RowRules.NONE, new ColumnRules(List.of(), List.of(), masks, null), false);
        TableState table = TableState.fromText("""
                (h_id INT, a CHAR(2), h_mail VARCHAR(40), h_pin CHAR(4), n_age INT, c_note CHAR(5),
                head CHAR(2) AS (LEFT(h_mail, 2)) STORED, PRIMARY KEY (h_id)) COLLATE utf8mb4_bin""");
        scene.source = new SourceTables() {
            @Override
            public @Nullable TableState table(TableName name) {
                return name.equals(TABLE) ? table : null;
            }

            @Override
            public Set<TableName> names() {
                return Set.of(TABLE);
            }
        };
        return scene;
    }
}
