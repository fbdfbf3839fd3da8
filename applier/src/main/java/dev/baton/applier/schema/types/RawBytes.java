package dev.baton.applier.schema.types;

import dev.baton.applier.binlog.ByteSink;

/** The binary character set: each byte is a character, and none is text. */
public enum RawBytes implements Encoding {
    BINARY;

    @Override
    public int length(byte[] text, int at, int end) {
        return 1;
    }

    @Override
    public int codePoint(byte[] text, int at, int length) {
        return Charsets.UNMAPPED;
    }

    @Override
    public boolean write(int codePoint, ByteSink out) {
        return false;
    }

    @Override
    public int wellFormedEnd(byte[] text, int start, int end, long maxCharacters) {
        return (int) Math.min(end, start + maxCharacters);
    }
}
