package dev.baton.applier.plan.types;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.schema.types.Encoding;
import dev.baton.applier.schema.types.RawBytes;
import dev.baton.applier.schema.types.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * Converts strings by their real charset: text keeps its characters, and to or from a binary column it keeps its bytes.
 *
 * @param encoding the source's, or null if the log does not tell it
 */
record SafeStrings(WireType from, @Nullable Encoding encoding, StringColumn to) implements ValueConverter {
    @Override
    public boolean convert(byte[] source, int start, int end, ByteSink out) {
        int content = to.begin(out);
        boolean same = true;
        if (encoding == null) {
            out.bytes(source, start, end);
            same = isEvident(source, start, end);
        } else if (encoding == to.encoding() || encoding == RawBytes.BINARY || to.encoding() == RawBytes.BINARY) {
            out.bytes(source, start, end);
        } else {
            int plain = encoding.extendsAscii() && to.encoding().extendsAscii()
                    ? Encoding.asciiEnd(source, start, end)
                    : start;
            out.bytes(source, start, plain);
            same = encoding.transcode(source, plain, end, to.encoding(), out);
        }
        if (from.type() == ColumnType.CHAR && (encoding == null ? to.encoding() : encoding) == RawBytes.BINARY) {
            // The image lacks the trailing zeros, which are part of a BINARY value.
            out.zeros(Math.max(0, from.size() - (end - start)));
        }
        same &= to.fit(out, content);
        return to.end(out, content) && same;
    }

    /**
     * Whether bytes in an unknown charset may be read in the target's. ASCII may. So may UTF-8, which text in another
     * charset is hardly ever valid as, if the source's length in bytes is a whole number of UTF-8 characters.
     */
    private boolean isEvident(byte[] source, int start, int end) {
        if (start == end || from.equals(to.wire()) || to.encoding() == RawBytes.BINARY) {
            return true;
        }
        boolean sizedForUtf8 = from.type() == ColumnType.BLOB || from.size() % 3 == 0 || from.size() % 4 == 0;
        return (sizedForUtf8 && to.encoding() instanceof Utf8)
                || (to.encoding().unit() == 1 && Encoding.asciiEnd(source, start, end) == end);
    }
}
