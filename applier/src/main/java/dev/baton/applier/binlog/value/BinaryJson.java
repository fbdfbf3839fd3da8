package dev.baton.applier.binlog.value;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.JsonForm;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** Reads MySQL's binary form of JSON into a tree. */
public final class BinaryJson {
    /** A value. Strings and keys are UTF-8. */
    public sealed interface Node {}

    /** An object has a key for each value, and an array has none. */
    public record Container(boolean isObject, List<byte[]> keys, List<Node> values) implements Node {}

    /** {@code null}, {@code true} or {@code false}. */
    public record Word(String text) implements Node {}

    public record Whole(long value, boolean unsigned) implements Node {}

    public record Real(double value) implements Node {}

    public record Text(byte[] bytes) implements Node {}

    /** A value of an SQL type that JSON lacks, with that type's code. */
    public record Opaque(int typeCode, byte[] bytes) implements Node {
        public static final int TIMESTAMP = 7;
        public static final int DATE = 10;
        public static final int TIME = 11;
        public static final int DATETIME = 12;
        public static final int VARBINARY = 15;
        public static final int BIT = 16;
        public static final int DECIMAL = 246;
        public static final int MEDIUMBLOB = 250;
        public static final int LONGBLOB = 251;
        public static final int BLOB = 252;
        public static final int BINARY = 254;

        /** The value of a DECIMAL, whose digits follow its precision and scale. */
        public BigDecimal decimal() {
            return Decimals.read(bytes, 2, precision(), bytes[1] & 0xFF);
        }

        public int precision() {
            return bytes[0] & 0xFF;
        }

        /** The value of one of the four temporal types. */
        public Temporal temporal() {
            return Temporal.unpack(ByteReader.littleEndian(bytes, 0, Long.BYTES), typeCode != TIME);
        }
    }

    private static final List<Word> WORDS = List.of(new Word("null"), new Word("true"), new Word("false"));

    private final byte[] bytes;
    private final int end;

    private BinaryJson(byte[] bytes, int end) {
        this.bytes = bytes;
        this.end = end;
    }

    /** The server reads a value of no bytes as JSON's null. */
    public static Node read(byte[] bytes, int start, int end) {
        JsonForm.check(bytes, start, end);
        return start == end ? WORDS.get(0) : new BinaryJson(bytes, end).value(bytes[start], start + 1L);
    }

    private Node value(int type, long offset) {
        ByteReader in = at(offset);
        return switch (type) {
            case JsonForm.SMALL_OBJECT, JsonForm.LARGE_OBJECT ->
                container(in, true, type == JsonForm.LARGE_OBJECT ? 4 : 2);
            case JsonForm.SMALL_ARRAY, JsonForm.LARGE_ARRAY ->
                container(in, false, type == JsonForm.LARGE_ARRAY ? 4 : 2);
            case JsonForm.WORD -> WORDS.get(in.u8());
            case JsonForm.INT16 -> new Whole((short) in.u16(), false);
            case JsonForm.UINT16 -> new Whole(in.u16(), true);
            case JsonForm.INT32 -> new Whole((int) in.unsigned(4), false);
            case JsonForm.UINT32 -> new Whole(in.unsigned(4), true);
            case JsonForm.INT64, JsonForm.UINT64 -> new Whole(in.unsigned(8), type == JsonForm.UINT64);
            case JsonForm.DOUBLE -> new Real(Double.longBitsToDouble(in.unsigned(8)));
            case JsonForm.STRING -> new Text(in.bytes(JsonForm.length(in)));
            case JsonForm.OPAQUE -> new Opaque(in.u8(), in.bytes(JsonForm.length(in)));
            default -> throw JsonForm.malformed();
        };
    }

    private Container container(ByteReader in, boolean isObject, int offsetSize) {
        int base = in.position();
        long count = in.unsigned(offsetSize);
        in.skip(offsetSize);
        List<byte[]> keys = new ArrayList<>();
        for (long i = 0; isObject && i < count; i++) {
            keys.add(at(base + in.unsigned(offsetSize)).bytes(in.u16()));
        }
        List<Node> values = new ArrayList<>();
        for (long i = 0; i < count; i++) {
            int type = in.u8();
            int entry = in.position();
            long offset = in.unsigned(offsetSize);
            values.add(value(type, JsonForm.isInlined(type, offsetSize) ? entry : base + offset));
        }
        return new Container(isObject, keys, values);
    }

    private ByteReader at(long offset) {
        return new ByteReader(bytes, (int) offset, end);
    }
}
