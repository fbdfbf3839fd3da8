package dev.baton.applier.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import java.util.Arrays;
import java.util.UUID;

/** A bounds-checked, little-endian cursor. Reading past its end stops replication with "damaged". */
public final class ByteReader {
    private final byte[] bytes;
    private final int end;
    private int position;

    public ByteReader(byte[] bytes, int start, int end) {
        if (start > end) {
            throw damaged("it is shorter than its header");
        }
        this.bytes = bytes;
        this.position = start;
        this.end = end;
    }

    public static StopException damaged(String why) {
        return new StopException(
                ErrorNumber.RELAY_LOG_READ_FAILED,
                "An event is damaged: " + why + ".",
                "Check the file with mysqlbinlog --verify-binlog-checksum, and get it from the source again.");
    }

    public static long littleEndian(byte[] bytes, int offset, int size) {
        long value = 0;
        for (int i = size - 1; i >= 0; i--) {
            value = value << 8 | (bytes[offset + i] & 0xFF);
        }
        return value;
    }

    /** As a signed number of so many bytes. */
    public static long signedLittleEndian(byte[] bytes, int offset, int size) {
        int spare = Long.SIZE - Byte.SIZE * size;
        return littleEndian(bytes, offset, size) << spare >> spare;
    }

    public static long bigEndian(byte[] bytes, int offset, int size) {
        long value = 0;
        for (int i = 0; i < size; i++) {
            value = value << 8 | (bytes[offset + i] & 0xFF);
        }
        return value;
    }

    public int position() {
        return position;
    }

    public int remaining() {
        return end - position;
    }

    /** Moves on by {@code count} bytes and returns where they start. */
    public int skip(long count) {
        if (count < 0 || count > end - position) {
            throw damaged("a field runs past its end");
        }
        int start = position;
        position += (int) count;
        return start;
    }

    public int u8() {
        return bytes[skip(1)] & 0xFF;
    }

    public int u16() {
        return (int) unsigned(2);
    }

    public long unsigned(int size) {
        return littleEndian(bytes, skip(size), size);
    }

    /** The client protocol's length-encoded integer. */
    public long packed() {
        int first = u8();
        return switch (first) {
            case 0xFC -> unsigned(2);
            case 0xFD -> unsigned(3);
            case 0xFE -> unsigned(8);
            default -> first;
        };
    }

    public byte[] bytes(long count) {
        int start = skip(count);
        return Arrays.copyOfRange(bytes, start, position);
    }

    public String text(long count) {
        int start = skip(count);
        return new String(bytes, start, position - start, UTF_8);
    }

    /** The client protocol's length-encoded string. */
    public String packedText() {
        return text(packed());
    }

    public UUID uuid() {
        int start = skip(16);
        return new UUID(bigEndian(bytes, start, 8), bigEndian(bytes, start + 8, 8));
    }

    /** A cursor over the next {@code count} bytes, which this one skips. */
    public ByteReader slice(long count) {
        int start = skip(count);
        return new ByteReader(bytes, start, position);
    }
}
