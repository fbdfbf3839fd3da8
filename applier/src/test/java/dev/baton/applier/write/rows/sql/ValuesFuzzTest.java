package dev.baton.applier.write.rows.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.JsonForm;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowLayout;
import dev.baton.applier.binlog.value.JsonText;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.types.FuzzedColumns;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.text.CellText;
import dev.baton.filters.TableName;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** What the decoder accepts can be shown, and becomes SQL in which every quote and bracket is closed. */
class ValuesFuzzTest {
    static Stream<byte[]> cells() {
        return FuzzedColumns.seeds(1);
    }

    /** An array, an object with a decimal, a large array with a double, a TIME and a DATETIME. */
    static Stream<byte[]> documents() {
        return Stream.of(
                        "0202000d000601000c0a00026127",
                        "00010012000b0001000f0c0061f60403028119",
                        "0301000000150000000b0d000000000000000000f83f",
                        "0f0b080000000080020000",
                        "0f0c08000000000042b219")
                .map(HexFormat.of()::parseHex);
    }

    @MethodSource("cells")
    @FuzzTest
    void cell(byte[] input) {
        if (input.length < FuzzedColumns.LENGTH) {
            return;
        }
        ByteReader in = new ByteReader(input, 0, input.length);
        ColumnDefinition column = FuzzedColumns.column(in);
        byte[] value = FuzzedColumns.value(column.wire(), in);
        if (value == null) {
            return;
        }
        RowLayout layout = new RowLayout(List.of(column.wire()));
        ByteSink image = new ByteSink()
                .u8(0)
                .littleEndian(value.length, column.wire().prefixLength())
                .bytes(value);
        Cells cells = new Cells(layout).load(new Row(layout.all(), ColumnSet.NONE, image.toArray(), 0, image.size()));
        new CellText(column).read(cells, 0);
        ColumnSql writer = new ColumnSql(new TableName("d", "t"), 0, column);
        ByteSink sql = new ByteSink();
        try {
            writer.store(sql, cells);
            writer.matchExactly(sql.u8(' '), cells);
            assertClosed(sql);
        } catch (StopException e) {
            assertThat(e).hasMessageContaining("which plain SQL cannot store");
        }
    }

    @MethodSource("documents")
    @FuzzTest
    void json(byte[] document) {
        try {
            JsonForm.check(document, 0, document.length);
        } catch (StopException e) {
            assertThat(e).hasMessageContaining("damaged");
            return;
        }
        assertThat(JsonText.document(document, 0, document.length)).hasSizeLessThan(200 * (document.length + 1));
        ByteSink sql = new ByteSink();
        try {
            JsonSql.document(sql, document, 0, document.length);
            assertClosed(sql);
        } catch (UnstorableException e) {
            assertThat(e).hasMessageContaining("JSON");
        }
    }

    private static void assertClosed(ByteSink sql) {
        boolean quoted = false;
        boolean escaped = false;
        int depth = 0;
        for (byte next : sql.toArray()) {
            if (!escaped && next == '\'') {
                quoted = !quoted;
            } else if (!quoted) {
                depth += next == '(' ? 1 : next == ')' ? -1 : 0;
                assertThat(depth >= 0 && next >= ' ' && next != ';').isTrue();
            }
            escaped = quoted && !escaped && next == '\\';
        }
        assertThat(quoted).isFalse();
        assertThat(depth).isZero();
    }
}
