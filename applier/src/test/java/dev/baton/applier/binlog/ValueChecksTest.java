package dev.baton.applier.binlog;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueChecksTest {
    private static final String POINT = "0101000000000000000000f03f0000000000000040";

    @ParameterizedTest(name = "{0}: {4}")
    @CsvSource({
        "VARCHAR, 2, 6162, 616263, longer than the column",
        "CHAR, 0, '', 61, longer than the column",
        "DECIMAL, 2, e3, e4, three digits",
        "DECIMAL, 10, 76c4653600, 76c46535ff, a negative group of ten digits",
        "FLOAT, 4, ffff7f7f, 0000807f, infinite",
        "DOUBLE, 8, 0000000000000080, 000000000000f87f, not a number",
        "DATE, 0, 9f1f4e, bf1f4e, month 13",
        "DATE, 0, 000000, 00204e, year 10000",
        "TIME, 0, 4b9105, 4b9104, second 60 before zero",
        "TIME, 2, 80000063, 80000064, a whole second in the fraction",
        "TIME, 0, b46efb, b47000, hour 839",
        "DATETIME, 0, fef3ff7efb, fef3ff8000, hour 24",
        "DATETIME, 0, 8000000000, 7fffffffff, negative",
        "TIMESTAMP, 6, 7fffffff0f423f, 7fffffff0f4240, a whole second in the fraction",
        "OLD_TIME, 0, 3b0000, 3c0000, second 60",
        "OLD_DATETIME, 0, 7787d105f15a0000, 7887d105f15a0000, second 60",
        "VECTOR, 4, 0000803f, 0000803f00, a part of a number",
        "GEOMETRY, 4, 00000000" + POINT + ", 00000000" + POINT + "00, bytes left over",
        "GEOMETRY, 4, 00000000010700000001000000" + POINT + ", 000000000107000000ffffffff" + POINT + ", parts missing",
        "GEOMETRY, 4, '', 000000000102000000ffffffff, points missing",
        "JSON, 4, 0402, 0403, a fourth word",
        "JSON, 4, 0200000400, 0200000500, a size beyond the value",
        "JSON, 4, 0201000700050100, 0201000700020000, an array that holds itself",
        "JSON, 4, 0001000c000b00010004000061, 0001000c000b00020004000061, a key beyond its object",
        "JSON, 4, 0c0161, 0c0261, a string beyond the value",
        "JSON, 4, 0b000000000000f03f, 0b000000000000f07f, infinite",
        "JSON, 4, 0ff60403028119, 0ff60441028119, a decimal shorter than its precision",
        "JSON, 4, 0f0c08000000000042b219, 0f0c0100, a short DATETIME"
    })
    void lastPossibleValuePassesAndItsNeighbourDoesNot(
            ColumnType type, int size, String possible, String impossible, String why) {
        WireType wire = new WireType(type, size);

        assertThatCode(() -> check(wire, possible)).doesNotThrowAnyException();
        assertThatThrownBy(() -> check(wire, impossible), why).hasMessageContaining("damaged");
    }

    @Test
    void jsonMayBeDeeperThanInMysqlButNotBeyondTheLimit() {
        assertThatCode(() -> checkJson(nested(JsonForm.MAX_DEPTH, 1))).doesNotThrowAnyException();
        assertThatThrownBy(() -> checkJson(nested(JsonForm.MAX_DEPTH + 1, 1))).hasMessageContaining("128 deep");
    }

    @Test
    void jsonThatSharesItsPartsIsRefusedAtOnce() {
        assertThatThrownBy(() -> checkJson(nested(90, 2))).hasMessageContaining("malformed JSON");
    }

    /** Arrays within arrays, where all elements of one are the same bytes. */
    private static byte[] nested(int depth, int elements) {
        int header = 4 + 3 * elements;
        ByteSink out = new ByteSink().u8(JsonForm.SMALL_ARRAY);
        for (int inside = depth - 1; inside > 0; inside--) {
            out.littleEndian(elements, 2).littleEndian(4 + (long) header * inside, 2);
            for (int i = 0; i < elements; i++) {
                out.u8(JsonForm.SMALL_ARRAY).littleEndian(header, 2);
            }
        }
        return out.littleEndian(0, 2).littleEndian(4, 2).toArray();
    }

    private static void checkJson(byte[] document) {
        JsonForm.check(document, 0, document.length);
    }

    private static void check(WireType wire, String hex) {
        byte[] value = HexFormat.of().parseHex(hex);
        ValueChecks.check(wire, value, 0, value.length);
    }
}
