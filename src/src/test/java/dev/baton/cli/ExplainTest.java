package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.copy.scan.RowMetadata;
import dev.baton.text.ExitStatus;
import dev.baton.tools.explain.TypeExplanation;
import dev.baton.tools.types.Declaration;
import dev.baton.tools.types.ValueOutcome;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplainTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            INT UNSIGNED | BIGINT | 4294967295 | (empty) error 13146 error 13146
            INT UNSIGNED | BIGINT | 4294967295 | ALL_NON_LOSSY -1 (altered) 4294967295
            INT UNSIGNED | BIGINT | 4294967295 | ALL_NON_LOSSY,ALL_UNSIGNED 4294967295 4294967295
            int(11) | tinyint | -200 | ALL_LOSSY -128 (altered) stops; with --allow-loss -128
            pre-5.6 DATETIME | DATETIME | 2020-01-02 03:04:05 | (empty) '2020-01-02 03:04:05' '2020-01-02 03:04:05'
            time /* 5.5 binary format */ | TIME(3) | -03:04:05 | (empty) '-03:04:05.000' '-03:04:05.000'
            TIMESTAMP | OLD_TIMESTAMP | 2038-01-19 03:14:07 | (empty) '2038-01-19 03:14:07' '2038-01-19 03:14:07'
            DATETIME(6) | DATETIME(3) | 2020-01-02 03:04:05.678 | ALL_LOSSY error 1610 '2020-01-02 03:04:05.678'
            CHAR(4) CHARSET latin1 | CHAR(4) CHARSET cp1251 | é | (empty) 'й' (altered) stops; with --allow-loss '?'
            VARCHAR(4) CHARSET gbk | VARCHAR(4) | 中 | ALL_NON_LOSSY '' (altered) '中'
            INT | INT NOT NULL DEFAULT 7 | NULL | (empty) 7 (altered) error 1048; with --allow-loss 7
            ENUM('a','b') | ENUM('b','a') | a | (empty) 'b' (altered) 'a'
            DOUBLE | DOUBLE UNSIGNED | -1 | (empty) -1.0 (not valid there) stops; with --allow-loss 0.0
            JSON | TEXT | [1] | ALL_LOSSY,ALL_NON_LOSSY error 13146 error 13146
            """)
    void showsWhatEachModeStores(String source, String target, String value, String line) {
        Call call = Call.of("explain", "type", source, target, "--value", value);

        assertThat(call.status()).as(call.err()).isZero();
        assertThat(call.words()).contains("\n " + line + "\n");
    }

    @Test
    void safeSemanticsMatchMembersByNameUnlessTheDefinitionIsUnknown() {
        assertThat(Call.of("explain", "type", "SET('a','b')", "SET('b','a')").out())
                .contains("members: for 'a' a native replica silently stores 'b'; baton keeps it");
        assertThat(Call.of("explain", "type", "SET('a','b')", "SET('b','a')", "--binlog-row-metadata=minimal")
                        .out())
                .contains("silently stores 'b', and so does baton");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            INTT | 1 | MySQL has no type INTT
            VARCHAR | a | it needs a length
            DECIMAL(5,6) | 1 | the scale must be a number from 0 to 5
            TEXT CHARSET klingon | a | MySQL has no character set klingon
            pre-5.6 DATETIME(3) | 0 | has no fraction
            TINYINT | 128 | from -128 to 127
            DECIMAL(4,2) | 1,5 | numbers such as 1234.5
            DECIMAL(4,2) | 100 | too many digits
            DATE | 01/02/2024 | YYYY-MM-DD
            TIMESTAMP | 2040-01-01 00:00:00 | January 2038
            CHAR(2) CHARSET latin1 | 日 | lacks one of the characters
            CHAR(2) | abc | too long
            ENUM('a') | b | no such member
            JSON | {a | is no value of JSON
            """)
    void refusesWhatMysqlWouldNotHold(String type, String value, String cause) {
        Call call = Call.of("explain", "type", type, "INT", "--value", value);

        assertThat(call.status()).isEqualTo(ExitStatus.WRONG_USAGE);
        assertThat(call.err()).contains(cause);
    }

    @Test
    void anyTwoTypesCanBeExplainedAndEqualOnesHaveNoHazard() {
        List<String> types = List.of("""
                TINYINT;BIGINT UNSIGNED;DECIMAL(1,1);DECIMAL(65,30);DECIMAL(65) UNSIGNED;FLOAT;FLOAT(1,1);FLOAT(255,30)
                DOUBLE;DOUBLE(12,0);DOUBLE(255,0) UNSIGNED;BIT;BIT(64);CHAR(0);CHAR(1) CHARSET utf32;BINARY(3)
                VARCHAR(2) CHARSET swe7;TINYTEXT CHARSET sjis;LONGTEXT;BLOB;ENUM('');SET('a','b') NOT NULL;TIME(6)
                old TIME;TIMESTAMP(1);DATETIME;YEAR;JSON;VECTOR(2);GEOMETRY;MULTIPOINT SRID 4326""".split("[;\n]", -1));
        for (String source : types) {
            for (String target : types) {
                TypeExplanation explanation = TypeExplanation.of(
                        Declaration.parse(source), Declaration.parse(target), null, null, RowMetadata.FULL);

                assertThat(explanation.hazards())
                        .as(source + " to " + target)
                        .noneMatch(hazard ->
                                source.equals(target) || hazard.baton().effect() == ValueOutcome.Effect.CORRUPTS);
            }
        }
    }

    @Test
    void namesTheRuleThatDecidesForATable() {
        Call call = Call.of(
                "explain",
                "filter",
                "old.orders",
                "shop.log",
                "`a.b`.c",
                "--replicate-rewrite-db=old->shop",
                "--replicate-wild-do-table=shop.%",
                "--replicate-ignore-table=shop.log");

        assertThat(call.out()).isEqualTo("""
                old.orders is applied to shop.orders: --replicate-wild-do-table=shop.%
                shop.log is filtered out: --replicate-ignore-table=shop.log
                a.b.c is filtered out: no --replicate-do-table or --replicate-wild-do-table matches
                """);
    }

    @ParameterizedTest
    @CsvSource({"safe, applied", "native, filtered"})
    void judgesAStatementByItsSemantics(String semantics, String verdict) {
        Call call = Call.of(
                "explain",
                "filter",
                "--statement=TRUNCATE shop.t",
                "--default-db=other",
                "--replicate-do-db=shop",
                "--semantics=" + semantics,
                "--json");

        assertThat(call.out()).contains("\"verdict\" : \"" + verdict + "\"");
    }
}
