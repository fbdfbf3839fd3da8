package dev.baton.applier.plan.types;

import static dev.baton.applier.plan.types.Columns.UTF8MB3;
import static dev.baton.applier.plan.types.Columns.UTF8MB4;
import static dev.baton.applier.plan.types.Columns.bare;
import static dev.baton.applier.plan.types.Columns.column;
import static dev.baton.applier.plan.types.Columns.convert;
import static dev.baton.applier.plan.types.Columns.logged;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.schema.ColumnDefinition;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the tests against servers do not reach: messages, the fast path, and what old sources log. */
class ConversionRulesTest {
    private static final WireType TINYINT = new WireType(ColumnType.TINYINT, 0);
    private static final WireType SMALLINT = new WireType(ColumnType.SMALLINT, 0);
    private static final WireType ENUM = new WireType(ColumnType.ENUM, 1);

    private final ConversionRules safe = Columns.rules(Semantics.SAFE);

    @Test
    void aRefusalNamesBothTypesAndTheFlagThatHelps() {
        ConversionRules strict = new ConversionRules(Semantics.SAFE, Set.of(), new Columns());
        assertThat(strict.plan(logged(column(varchar(30), UTF8MB3)), column(varchar(40), UTF8MB4)))
                .isEqualTo(
                        new ColumnPlan.Refused(
                                "is VARCHAR(10) CHARACTER SET utf8mb3 on the source but VARCHAR(10) CHARACTER SET utf8mb4 on the target",
                                "Give the target's column the source's type, or add ALL_NON_LOSSY to --replica-type-conversions."));
        assertThat(safe.plan(bare(varchar(30)), column(TINYINT, false)))
                .isEqualTo(new ColumnPlan.Refused(
                        "is VARCHAR(30 bytes) on the source but TINYINT on the target",
                        "Give the target's column the source's type: no setting converts between these two."));
    }

    @ParameterizedTest
    @EnumSource
    void identicalColumnsAreCopied(Semantics semantics) {
        for (ColumnDefinition column : List.of(
                column(TINYINT, true),
                column(new WireType(ColumnType.DECIMAL, 9, 2), true),
                column(new WireType(ColumnType.DOUBLE, 8), false),
                column(new WireType(ColumnType.DATETIME, 3), false),
                column(new WireType(ColumnType.BIT, 3), false),
                column(new WireType(ColumnType.JSON, 4), false),
                column(new WireType(ColumnType.GEOMETRY, 4), false),
                column(new WireType(ColumnType.CHAR, 40), UTF8MB4),
                column(new WireType(ColumnType.BLOB, 2), UTF8MB4))) {
            assertThat(Columns.rules(semantics).plan(logged(column), column))
                    .as(column.sqlType())
                    .isEqualTo(new ColumnPlan.Accepted(null, true));
        }
    }

    @Test
    void anUnloggedSignMattersOnlyWhenTheWidthAndTheValueDependOnIt() {
        ColumnDefinition wider = column(SMALLINT, false);
        assertThat(convert(safe, bare(TINYINT), column(TINYINT, true), "c8")).isEqualTo("c8");
        assertThat(convert(safe, bare(TINYINT), wider, "7f")).isEqualTo("7f00");
        assertThat(convert(safe, bare(TINYINT), wider, "c8")).isEqualTo("c8ff lost");
        assertThat(convert(safe, bare(TINYINT), column(SMALLINT, true), "c8")).isEqualTo("c800 lost");
        assertThat(convert(Columns.rules(Semantics.SAFE, TypeConversion.ALL_SIGNED), bare(TINYINT), wider, "c8"))
                .isEqualTo("c8ff");
        ConversionRules toldUnsigned = Columns.rules(Semantics.SAFE, TypeConversion.ALL_UNSIGNED);
        assertThat(convert(toldUnsigned, bare(TINYINT), wider, "c8")).isEqualTo("c800");
        assertThat(convert(toldUnsigned, logged(column(TINYINT, false)), wider, "c8"))
                .isEqualTo("c8ff");
    }

    @ParameterizedTest
    @CsvSource({
        "40, 61c3a9, 61c3a9",
        "40, 61e962, 61 lost",
        "30, 61c3a9, 61c3a9",
        "10, 6162, 6162",
        "10, 61c3a9, 61c3a9 lost",
        "40, 6161616161616161616161, 61616161616161616161 lost"
    })
    void textInAnUnloggedCharsetMustBeEvidentlyTheTargets(int sourceBytes, String value, String expected) {
        assertThat(convert(safe, bare(varchar(sourceBytes)), column(varchar(40), UTF8MB4), value))
                .isEqualTo(expected);
    }

    @Test
    void aQuestionMarkStandsForNoOtherCharacter() {
        List<byte[]> names =
                Stream.of("😀", "a").map(name -> name.getBytes(UTF_8)).toList();
        SourceColumn source = new SourceColumn(ENUM, true, null, UTF8MB4.id(), "c", names, null, 0);
        assertThat(safe.plan(source, column(ENUM, UTF8MB4, "😀", "a", "b")))
                .isEqualTo(new ColumnPlan.Accepted(null, true));
        assertThat(convert(safe, source, column(ENUM, UTF8MB4, "?", "a"), "01")).isEqualTo("00 lost");
        ColumnDefinition reordered = column(ENUM, UTF8MB4, "a", "?");
        assertThat(convert(safe, source, reordered, "00")).isEqualTo("00");
        assertThat(convert(safe, source, reordered, "01")).isEqualTo("00 lost");
        assertThat(convert(safe, source, reordered, "02")).isEqualTo("01");
    }

    /** 2001-02-03 04:05:06 and -838:59:59. */
    @ParameterizedTest
    @CsvSource({
        "OLD_DATETIME, DATETIME, fa4a0bfd32120000, 9967c64146",
        "OLD_TIMESTAMP, TIMESTAMP, 72837b3a, 3a7b8372",
        "OLD_TIME, TIME, 590a80, 4b9105"
    })
    void oldTemporalsConvertBothWaysWithNoFlag(ColumnType old, ColumnType current, String oldHex, String hex) {
        for (Semantics semantics : Semantics.values()) {
            ConversionRules rules = new ConversionRules(semantics, Set.of(), new Columns());
            WireType oldWire = new WireType(old, 0);
            assertThat(convert(rules, bare(oldWire), column(new WireType(current, 0), false), oldHex))
                    .isEqualTo(hex);
            assertThat(convert(rules, bare(oldWire), column(new WireType(current, 3), false), oldHex))
                    .isEqualTo(hex + "0000");
            assertThat(convert(rules, bare(new WireType(current, 0)), column(oldWire, false), hex))
                    .isEqualTo(oldHex);
            assertThat(rules.plan(bare(new WireType(current, 1)), column(oldWire, false)))
                    .isInstanceOf(ColumnPlan.Refused.class);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "INT, 0, 00000000",
        "DECIMAL, 4, 8000",
        "TIME, 2, 80000000",
        "DATETIME, 0, 8000000000",
        "VARCHAR, 300, 0000"
    })
    void knowsZeroValues(ColumnType type, int size, String hex) {
        assertThat(HexFormat.of().formatHex(ConversionRules.zeroValue(column(new WireType(type, size), false))))
                .isEqualTo(hex);
    }

    private static WireType varchar(int bytes) {
        return new WireType(ColumnType.VARCHAR, bytes);
    }
}
