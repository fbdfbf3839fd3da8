package dev.baton.applier.plan.types;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.binlog.value.Decimals;
import dev.baton.applier.binlog.value.Temporal;
import dev.baton.applier.binlog.value.Temporals;
import dev.baton.applier.error.StopException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinaryFormsTest {
    private final Random random = new Random(1);

    @ParameterizedTest
    @CsvSource({"1234567890.1234, 14, 4, 810dfb38d204d2", "-1234567890.1234, 14, 4, 7ef204c72dfb2d", "0.00, 2, 2, 80"})
    void knowsDecimalBytes(BigDecimal value, int precision, int scale, String hex) {
        assertThat(HexFormat.of().formatHex(decimal(value, precision, scale))).isEqualTo(hex);
        assertThat(Decimals.read(HexFormat.of().parseHex(hex), 0, precision, scale))
                .isEqualTo(value);
    }

    @Test
    void decimalsRoundTripAndSortAsBytes() {
        for (int i = 0; i < 5000; i++) {
            int precision = 1 + random.nextInt(65);
            int scale = random.nextInt(Math.min(precision, 30) + 1);
            BigDecimal one = drawDecimal(random, precision, scale);
            BigDecimal other = drawDecimal(random, precision, scale);
            byte[] bytes = decimal(one, precision, scale);
            assertThat(bytes).hasSize(new WireType(ColumnType.DECIMAL, precision, scale).fixedLength());
            assertThat(Decimals.read(bytes, 0, precision, scale)).isEqualTo(one);
            assertThat(Integer.signum(Arrays.compareUnsigned(bytes, decimal(other, precision, scale))))
                    .isEqualTo(one.compareTo(other));
        }
    }

    @Test
    void refusesADecimalGroupWithTooManyDigits() {
        assertThatThrownBy(() -> Decimals.read(new byte[] {(byte) 0xFF}, 0, 2, 0))
                .isInstanceOf(StopException.class)
                .hasMessageContaining("damaged");
    }

    @Test
    void temporalsRoundTrip() {
        for (int i = 0; i < 2000; i++) {
            int digits = random.nextInt(7);
            int step = (int) Math.pow(10, 6 - digits);
            int micros = random.nextInt(1_000_000) / step * step;
            LocalDateTime instant =
                    LocalDateTime.ofEpochSecond(1 + random.nextInt(Integer.MAX_VALUE), 0, ZoneOffset.UTC);
            int year = random.nextInt(10_000);
            int month = random.nextInt(13);
            int day = random.nextInt(32);
            int hour = 1 + random.nextInt(838);
            int minute = random.nextInt(60);
            int second = random.nextInt(60);
            boolean negative = random.nextBoolean();
            roundTrip(ColumnType.DATE, 0, new Temporal(false, year, month, day, 0, 0, 0, 0));
            roundTrip(ColumnType.TIME, digits, new Temporal(negative, 0, 0, 0, hour, minute, second, micros));
            roundTrip(ColumnType.OLD_TIME, 0, new Temporal(negative, 0, 0, 0, hour, minute, second, 0));
            roundTrip(
                    ColumnType.DATETIME,
                    digits,
                    new Temporal(false, year, month, day, hour % 24, minute, second, micros));
            roundTrip(ColumnType.OLD_DATETIME, 0, new Temporal(false, year, month, day, hour % 24, minute, second, 0));
            roundTrip(ColumnType.TIMESTAMP, digits, Temporals.of(instant, micros));
            roundTrip(ColumnType.OLD_TIMESTAMP, 0, Temporals.of(instant, 0));
        }
        roundTrip(ColumnType.TIMESTAMP, 6, new Temporal(false, 0, 0, 0, 0, 0, 0, 0));
    }

    static BigDecimal drawDecimal(Random random, int precision, int scale) {
        BigInteger digits = new BigInteger(220, random).mod(BigInteger.TEN.pow(1 + random.nextInt(precision)));
        return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), scale);
    }

    static byte[] decimal(BigDecimal value, int precision, int scale) {
        ByteSink out = new ByteSink();
        Decimals.write(value, precision, scale, out);
        return out.toArray();
    }

    private static void roundTrip(ColumnType type, int digits, Temporal value) {
        WireType wire = new WireType(type, digits);
        ByteSink out = new ByteSink();
        Temporals.write(wire, value, out);
        assertThat(out.size()).isEqualTo(wire.fixedLength());
        assertThat(Temporals.read(wire, out.toArray(), 0)).isEqualTo(value);
    }
}
