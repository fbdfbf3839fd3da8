package dev.baton.applier.plan.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rules.ColumnRules;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.plan.types.TypeConversion;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RowConverterTest {
    private static final TestTable SOURCE = table("id INT PRIMARY KEY, n INT, s VARCHAR(9)");

    private final ApplierOptions.Builder options =
            ApplierOptions.builder("c").conversions(Set.of(TypeConversion.ALL_LOSSY, TypeConversion.ALL_NON_LOSSY));

    @Test
    void rowsOfEqualTablesAreNotCopied() {
        RowsEvent rows = SOURCE.update("1, 2, 'a'", "1, NULL, 'é'");
        List<RowRun> runs = new TestPlanning(options.build(), SOURCE).convert(SOURCE, rows);
        assertThat(SOURCE.show(runs)).containsExactly("UPDATE 1, 2, 'a' -> 1, NULL, 'é'");
        assertThat(runs.get(0).changes().get(0).after().bytes())
                .isSameAs(rows.event().bytes());
    }

    @Test
    void valuesAreConvertedAndPutInTheTargetsOrder() {
        assertThat(convert(
                        SOURCE.insert("1, -2, 'é'", "2, NULL, NULL"),
                        "s TEXT CHARSET latin1, n BIGINT, id SMALLINT PRIMARY KEY"))
                .containsExactly("INSERT 'é', -2, 1", "INSERT NULL, NULL, 2");
    }

    @Test
    void aConversionNeedsItsFlag() {
        options.conversions(Set.of(TypeConversion.ALL_LOSSY));
        assertThatThrownBy(() -> convert(SOURCE.insert("1, 2, 'a'"), "id INT PRIMARY KEY, n BIGINT, s VARCHAR(9)"))
                .hasMessageContaining("add ALL_NON_LOSSY");
    }

    @Test
    void anAlteredValueStopsUnlessItsLossIsAllowed() {
        String narrow = "id INT PRIMARY KEY, n TINYINT, s VARCHAR(9)";
        RowsEvent rows = SOURCE.insert("1, 31415, 'a'");
        assertThatThrownBy(() -> convert(rows, narrow))
                .hasMessageContaining("--allow-loss=app.t.n")
                .hasMessageNotContaining("31415");
        options.allowedLoss(List.of("app.t.n"));
        assertThat(convert(rows, narrow)).containsExactly("INSERT 1, 127, 'a'");
        options.allowedLoss(List.of()).semantics(Semantics.NATIVE);
        assertThat(convert(rows, narrow)).containsExactly("INSERT 1, 127, 'a'");
    }

    @Test
    void ofABeforeImageOnlyWhatFindsTheRowMustBeExact() {
        RowsEvent rows = SOURCE.delete("1, 1000, 'a'");
        assertThat(convert(rows, "id INT PRIMARY KEY, n TINYINT, s VARCHAR(9)")).containsExactly("DELETE 1, 127, 'a'");
        assertThatThrownBy(() -> convert(rows, "id INT, n TINYINT, s VARCHAR(9)"))
                .hasMessageContaining("cannot hold");
    }

    @Test
    void nullStopsAtANotNullColumn() {
        assertThatThrownBy(() ->
                        convert(SOURCE.insert("1, NULL, 'a'"), "id INT PRIMARY KEY, n INT NOT NULL, s VARCHAR(9)"))
                .hasMessageContaining("Column n of app.t is NOT NULL on the target");
    }

    @Test
    void minimalImagesKeepTheirColumns() {
        assertThat(convert(SOURCE.update("1, -, -", "-, -, 'b'"), "s VARCHAR(9), n INT, id BIGINT PRIMARY KEY"))
                .containsExactly("UPDATE -, -, 1 -> 'b', -, -");
    }

    @Test
    void anUpdateOfIgnoredColumnsAloneIsLeftOut() {
        options.columnRules(new ColumnRules(List.of("app.t.s"), List.of(), List.of(), null));
        assertThat(convert(SOURCE.update("1, -, -", "-, -, 'b'"), "id INT PRIMARY KEY, n INT"))
                .isEmpty();
    }

    @Test
    void aRowThatOnlyIgnoredColumnsNameStops() {
        options.columnRules(new ColumnRules(List.of("app.t.id"), List.of(), List.of(), null));
        assertThatThrownBy(() -> convert(SOURCE.delete("1, -, -"), "n INT, s VARCHAR(9)"))
                .hasMessageContaining("names a row of app.t");
    }

    private List<String> convert(RowsEvent rows, String targetItems) {
        TestTable target = table(targetItems);
        return target.show(new TestPlanning(options.build(), target).convert(SOURCE, rows));
    }

    private static TestTable table(String items) {
        return TestTable.of("app.t", items);
    }
}
