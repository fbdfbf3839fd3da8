package dev.baton.applier.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A growing byte array, for events, row images and SQL text. */
public final class ByteSink {
    private static final int FIRST_CAPACITY = 64;

    private byte[] bytes;
    private int size;

    public ByteSink() {
        this(FIRST_CAPACITY);
    }

    public ByteSink(int capacity) {
        bytes = new byte[capacity];
    }

    public int size() {
        return size;
    }

    /** The backing array, valid up to {@link #size()} and until the next write. */
    public byte[] array() {
        return bytes;
    }

    public byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }

    public void truncate(int newSize) {
        size = newSize;
    }

    /** Empties it, and gives up its array if that has grown beyond {@code keptCapacity}. */
    public void clear(int keptCapacity) {
        size = 0;
        if (bytes.length > keptCapacity) {
            bytes = new byte[FIRST_CAPACITY];
        }
    }

    /** Adds {@code count} bytes for the caller to fill, and returns where they start. */
    public int reserve(int count) {
        int start = size;
        int needed = Math.addExact(start, count);
        if (needed > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(needed + 64, bytes.length + bytes.length / 2));
        }
        size = needed;
        return start;
    }

    public ByteSink u8(int value) {
        int at = reserve(1);
        bytes[at] = (byte) value;
        return this;
    }

    public ByteSink littleEndian(long value, int count) {
        setLittleEndian(reserve(count), value, count);
        return this;
    }

    public void setLittleEndian(int offset, long value, int count) {
        for (int i = 0; i < count; i++) {
            bytes[offset + i] = (byte) (value >>> (8 * i));
        }
    }

    public ByteSink bigEndian(long value, int count) {
        return littleEndian(Long.reverseBytes(value << (64 - 8 * count)), count);
    }

    /** The client protocol's length-encoded integer. */
    public ByteSink packed(long value) {
        if (value < 251) {
            return u8((int) value);
        }
        if (value < 1 << 16) {
            return u8(0xFC).littleEndian(value, 2);
        }
        return value < 1 << 24 ? u8(0xFD).littleEndian(value, 3) : u8(0xFE).littleEndian(value, 8);
    }

    /** The client protocol's length-encoded string. */
    public ByteSink packed(byte[] value) {
        return packed(value.length).bytes(value);
    }

    public ByteSink packed(String text) {
        return packed(text.getBytes(UTF_8));
    }

    public ByteSink zeros(int count) {
        int at = reserve(count);
        Arrays.fill(bytes, at, size, (byte) 0);
        return this;
    }

    public ByteSink bytes(byte[] source) {
        return bytes(source, 0, source.length);
    }

    public ByteSink bytes(byte[] source, int start, int end) {
        int at = reserve(end - start);
        System.arraycopy(source, start, bytes, at, end - start);
        return this;
    }

    /** Appends the text as UTF-8. */
    public ByteSink text(String text) {
        return bytes(text.getBytes(UTF_8));
    }
}
