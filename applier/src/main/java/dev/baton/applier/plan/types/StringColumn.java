package dev.baton.applier.plan.types;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.types.Encoding;
import dev.baton.applier.schema.types.RawBytes;
import java.util.Arrays;

/** A target's CHAR, VARCHAR or TEXT column, or a binary one: how much it holds, and how it frames a value. */
final class StringColumn {
    private final WireType wire;
    private final Encoding encoding;
    private final long maxBytes;
    private final long maxCharacters;
    private final byte[] padding;

    StringColumn(ColumnDefinition column, Encoding encoding) {
        this.encoding = encoding;
        wire = column.wire();
        maxBytes = wire.maxBytes();
        maxCharacters = wire.type() == ColumnType.BLOB
                ? maxBytes
                : maxBytes / column.collation().maxCharacterBytes();
        padding = padding(encoding);
    }

    private static byte[] padding(Encoding encoding) {
        ByteSink space = new ByteSink();
        return (encoding.write(' ', space) ? space : space.u8(0)).toArray();
    }

    WireType wire() {
        return wire;
    }

    Encoding encoding() {
        return encoding;
    }

    long maxCharacters() {
        return maxCharacters;
    }

    /** Starts a value, and returns where its content is to be appended. */
    int begin(ByteSink out) {
        out.reserve(wire.prefixLength());
        return out.size();
    }

    /** Cuts the content to the whole, well-formed characters that fit. Returns whether that was all of it. */
    boolean fit(ByteSink out, int start) {
        int end =
                encoding.wellFormedEnd(out.array(), start, (int) Math.min(out.size(), start + maxBytes), maxCharacters);
        boolean whole = end == out.size();
        out.truncate(end);
        return whole;
    }

    /** Pads the content as CHAR or BINARY does, to so many bytes. */
    void pad(ByteSink out, int start, int length) {
        while (out.size() - start + padding.length <= length) {
            out.bytes(padding);
        }
    }

    void stripPadding(ByteSink out, int start) {
        int end = out.size();
        while (end - start >= padding.length
                && Arrays.equals(out.array(), end - padding.length, end, padding, 0, padding.length)) {
            end -= padding.length;
        }
        out.truncate(end);
    }

    /** Ends the value. Returns whether it will read back as its content: CHAR drops spaces, and BINARY adds zeros. */
    boolean end(ByteSink out, int start) {
        boolean same = true;
        if (wire.type() == ColumnType.CHAR) {
            int length = out.size() - start;
            stripPadding(out, start);
            same = length == (encoding == RawBytes.BINARY ? maxBytes : out.size() - start);
        }
        out.setLittleEndian(start - wire.prefixLength(), out.size() - start, wire.prefixLength());
        return same;
    }
}
