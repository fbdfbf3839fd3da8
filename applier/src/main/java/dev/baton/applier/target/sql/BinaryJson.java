package dev.baton.applier.target.sql;

import dev.baton.applier.binlog.ByteReader;
import java.util.ArrayList;
import java.util.List;

/** Reads MySQL's binary form of JSON into a tree. */
final class BinaryJson {
    /** A value. Strings and keys are UTF-8. */
    sealed interface Node {}

    /** An object has a key for each value, and an array has none. */
    record Container(boolean isObject, List<byte[]> keys, List<Node> values) implements Node {}

    /** {@code null}, {@code true} or {@code false}. */
    record Word(String text) implements Node {}

    record Whole(long value, boolean unsigned) implements Node {}

    record Real(double value) implements Node {}

    record Text(byte[] bytes) implements Node {}

    /** A value of an SQL type that JSON lacks, with that type's code. */
    record Opaque(int typeCode, byte[] bytes) implements Node {}

    private static final int SMALL_OBJECT = 0;
    private static final int LARGE_OBJECT = 1;
    private static final int SMALL_ARRAY = 2;
    private static final int LARGE_ARRAY = 3;
    private static final int WORD = 4;
    private static final int INT16 = 5;
    private static final int UINT16 = 6;
    private static final int INT32 = 7;
    private static final int UINT32 = 8;
    private static final int INT64 = 9;
    private static final int UINT64 = 10;
    private static final int DOUBLE = 11;
    private static final int STRING = 12;
    private static final int OPAQUE = 15;
    private static final int MAX_DEPTH = 100;
    private static final List<Word> WORDS = List.of(new Word("null"), new Word("true"), new Word("false"));

    private final byte[] bytes;
    private final int end;

    /** Damaged offsets can point at the same bytes again and again. Sound ones never cover more than there is. */
    private long unclaimed;

    private BinaryJson(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.end = end;
        unclaimed = (long) end - start;
    }

    /** The server reads a value of no bytes as JSON's null. */
    static Node read(byte[] bytes, int start, int end) {
        return start == end ? WORDS.get(0) : new BinaryJson(bytes, start, end).value(bytes[start], start + 1L, 0);
    }

    private Node value(int type, long offset, int depth) {
        ByteReader in = at(offset);
        return switch (type) {
            case SMALL_OBJECT, LARGE_OBJECT -> container(in, true, type == LARGE_OBJECT ? 4 : 2, depth);
            case SMALL_ARRAY, LARGE_ARRAY -> container(in, false, type == LARGE_ARRAY ? 4 : 2, depth);
            case WORD -> word(in.u8());
            case INT16 -> new Whole((short) in.u16(), false);
            case UINT16 -> new Whole(in.u16(), true);
            case INT32 -> new Whole((int) in.unsigned(4), false);
            case UINT32 -> new Whole(in.unsigned(4), true);
            case INT64, UINT64 -> new Whole(in.unsigned(8), type == UINT64);
            case DOUBLE -> new Real(Double.longBitsToDouble(in.unsigned(8)));
            case STRING -> new Text(in.bytes(claim(length(in))));
            case OPAQUE -> new Opaque(in.u8(), in.bytes(claim(length(in))));
            default -> throw damaged();
        };
    }

    private Container container(ByteReader in, boolean isObject, int offsetSize, int depth) {
        if (depth > MAX_DEPTH) {
            throw damaged();
        }
        int base = in.position();
        long count = claim(in.unsigned(offsetSize));
        in.skip(offsetSize);
        List<byte[]> keys = new ArrayList<>();
        for (long i = 0; isObject && i < count; i++) {
            keys.add(at(base + in.unsigned(offsetSize)).bytes(claim(in.u16())));
        }
        List<Node> values = new ArrayList<>();
        for (long i = 0; i < count; i++) {
            int type = in.u8();
            int entry = in.position();
            long offset = in.unsigned(offsetSize);
            boolean inlined = type >= WORD && type <= (offsetSize == 4 ? UINT32 : UINT16);
            values.add(value(type, inlined ? entry : base + offset, depth + 1));
        }
        return new Container(isObject, keys, values);
    }

    private ByteReader at(long offset) {
        if (offset > end) {
            throw damaged();
        }
        return new ByteReader(bytes, (int) offset, end);
    }

    private long claim(long count) {
        unclaimed -= count;
        if (unclaimed < 0) {
            throw damaged();
        }
        return count;
    }

    private static Word word(int code) {
        if (code >= WORDS.size()) {
            throw damaged();
        }
        return WORDS.get(code);
    }

    /** Seven bits to a byte, the lowest first; the eighth says that more follow. */
    private static long length(ByteReader in) {
        long length = 0;
        for (int shift = 0; shift <= 28; shift += 7) {
            int next = in.u8();
            length |= (next & 0x7FL) << shift;
            if (next < 0x80) {
                return length;
            }
        }
        throw damaged();
    }

    static RuntimeException damaged() {
        return ByteReader.damaged("it holds a malformed JSON value");
    }
}
