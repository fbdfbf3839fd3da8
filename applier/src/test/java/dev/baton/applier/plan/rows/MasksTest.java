package dev.baton.applier.plan.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rules.ColumnRule;
import dev.baton.applier.plan.rules.ColumnRules;
import dev.baton.applier.plan.rules.MaskKey;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.schema.types.ServerCharsets;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MasksTest {
    private static final TestTable USERS = table("id INT PRIMARY KEY, email VARCHAR(40), note TEXT");

    private MaskKey key = new MaskKey("0123456789abcdef".getBytes(UTF_8));
    private final ApplierOptions.Builder options = ApplierOptions.builder("c");

    /** Targets hold these, so they must never change. The first was worked out with Python's hmac. */
    @Test
    void hashesAreTheSameInEveryVersion() {
        assertThat(hash("VARCHAR(40)", "'ann@example.com'")).isEqualTo("'sa35h2b4h31on4j9'");
        assertThat(hash("INT", "123456")).isEqualTo("418852");
        assertThat(hash("DECIMAL(6,2)", "12.5")).isEqualTo("9662.18");
        assertThat(hash("DATE", "'1980-02-03'")).isEqualTo("'1982-06-29'");
    }

    @Test
    void aHashDependsOnTheKeyAndTheValueAlone() {
        String hash = hash("VARCHAR(16)", "'ann'");
        for (String type : List.of("CHAR(200)", "TEXT", "VARCHAR(30) CHARSET latin1", "VARBINARY(20)")) {
            assertThat(hash(type, "'ann'")).as(type).isEqualTo(hash);
        }
        assertThat(hash("CHAR(4)", "'ann'")).isEqualTo(hash.substring(0, 5) + "'");
        assertThat(hash("VARCHAR(16)", "'anna'")).isNotEqualTo(hash);
        assertThat(hashes("VARCHAR(16)", List.of("NULL", "''"))).containsExactly("NULL", "''");
        key = new MaskKey("0123456789abcdef\r\n".getBytes(UTF_8));
        assertThat(hash("VARCHAR(16)", "'ann'")).isEqualTo(hash);
        key = new MaskKey("0123456789abcdeF".getBytes(UTF_8));
        assertThat(hash("VARCHAR(16)", "'ann'")).isNotEqualTo(hash);
    }

    @Test
    void integersAreMappedOneToOneAndNoneButZeroToItself() {
        List<String> values =
                IntStream.rangeClosed(-2000, 2000).mapToObj(Integer::toString).toList();
        List<String> hashes = hashes("SMALLINT", values);
        assertThat(new HashSet<>(hashes)).hasSameSizeAs(values);
        assertThat(IntStream.range(0, values.size()))
                .filteredOn(i -> values.get(i).equals(hashes.get(i)))
                .map(values::get)
                .containsExactly("0");
    }

    @Test
    void anIntegerHasOneHashInEveryTypeThatHoldsIt() {
        Random random = new Random(1);
        for (String type : List.of("TINYINT", "SMALLINT", "MEDIUMINT", "INT")) {
            int bits =
                    8 * table("c " + type).definition().columns().get(0).wire().fixedLength();
            List<Long> numbers = new ArrayList<>(List.of(0L, -1L, Long.MIN_VALUE, Long.MAX_VALUE));
            random.longs(50).forEach(numbers::add);
            List<String> signed =
                    numbers.stream().map(n -> Long.toString(n >> (64 - bits))).toList();
            List<String> unsigned =
                    numbers.stream().map(n -> Long.toString(n >>> (64 - bits))).toList();
            assertThat(hashes(type, signed)).isEqualTo(hashes("BIGINT", signed));
            assertThat(hashes(type + " UNSIGNED", unsigned)).isEqualTo(hashes("BIGINT", unsigned));
        }
        assertThat(new BigInteger(hash("BIGINT UNSIGNED", "18446744073709551615")).bitLength())
                .isEqualTo(64);
    }

    @Test
    void bothImagesAreMaskedAndAConstantReplacesNullToo() {
        mask("email:null", "note:'it''s é'");
        assertThat(convert(USERS, USERS.update("1, 'a', NULL", "1, 'b', 'c'")))
                .containsExactly("UPDATE 1, NULL, 'it's é' -> 1, NULL, 'it's é'");
    }

    @Test
    void anInsertThatLeavesAMaskedColumnToItsDefaultGetsTheMask() {
        mask("email:null", "note:'x'");
        assertThat(convert(USERS, USERS.insert("1, -, -"))).containsExactly("INSERT 1, NULL, 'x'");
        assertThat(convert(USERS, USERS.update("1, -, -", "2, -, -"))).containsExactly("UPDATE 1, -, - -> 2, -, -");
    }

    @Test
    void storedEventsHoldNoPlainValueAndAreNotMaskedTwice() {
        mask("pin:hash", "pay:null");
        TestTable table = table("id INT PRIMARY KEY, pin INT, pay INT");
        RowsEvent rows = table.update("1, 1111, 2222", "1, 3333, 4444");
        RowAndColumnRules rowAndColumnRules =
                new TestPlanning(options.build()).filter().rowAndColumnRules();
        // Integers need nothing from a server.
        ServerCharsets unconnected = new ServerCharsets(new HikariDataSource());
        RowsEvent stored = RowsEvent.parse(new EventNarrower(table.map(), null, rowAndColumnRules, unconnected)
                .narrow(rows)
                .get(0));
        assertThat(stored.images(table.map().layout()))
                .map(table::show)
                .noneMatch(image -> image.matches(".*(\\d)\\1{3}.*"));
        assertThat(convert(table, stored)).isEqualTo(convert(table, rows));
    }

    @Test
    void aColumnThatTheSourceComputesFromAHiddenOneStaysBehind() {
        mask("email:null");
        TestTable source = table(
                "id INT, head CHAR(2) AS (LEFT(email, 2)), h CHAR(1) AS (LEFT(head, 1)), email TEXT, twice INT AS (2 * id)");
        TestTable plain = table("id INT, head CHAR(2), email TEXT, twice INT");
        TablePlan plan = new TestPlanning(options.build(), plain).plan(source.completedMap(), 90700, plain.name());
        assertThat(plain.show(new RowConverter(plan).convert(source.insert("1, 'an', 'a', 'ann', 2"), "")))
                .containsExactly("INSERT 1, -, NULL, 2");
    }

    @Test
    void keepColumnsLeavesOutAllOthersEvenMaskedOnes() {
        options.columnRules(new ColumnRules(
                List.of(),
                List.of(ColumnRules.Keep.parse("app.%: ID"), ColumnRules.Keep.parse("app.t:`note`")),
                List.of(ColumnRules.Mask.parse("app.t.email:null")),
                null));
        assertThat(convert(USERS, USERS.insert("1, 'a', 'b'"))).containsExactly("INSERT 1, -, 'b'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            c INT NOT NULL                                           | null     | it is NOT NULL
            c INT                                                    | 'x'      | is no value of INT
            c CHAR(2)                                                | 'abc'    | too long
            c ENUM('a', 'b')                                         | 'x'      | no such member
            c JSON                                                   | hash     | only strings, integers
            c CHAR(20) UNIQUE                                        | 'x'      | it is in the unique key c
            c CHAR(12) PRIMARY KEY                                   | hash     | 12 characters is too short to stay unique
            c TEXT, UNIQUE (c(8))                                    | hash     | 8 characters is too short
            c DATE PRIMARY KEY                                       | hash     | stay unique
            c CHAR(20) COLLATE utf8mb4_cs_0900_ai_ci PRIMARY KEY     | hash     | collation utf8mb4_cs_0900_ai_ci
            a INT, c INT AS (a + 1)                                  | null     | the target computes it
            """)
    void aMaskThatCannotBeHonouredIsRefused(String items, String mask, String reason) {
        mask("c:" + mask);
        TestTable table = table(items);
        assertThatThrownBy(() -> new TestPlanning(options.build(), table).plan(table.map(), 90700, table.name()))
                .isInstanceOf(StopException.class)
                .hasMessageContaining("column c of app.t")
                .hasMessageContaining(reason);
    }

    @Test
    void twoMasksForOneColumnAreRefused() {
        mask("e%:hash", "email:null");
        assertThatThrownBy(() -> convert(USERS, USERS.insert("1, 'a', 'b'"))).hasMessageContaining("has two masks");
    }

    @Test
    void malformedRulesAndShortKeysAreRefused() {
        for (String text : List.of("a.b.c", "a.b:hash", "a.b.c:md5", "a.b.c:'x", "a.b.c:'x'y'", "a.b.c:")) {
            assertThatThrownBy(() -> ColumnRules.Mask.parse(text)).as(text).hasMessageContaining(":hash, :null");
        }
        for (String text : List.of("a.b", "a:c", "a.b:", "a.b:c,", "a.b:c, ,d", "a.b:`c")) {
            assertThatThrownBy(() -> ColumnRules.Keep.parse(text)).as(text).hasMessageContaining("TABLE:COLUMNS");
        }
        assertThat(ColumnRules.Mask.parse("a.b.c:'x:null'").rule()).isEqualTo(new ColumnRule.Constant("'x:null'"));
        assertThatThrownBy(() -> new MaskKey("hunter2\n".getBytes(UTF_8)))
                .hasMessageContaining("too short")
                .hasMessageNotContaining("hunter2");
    }

    private String hash(String type, String value) {
        return hashes(type, List.of(value)).get(0);
    }

    private List<String> hashes(String type, List<String> values) {
        mask("c:hash");
        TestTable table = table("c " + type);
        return convert(table, table.insert(values.toArray(String[]::new))).stream()
                .map(change -> change.substring("INSERT ".length()))
                .toList();
    }

    private void mask(String... rules) {
        List<ColumnRules.Mask> masks = Stream.of(rules)
                .map(rule -> ColumnRules.Mask.parse("app.t." + rule))
                .toList();
        options.columnRules(new ColumnRules(List.of(), List.of(), masks, key));
    }

    private List<String> convert(TestTable table, RowsEvent rows) {
        return table.show(new TestPlanning(options.build(), table).convert(table, rows));
    }

    private static TestTable table(String items) {
        return TestTable.of("app.t", items);
    }
}
