package dev.baton.applier.binlog.value;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.JsonForm;
import java.math.BigDecimal;
import java.util.List;

/** A value in MySQL's binary form of JSON: its type byte, and what follows that. */
record JsonValue(int type, byte[] body) {
    private static final int SMALL_LIMIT = 0xFFFF;
    private static final List<String> WORDS = List.of("null", "true", "false");

    static JsonValue word(String text) {
        return new JsonValue(JsonForm.WORD, new byte[] {(byte) WORDS.indexOf(text)});
    }

    /** In the narrowest of 2, 4 and 8 bytes. The types go signed, unsigned for each width in turn. */
    static JsonValue whole(long value, boolean unsigned) {
        int bits = unsigned
                ? Long.SIZE - Long.numberOfLeadingZeros(value)
                : Long.SIZE + 1 - Long.numberOfLeadingZeros(value < 0 ? ~value : value);
        int width = bits <= Short.SIZE ? 0 : bits <= Integer.SIZE ? 1 : 2;
        return new JsonValue(
                JsonForm.INT16 + 2 * width + (unsigned ? 1 : 0),
                new ByteSink(Long.BYTES).littleEndian(value, 2 << width).toArray());
    }

    static JsonValue real(double value) {
        return new JsonValue(JsonForm.DOUBLE, eightBytes(Double.doubleToRawLongBits(value)));
    }

    static JsonValue string(byte[] utf8) {
        return new JsonValue(JsonForm.STRING, withLength(new ByteSink(utf8.length + 5), utf8));
    }

    static JsonValue opaque(int sqlType, byte[] bytes) {
        return new JsonValue(JsonForm.OPAQUE, withLength(new ByteSink().u8(sqlType), bytes));
    }

    /** No query shows the precision that it was stored with, and none depends on it. */
    static JsonValue decimal(BigDecimal value) {
        int precision = Math.max(value.precision(), value.scale() + 1);
        ByteSink bytes = new ByteSink().u8(precision).u8(value.scale());
        Decimals.write(value, precision, value.scale(), bytes);
        return opaque(ColumnType.DECIMAL.code(), bytes.toArray());
    }

    static JsonValue temporal(ColumnType type, Temporal value) {

        // A document has the type codes from before 5.6.
        ColumnType stored = type == ColumnType.DATE ? type : ColumnType.valueOf("OLD_" + type);
        return opaque(stored.code(), eightBytes(value.packed()));
    }

    /** @param keys in the order in which the server stores and prints them */
    static JsonValue container(boolean isObject, List<byte[]> keys, List<JsonValue> values) {
        boolean large = sizeOf(keys, values, 2) > SMALL_LIMIT;
        int width = large ? 4 : 2;
        int size = Math.toIntExact(sizeOf(keys, values, width));
        ByteSink out = new ByteSink(size).littleEndian(values.size(), width).littleEndian(size, width);
        long offset = headerSize(keys, values, width);
        for (byte[] key : keys) {
            out.littleEndian(offset, width).littleEndian(key.length, 2);
            offset += key.length;
        }
        for (JsonValue value : values) {
            out.u8(value.type).littleEndian(value.isInlined(width) ? value.inlined() : offset, width);
            offset += value.isInlined(width) ? 0 : value.body.length;
        }
        keys.forEach(out::bytes);
        for (JsonValue value : values) {
            out.bytes(value.body, 0, value.isInlined(width) ? 0 : value.body.length);
        }
        return new JsonValue((isObject ? JsonForm.SMALL_OBJECT : JsonForm.SMALL_ARRAY) + (large ? 1 : 0), out.array());
    }

    void write(ByteSink out) {
        out.u8(type).bytes(body);
    }

    private static long headerSize(List<byte[]> keys, List<JsonValue> values, int width) {
        return 2L * width + (long) keys.size() * (width + 2) + (long) values.size() * (width + 1);
    }

    private static long sizeOf(List<byte[]> keys, List<JsonValue> values, int width) {
        long size = headerSize(keys, values, width);
        for (byte[] key : keys) {
            size += key.length;
        }
        for (JsonValue value : values) {
            size += value.isInlined(width) ? 0 : value.body.length;
        }
        return size;
    }

    private boolean isInlined(int width) {
        return JsonForm.isInlined(type, width);
    }

    private long inlined() {
        long bits = ByteReader.littleEndian(body, 0, body.length);
        return type == JsonForm.INT16 ? (short) bits : bits;
    }

    private static byte[] eightBytes(long bits) {
        return new ByteSink(Long.BYTES).littleEndian(bits, Long.BYTES).array();
    }

    /** Seven bits of the length to a byte, the lowest first; the eighth says that more follow. */
    private static byte[] withLength(ByteSink out, byte[] bytes) {
        int rest = bytes.length;
        for (; rest >= 0x80; rest >>>= 7) {
            out.u8(rest | 0x80);
        }
        return out.u8(rest).bytes(bytes).toArray();
    }
}
