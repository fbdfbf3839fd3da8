package dev.baton.applier.write.readahead;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.plan.rows.RowChange;
import dev.baton.applier.plan.rows.TestTable;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class TablePagesTest {
    private static final TestTable ITEMS = TestTable.of(
            "shop.items",
            "id INT PRIMARY KEY, kind INT, code VARCHAR(9), note INT, UNIQUE KEY code (code), KEY kind (kind),"
                    + " FOREIGN KEY (kind) REFERENCES shop.kinds (id)");
    private static final TablePages PAGES = new TablePages(
            ITEMS.definition(),
            List.of(
                    new TablePages.Index("PRIMARY", true, List.of(0)),
                    new TablePages.Index("code", true, List.of(2)),
                    new TablePages.Index("kind", false, List.of(1))));

    @Test
    void anInsertReadsEachIndexAndItsParent() {
        assertThat(reads(RowKind.INSERT, null, "1, 5, 'a''b', 0"))
                .containsExactly(
                        "items PRIMARY (id) IN ((1))",
                        "items code (code) IN ((_binary'a\\'b'))",
                        "items kind (kind,id) IN ((5,1))",
                        "kinds (id) IN ((5))");
    }

    @Test
    void anUpdateReadsOnlyTheIndexesThatItChanges() {
        assertThat(reads(RowKind.UPDATE, "1, 5, 'a', 0", "1, 5, 'a', 1"))
                .containsExactly("items PRIMARY (id) IN ((1))");
        assertThat(reads(RowKind.UPDATE, "1, 5, 'a', 0", "1, 6, 'a', 0"))
                .containsExactly(
                        "items PRIMARY (id) IN ((1))", "items kind (kind,id) IN ((5,1),(6,1))", "kinds (id) IN ((6))");
    }

    @Test
    void minimalImagesNameTheRowAndItsNewEntries() {
        assertThat(reads(RowKind.UPDATE, "1, -, -, -", "-, -, 'b', -"))
                .containsExactly("items PRIMARY (id) IN ((1))", "items code (code) IN ((_binary'b'))");
    }

    @Test
    void aDeleteReadsNoParentAndNoEntryWithNull() {
        assertThat(reads(RowKind.DELETE, "1, 5, NULL, 0", null))
                .containsExactly("items PRIMARY (id) IN ((1))", "items kind (kind,id) IN ((5,1))");
    }

    @Test
    void aLongValueOfAPrefixIndexIsNotSent() {
        TestTable notes = TestTable.of("shop.notes", "id INT PRIMARY KEY, body VARCHAR(5000)");
        TablePages pages = new TablePages(notes.definition(), List.of(new TablePages.Index("body", false, List.of(1))));
        List<RowChange> changes = List.of(
                new RowChange(Row.NONE, notes.row("1, '" + "a".repeat(4000) + "'")),
                new RowChange(Row.NONE, notes.row("2, 'b'")));

        assertThat(pages.queries(RowKind.INSERT, changes))
                .map(query -> new String(query.sql(), StandardCharsets.UTF_8))
                .singleElement()
                .asString()
                .endsWith(" IN ((_binary'b',2))");
    }

    private static List<String> reads(RowKind kind, String before, String after) {
        RowChange change = new RowChange(
                before == null ? Row.NONE : ITEMS.row(before), after == null ? Row.NONE : ITEMS.row(after));
        return PAGES.queries(kind, List.of(change)).stream()
                .map(query -> new String(query.sql(), StandardCharsets.UTF_8)
                        .replaceAll(".* FROM `shop`.|`|WHERE ", "")
                        .replaceAll("FORCE INDEX \\((\\w+)\\)", "$1"))
                .toList();
    }
}
