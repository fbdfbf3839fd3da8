package dev.baton.applier.schema.types;

import dev.baton.applier.binlog.ByteSink;

/** UTF-8 up to some length of a character: ascii, utf8mb3 and utf8mb4. */
public record Utf8(int maxBytes) implements Encoding {
    /** The number of characters, or {@link Charsets#ILL_FORMED}. */
    public int count(byte[] text, int start, int end) {
        int count = 0;
        for (int at = start; at < end; count++) {
            int length = length(text, at, end);
            if (length == 0) {
                return Charsets.ILL_FORMED;
            }
            at += length;
        }
        return count;
    }

    @Override
    public int length(byte[] text, int at, int end) {
        if (text[at] >= 0) {
            return 1;
        }
        int length = Integer.numberOfLeadingZeros(~text[at] << 24);
        if (length < 2 || length > maxBytes || length > end - at) {
            return 0;
        }
        for (int i = 1; i < length; i++) {
            if ((text[at + i] & 0xC0) != 0x80) {
                return 0;
            }
        }
        int codePoint = codePoint(text, at, length);
        return lengthOf(codePoint) == length && WideUnicode.isScalar(codePoint) ? length : 0;
    }

    @Override
    public int codePoint(byte[] text, int at, int length) {
        int codePoint = text[at] & (0xFF >> length);
        for (int i = 1; i < length; i++) {
            codePoint = codePoint << 6 | (text[at + i] & 0x3F);
        }
        return codePoint;
    }

    @Override
    public boolean write(int codePoint, ByteSink out) {
        int length = lengthOf(codePoint);
        if (length > maxBytes || !WideUnicode.isScalar(codePoint)) {
            return false;
        }
        out.u8(length == 1 ? codePoint : 0xFF00 >> length | codePoint >> (6 * (length - 1)));
        for (int i = length - 2; i >= 0; i--) {
            out.u8(0x80 | (codePoint >> (6 * i) & 0x3F));
        }
        return true;
    }

    private static int lengthOf(int codePoint) {
        if (codePoint < 0x800) {
            return codePoint < 0x80 ? 1 : 2;
        }
        return codePoint < 0x10000 ? 3 : 4;
    }
}
