package dev.baton.applier.plan.statements;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.rules.ColumnRules;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.plan.rules.RowRules;
import dev.baton.applier.schema.source.SourceSchema;
import dev.baton.applier.schema.source.TableState;
import dev.baton.filters.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

/** What becomes of DDL under rules on tables, columns and rows. */
class DdlAdapterTest {
    private static final long STRICT = 1 << 21;
    private static final Map<String, String> SOURCE = Map.of(
            "c",
            """
                    (id INT, secret VARCHAR(9), hint INT AS (LENGTH(secret)), a INT, phone CHAR(9), f INT, PRIMARY KEY (id),
                    KEY a (a, secret), KEY f (f), CONSTRAINT c_ibfk_1 FOREIGN KEY (f) REFERENCES shop.hidden (id))""",
            "o",
            "(id INT, region CHAR(2), n INT, twice INT AS (2 * n), secret INT, PRIMARY KEY (id))",
            "k",
            "(id INT, a INT, b INT)",
            "log",
            "(id INT)",
            "_log_gho",
            "(id INT)",
            "_c_gho",
            "(id INT)");

    static Scene scene() {
        Scene scene = new Scene("ignore-table=shop.hidden").sqlMode(STRICT);
        scene.rowAndColumnRules = new RowAndColumnRules(
                new RowRules(
                        List.of(RowRules.Keep.parse("shop.o: region = 'eu' AND twice > 0")),
                        List.of(RowRules.Ignore.parse("shop.log:delete"))),
                new ColumnRules(
                        List.of("shop.c.secret%", "shop.new.secret"),
                        List.of(ColumnRules.Keep.parse("shop.k:id,a")),
                        List.of(ColumnRules.Mask.parse("shop.c.phone:null")),
                        null),
                false);
        SourceSchema schema = new SourceSchema(true, false);
        SOURCE.forEach((name, text) ->
                schema.put(new TableName("shop", name), TableState.fromText(text + " COLLATE utf8mb4_bin")));
        scene.source = new SourceTables() {
            @Override
            public @Nullable TableState table(TableName name) {
                return schema.table(name);
            }

            @Override
            public Set<TableName> names() {
                return SOURCE.keySet().stream()
                        .map(name -> new TableName("shop", name))
                        .collect(Collectors.toSet());
            }
        };
        Map.of(
                        "c",
                        "(id INT, a INT, phone CHAR(9), f INT, PRIMARY KEY (id), KEY f (f))",
                        "o",
                        "(id INT)",
                        "k",
                        "(id INT, a INT)",
                        "v",
                        "(id INT)",
                        "log",
                        "(id INT)")
                .forEach((name, text) -> scene.definitions.put(new TableName("shop", name), "CREATE TABLE t " + text));
        return scene;
    }

    @ParameterizedTest
    @CsvFileSource(resources = "adapted.txt", delimiter = '|')
    void leavesOutWhatTheRulesDo(String sql, String expected) {
        if (expected.startsWith("stop: ")) {
            assertThatThrownBy(() -> scene().outcome(sql))
                    .isInstanceOf(StopException.class)
                    .hasMessageContaining(expected.substring(6));
        } else {
            assertThat(scene().outcome(sql).replace("( ", "(")).isEqualTo(expected);
        }
    }

    @Test
    void aCascadeThatTheSourceDoesNotLogStops() {
        String sql = "ALTER TABLE c ADD FOREIGN KEY (f) REFERENCES hidden (id) ON DELETE CASCADE";
        Scene scene = scene();
        assertThat(scene.outcome(sql)).isEqualTo("skip");
        scene.sourceVersion = 80400;
        assertThatThrownBy(() -> scene.outcome(sql)).hasMessageContaining("does not log its cascades");
    }

    @Test
    void withoutTheSourcesDefinitionNothingIsGuessed() {
        Scene scene = scene();
        scene.source = SourceTables.UNKNOWN;
        assertThat(scene.outcome("ALTER TABLE c ADD b INT AFTER secret")).isEqualTo("ALTER TABLE c ADD b INT");
        assertThatThrownBy(() -> scene.outcome("ALTER TABLE o MODIFY region CHAR(9)"))
                .hasMessageContaining("--keep-rows");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            backup (id INT, secret INT)                                   | --ignore-column=shop.backup.secret
            backup (phone CHAR(9), total INT)                             | --ignore-column=shop.backup.phone
            backup (hint INT)                                             | --ignore-column=shop.backup.hint
            backup (b INT)                                                | which the rules hide in shop.k
            new (id INT, region CHAR(2), n INT, twice INT, secret INT)    | --keep-rows
            backup (id INT, total INT)                                    |
            new (id INT, secret INT)                                      |
            """)
    void aTableThatAQueryFillsNeedsARuleForHiddenNames(String table, @Nullable String stop) {
        Scene scene = scene();
        scene.origin = StatementPlanner.Origin.TRANSACTION;
        String sql = "CREATE TABLE " + table + " START TRANSACTION";
        if (stop == null) {
            assertThat(scene.outcome(sql)).startsWith("CREATE TABLE").doesNotContain("secret");
        } else {
            assertThatThrownBy(() -> scene.outcome(sql)).hasMessageContaining(stop);
        }
    }
}
