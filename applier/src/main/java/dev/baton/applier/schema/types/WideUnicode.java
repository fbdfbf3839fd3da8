package dev.baton.applier.schema.types;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;

/** The Unicode encodings whose units are wider than a byte. */
enum WideUnicode implements Encoding {
    UCS2,
    UTF16,
    UTF16LE,
    UTF32;

    static boolean isScalar(int codePoint) {
        return Character.isValidCodePoint(codePoint)
                && (codePoint < Character.MIN_SURROGATE || codePoint > Character.MAX_SURROGATE);
    }

    @Override
    public int length(byte[] text, int at, int end) {
        if (end - at < unit()) {
            return 0;
        }
        int first = readUnit(text, at);
        if (!hasPairs() || isScalar(first)) {
            return Character.isValidCodePoint(first) ? unit() : 0;
        }
        return end - at >= 4 && Character.isSurrogatePair((char) first, (char) readUnit(text, at + 2)) ? 4 : 0;
    }

    @Override
    public int codePoint(byte[] text, int at, int length) {
        int first = readUnit(text, at);
        return length == unit() ? first : Character.toCodePoint((char) first, (char) readUnit(text, at + 2));
    }

    @Override
    public boolean write(int codePoint, ByteSink out) {
        if (!isScalar(codePoint)) {
            return false;
        }
        if (this == UTF32 || Character.isBmpCodePoint(codePoint)) {
            writeUnit(codePoint, out);
            return true;
        }
        if (hasPairs()) {
            writeUnit(Character.highSurrogate(codePoint), out);
            writeUnit(Character.lowSurrogate(codePoint), out);
        }
        return hasPairs();
    }

    @Override
    public int unit() {
        return this == UTF32 ? 4 : 2;
    }

    private boolean hasPairs() {
        return this == UTF16 || this == UTF16LE;
    }

    private int readUnit(byte[] text, int at) {
        return (int) (this == UTF16LE ? ByteReader.littleEndian(text, at, 2) : ByteReader.bigEndian(text, at, unit()));
    }

    private void writeUnit(int value, ByteSink out) {
        if (this == UTF16LE) {
            out.littleEndian(value, 2);
        } else {
            out.bigEndian(value, unit());
        }
    }
}
