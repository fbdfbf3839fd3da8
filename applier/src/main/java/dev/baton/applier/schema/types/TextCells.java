package dev.baton.applier.schema.types;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.binlog.value.Decimals;
import dev.baton.applier.binlog.value.JsonTextReader;
import dev.baton.applier.binlog.value.Reals;
import dev.baton.applier.binlog.value.Temporal;
import dev.baton.applier.binlog.value.Temporals;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Turns values as the server prints them into their form in a row image. */
public final class TextCells {

    private TextCells() {}

    /** What to select, so that the text holds the whole value. */
    public static String expression(ColumnType type, String column) {
        return switch (type) {
            // The server prints a FLOAT with six digits, and a declared scale rounds.
            case FLOAT, DOUBLE -> column + "*1e0";
            case ENUM, SET -> "CAST(" + column + " AS UNSIGNED)";
            default -> column;
        };
    }

    /**
     * Appends a value that the column can hold, with its length prefix.
     *
     * @param text strings in the column's character set, ENUM and SET as numbers, BIT as bytes, and TIMESTAMP in UTC
     */
    public static void write(ColumnDefinition column, byte[] text, ByteSink out) {
        write(column, text, null, out);
    }

    public static void write(ColumnDefinition column, byte[] text, byte @Nullable [] jsonTypes, ByteSink out) {
        WireType wire = column.wire();
        switch (wire.type()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, ENUM, SET ->
                out.littleEndian(whole(text), wire.fixedLength());
            case YEAR -> Temporals.writeYear((int) whole(text), out);
            case FLOAT, DOUBLE -> Reals.write(wire, Double.parseDouble(new String(text, US_ASCII)), out);
            case DECIMAL -> Decimals.write(new BigDecimal(new String(text, US_ASCII)), wire.size(), wire.scale(), out);
            case BIT -> out.zeros(wire.fixedLength() - text.length).bytes(text);
            case DATE, DATETIME, TIMESTAMP, OLD_DATETIME, OLD_TIMESTAMP ->
                Temporals.write(wire, Temporal.parse(text, true), out);
            case TIME, OLD_TIME -> Temporals.write(wire, Temporal.parse(text, false), out);
            case JSON -> {
                int prefix = out.reserve(wire.prefixLength());
                JsonTextReader.transcribe(text, jsonTypes, out);
                out.setLittleEndian(prefix, out.size() - prefix - wire.prefixLength(), wire.prefixLength());
            }
            case CHAR, VARCHAR, BLOB, GEOMETRY, VECTOR -> {
                int length = text.length;
                boolean padded = isPadded(column);
                while (padded && length > 0 && text[length - 1] == 0) {
                    length--;
                }
                out.littleEndian(length, wire.prefixLength()).bytes(text, 0, length);
            }
        }
    }

    /** An image lacks the zeros that fill a BINARY. */
    public static boolean isPadded(ColumnDefinition column) {
        return column.wire().type() == ColumnType.CHAR && column.collation().id() == Collation.BINARY.id();
    }

    /** An unsigned value beyond a long wraps around to its own bits. */
    private static long whole(byte[] text) {
        boolean negative = text[0] == '-';
        long value = 0;
        for (int i = negative ? 1 : 0; i < text.length; i++) {
            value = value * 10 + (text[i] - '0');
        }
        return negative ? -value : value;
    }
}
