package dev.baton.applier.schema.types;

import dev.baton.applier.binlog.ByteSink;

/** One of MySQL's character sets: where its characters end, and which code points they are. */
public interface Encoding {
    /** The bytes of the character at {@code at}, or 0 if none starts there and ends by {@code end}. */
    int length(byte[] text, int at, int end);

    /** Of a character that {@link #length} has measured. It may be {@link Charsets#UNMAPPED}. */
    int codePoint(byte[] text, int at, int length);

    /** Appends a character, or returns false if this charset lacks it. */
    boolean write(int codePoint, ByteSink out);

    /** The bytes of the shortest character, and of a space. */
    default int unit() {
        return 1;
    }

    /** Whether the bytes up to 0x7F are ASCII, read or written. */
    default boolean extendsAscii() {
        return unit() == 1;
    }

    /** Where the well-formed start of the text ends, if it may have so many characters. */
    default int wellFormedEnd(byte[] text, int start, int end, long maxCharacters) {
        int at = start;
        if (unit() == 1) {
            at = asciiEnd(text, start, (int) Math.min(end, start + maxCharacters));
        }
        for (long count = (long) at - start; at < end && count < maxCharacters; count++) {
            int length = length(text, at, end);
            if (length == 0) {
                break;
            }
            at += length;
        }
        return at;
    }

    /** Appends the text in another charset. Returns false if a question mark had to stand in for something. */
    default boolean transcode(byte[] text, int start, int end, Encoding to, ByteSink out) {
        boolean same = true;
        for (int at = start; at < end; ) {
            int length = length(text, at, end);
            int codePoint = length == 0 ? Charsets.ILL_FORMED : codePoint(text, at, length);
            if (codePoint < 0 || !to.write(codePoint, out)) {
                to.write('?', out);
                same = false;
            }
            at += Math.max(length, unit());
        }
        return same;
    }

    static int asciiEnd(byte[] text, int start, int end) {
        int at = start;
        while (at < end && text[at] >= 0) {
            at++;
        }
        return at;
    }
}
