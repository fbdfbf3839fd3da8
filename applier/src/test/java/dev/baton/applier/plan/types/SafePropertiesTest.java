package dev.baton.applier.plan.types;

import static dev.baton.applier.plan.types.Columns.column;
import static dev.baton.applier.plan.types.Columns.convert;
import static dev.baton.applier.plan.types.Columns.logged;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.binlog.value.Decimals;
import dev.baton.applier.plan.types.Columns.Result;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Safe semantics report a loss exactly when the value, decoded apart from the converter, has changed. */
class SafePropertiesTest {
    private static final int TRIALS = 5000;
    private static final Map<String, String> JAVA_CHARSETS = Map.of(
            "ascii",
            "US-ASCII",
            "utf8mb3",
            "UTF-8",
            "utf8mb4",
            "UTF-8",
            "ucs2",
            "UTF-16BE",
            "utf16",
            "UTF-16BE",
            "utf16le",
            "UTF-16LE",
            "utf32",
            "UTF-32BE");

    private final Random random = new Random(2);
    private final ConversionRules safe = Columns.rules(Semantics.SAFE);

    @Test
    void integersAreClampedToTheNearestValue() {
        List<ColumnType> types = List.of(
                ColumnType.TINYINT, ColumnType.SMALLINT, ColumnType.MEDIUMINT, ColumnType.INT, ColumnType.BIGINT);
        for (int i = 0; i < TRIALS; i++) {
            ColumnDefinition from = column(new WireType(pick(types), 0), random.nextBoolean());
            ColumnDefinition to = column(new WireType(pick(types), 0), random.nextBoolean());
            byte[] value = new ByteSink()
                    .littleEndian(
                            random.nextLong() >> random.nextInt(64), from.wire().fixedLength())
                    .toArray();
            Result result = convert(safe, logged(from), to, value);

            BigInteger span = BigInteger.ONE.shiftLeft(8 * to.wire().fixedLength());
            BigInteger min =
                    to.unsigned() ? BigInteger.ZERO : span.shiftRight(1).negate();
            BigInteger nearest = integer(from, value).max(min).min(min.add(span).subtract(BigInteger.ONE));
            assertThat(integer(to, result.bytes())).isEqualTo(nearest);
            assertThat(result.same()).isEqualTo(nearest.equals(integer(from, value)));
        }
    }

    @Test
    void decimalsKeepTheirValueOrReportIt() {
        for (int i = 0; i < TRIALS; i++) {
            WireType from = drawDecimalType();
            ColumnDefinition to = column(drawDecimalType(), random.nextBoolean());
            BigDecimal value = BinaryFormsTest.drawDecimal(random, from.size(), from.scale());
            Result result = convert(
                    safe, logged(column(from, false)), to, BinaryFormsTest.decimal(value, from.size(), from.scale()));

            BigDecimal stored =
                    Decimals.read(result.bytes(), 0, to.wire().size(), to.wire().scale());
            assertThat(result.same()).isEqualTo(stored.compareTo(value) == 0);
            assertThat(to.unsigned() && stored.signum() < 0).isFalse();
        }
    }

    @Test
    void whatARealColumnWithDeclaredDigitsStoresPassesIntoAnIdenticalOne() {
        WireType decimal = new WireType(ColumnType.DECIMAL, 60, 30);
        for (int i = 0; i < TRIALS; i++) {
            WireType wire = pick(List.of(new WireType(ColumnType.FLOAT, 4), new WireType(ColumnType.DOUBLE, 8)));
            int scale = random.nextInt(31);
            ColumnDefinition real = column(
                    wire, random.nextBoolean(), Collation.BINARY, scale + 1 + random.nextInt(20), scale, List.of());
            byte[] input = BinaryFormsTest.decimal(BinaryFormsTest.drawDecimal(random, 50, 30), 60, 30);
            byte[] held =
                    convert(safe, logged(column(decimal, false)), real, input).bytes();

            assertThat(convert(safe, logged(real), real, held)).hasToString(new Result(held, true).toString());
        }
    }

    @Test
    void textKeepsItsCharactersOrReportsIt() {
        for (int i = 0; i < TRIALS; i++) {
            ColumnDefinition from = drawTextColumn(6);
            ColumnDefinition to = drawTextColumn(1 + random.nextInt(6));
            StringBuilder drawn = new StringBuilder();
            for (int left = random.nextInt(7); left > 0; left--) {
                drawn.append(pick(List.of("a", "a", " ", "\0", "é", "€", "😀")));
            }
            String text = holdable(from, drawn.toString());
            Result result = convert(safe, logged(from), to, text.getBytes(charset(from)));

            assertThat(new String(result.bytes(), charset(to))).isEqualTo(holdable(to, text));
            assertThat(result.same()).isEqualTo(holdable(to, text).equals(text));
        }
    }

    @Test
    void anyBytesBecomeValidTextThatFits() {
        for (int i = 0; i < TRIALS; i++) {
            ColumnDefinition from = column(new WireType(ColumnType.VARCHAR, 30), pick(Columns.COLLATIONS));
            ColumnDefinition to = drawTextColumn(1 + random.nextInt(6));
            byte[] noise = new byte[random.nextInt(12)];
            random.nextBytes(noise);
            byte[] stored = convert(safe, logged(from), to, noise).bytes();

            if (!to.collation().charset().equals("ucs2")) { // MySQL's takes lone surrogates, and Java's does not.
                assertThat(holdable(to, new String(stored, charset(to))).getBytes(charset(to)))
                        .isEqualTo(stored);
            }
        }
    }

    /** The text as the column would hold it. */
    private static String holdable(ColumnDefinition column, String text) {
        int maxBytes = column.collation().maxCharacterBytes();
        int highest = maxBytes == 1 ? 0x7F : maxBytes < 4 ? 0xFFFF : Character.MAX_CODE_POINT;
        int[] kept = text.codePoints()
                .limit(
                        column.wire().type() == ColumnType.BLOB
                                ? Long.MAX_VALUE
                                : column.wire().size() / maxBytes)
                .map(c -> c > highest ? '?' : c)
                .toArray();
        String held = new String(kept, 0, kept.length);
        return column.wire().type() == ColumnType.CHAR ? held.replaceFirst(" +\\z", "") : held;
    }

    private ColumnDefinition drawTextColumn(int characters) {
        Collation collation = pick(Columns.COLLATIONS.subList(0, JAVA_CHARSETS.size()));
        ColumnType type = pick(List.of(ColumnType.CHAR, ColumnType.VARCHAR, ColumnType.BLOB));
        return column(
                new WireType(type, type == ColumnType.BLOB ? 2 : characters * collation.maxCharacterBytes()),
                collation);
    }

    private WireType drawDecimalType() {
        int precision = 1 + random.nextInt(24);
        return new WireType(ColumnType.DECIMAL, precision, random.nextInt(precision + 1));
    }

    private static Charset charset(ColumnDefinition column) {
        return Charset.forName(JAVA_CHARSETS.get(column.collation().charset()));
    }

    private static BigInteger integer(ColumnDefinition column, byte[] littleEndian) {
        byte[] bigEndian = new byte[littleEndian.length];
        for (int i = 0; i < bigEndian.length; i++) {
            bigEndian[i] = littleEndian[bigEndian.length - 1 - i];
        }
        return column.unsigned() ? new BigInteger(1, bigEndian) : new BigInteger(bigEndian);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
