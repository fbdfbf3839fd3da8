package dev.baton.applier.plan.masks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.binlog.value.Decimals;
import dev.baton.applier.binlog.value.Temporals;
import dev.baton.applier.plan.rules.MaskKey;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.types.Charsets;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/**
 * A keyed hash of one column's values, which that column can hold. Zero and the empty string stay as they are: they stand
 * for "no value" as NULL does, and they are what the rows get when a NOT NULL column is added. For one thread.
 */
interface ValueHash {
    /** Appends the hash, with its length prefix, of the value whose content lies between these offsets. */
    void write(byte[] bytes, int start, int end, ByteSink out);

    /** Null for a type that has no hash. */
    static @Nullable ValueHash of(ColumnDefinition column, MaskKey key, Charsets charsets) {
        return switch (column.wire().type()) {
            case CHAR, VARCHAR, BLOB -> new TextHash(column, key, charsets);
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT -> new IntegerHash(column.unsigned(), key);
            case DECIMAL -> ofDecimal(column.wire(), key.mac("decimal"));
            case DATE, DATETIME, TIMESTAMP, OLD_DATETIME, OLD_TIMESTAMP -> ofDate(column.wire(), key.mac("date"));
            case FLOAT, DOUBLE, TIME, OLD_TIME, YEAR, BIT, ENUM, SET, JSON, GEOMETRY, VECTOR -> null;
        };
    }

    /** Fills the column's digits, up to the 18 that a long holds. */
    private static ValueHash ofDecimal(WireType wire, Mac mac) {
        long limit = BigInteger.TEN.pow(Math.min(wire.size(), 18)).longValueExact();
        return (bytes, start, end, out) -> {
            BigDecimal value = Decimals.read(bytes, start, wire.size(), wire.scale());
            long digits = value.signum() == 0
                    ? 0
                    : below(limit, mac, value.stripTrailingZeros().toPlainString());
            Decimals.write(BigDecimal.valueOf(digits, wire.scale()), wire.size(), wire.scale(), out);
        };
    }

    /** A whole second, or a day, from 1971 to 2037. Every type with a date holds that in every time zone. */
    private static ValueHash ofDate(WireType wire, Mac mac) {
        LocalDateTime first = LocalDateTime.of(1971, 1, 1, 0, 0);
        long seconds = ChronoUnit.SECONDS.between(first, first.withYear(2038));
        return (bytes, start, end, out) -> {
            long packed = Temporals.read(wire, bytes, start).packed();
            if (packed == 0) {
                out.bytes(bytes, start, end);
            } else {
                Temporals.write(
                        wire, Temporals.of(first.plusSeconds(below(seconds, mac, Long.toString(packed))), 0), out);
            }
        };
    }

    private static long below(long limit, Mac mac, String value) {
        return Long.remainderUnsigned(
                ByteBuffer.wrap(mac.doFinal(value.getBytes(US_ASCII))).getLong(), limit);
    }
}
