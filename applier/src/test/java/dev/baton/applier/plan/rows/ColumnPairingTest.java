package dev.baton.applier.plan.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rules.ColumnRules;
import dev.baton.applier.plan.types.Semantics;
import java.util.List;
import org.junit.jupiter.api.Test;

class ColumnPairingTest {
    private static final String GENERATED_KEY = "my_row_id BIGINT UNSIGNED AUTO_INCREMENT INVISIBLE PRIMARY KEY, ";
    private static final TestTable SOURCE = table("id INT, debit INT, credit INT");

    private final ApplierOptions.Builder options = ApplierOptions.builder("c");

    @Test
    void loggedNamesDecideInAnyCaseAndOrder() {
        assertThat(insert(SOURCE, "1, 2, 3", "CREDIT INT, own INT, id INT, debit INT"))
                .isEqualTo("3, -, 1, 2");
    }

    @Test
    void positionsDecideWithoutNamesOrUnderNativeSemantics() {
        assertThat(insert(SOURCE.withoutNames(), "1, 2, 3", "a INT, b INT, c INT, d INT"))
                .isEqualTo("1, 2, 3, -");
        options.semantics(Semantics.NATIVE);
        assertThat(insert(SOURCE, "1, 2, 3", "id INT, credit INT, debit INT")).isEqualTo("1, 2, 3");
    }

    @Test
    void aColumnWithoutAPlaceStopsUnlessTheSemanticsAreNative() {
        assertThatThrownBy(() -> insert(SOURCE, "1, 2, 3", "id INT, debit INT"))
                .hasMessageContaining("Column credit of the source's app.t has no place")
                .hasMessageContaining("--ignore-column=app.t.credit");
        options.semantics(Semantics.NATIVE);
        assertThat(insert(SOURCE, "1, 2, 3", "id INT, debit INT")).isEqualTo("1, 2");
    }

    @Test
    void anIgnoredColumnFeedsNothingEvenIfTheTargetHasIt() {
        options.columnRules(new ColumnRules(List.of("app.%.deb_t"), List.of(), List.of(), null));
        assertThat(insert(SOURCE, "1, 2, 3", "id INT, credit INT")).isEqualTo("1, 3");
        assertThat(insert(SOURCE, "1, 2, 3", "id INT, debit INT, credit INT")).isEqualTo("1, -, 3");
    }

    @Test
    void aRuleNeverGuessesItsColumnsPlace() {
        options.columnRules(new ColumnRules(List.of("app.t.debit"), List.of(), List.of(), null));
        assertThatThrownBy(() -> insert(SOURCE.withoutNames(), "1, 2, 3", "id INT, credit INT"))
                .hasMessageContaining("--ignore-column names a column of app.t");
    }

    @Test
    void aTableMustKeepAColumn() {
        options.columnRules(new ColumnRules(List.of("app.t.%"), List.of(), List.of(), null));
        assertThatThrownBy(() -> insert(SOURCE, "1, 2, 3", "id INT")).hasMessageContaining("No column of the source's");
    }

    @Test
    void positionsPassOverAGeneratedKeyThatOnlyOneSideHas() {
        assertThat(insert(table("a INT").withoutNames(), "5", GENERATED_KEY + "a INT"))
                .isEqualTo("-, 5");
        assertThat(insert(table(GENERATED_KEY + "a INT").withoutNames(), "1, 5", "a INT"))
                .isEqualTo("5");
    }

    private String insert(TestTable source, String row, String targetItems) {
        TestTable target = table(targetItems);
        List<RowRun> runs = new TestPlanning(options.build(), target).convert(source, source.insert(row));
        return target.show(runs.get(0).changes().get(0).after());
    }

    private static TestTable table(String items) {
        return TestTable.of("app.t", items);
    }
}
