package dev.baton.applier.plan.types;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.schema.types.RawBytes;

/**
 * Strings as MySQL's replica converts them. It reads the bytes into a column of the source's type but of the target's
 * charset, and copies that column to the target's.
 */
record NativeStrings(WireType from, StringColumn to) implements ValueConverter {
    @Override
    public boolean convert(byte[] source, int start, int end, ByteSink out) {
        int content = to.begin(out);
        out.bytes(source, start, end);
        if (from.type() == ColumnType.BLOB) {
            out.truncate(to.encoding().wellFormedEnd(out.array(), content, out.size(), Integer.MAX_VALUE));
        } else if (from.type() == ColumnType.CHAR && to.encoding() == RawBytes.BINARY) {
            to.pad(out, content, from.size());
        } else if (from.type() == ColumnType.CHAR) {
            to.stripPadding(out, content);
        }
        boolean whole = out.size() - content >= end - start;
        if (copiesUnchecked()) {
            long limit = content + to.wire().maxBytes();
            whole &= out.size() <= limit;
            out.truncate((int) Math.min(out.size(), limit));
        } else {
            whole &= to.fit(out, content);
        }
        return to.end(out, content) && whole;
    }

    /** MySQL counts a source CHAR's bytes as so many characters, and checks nothing if the target has that many. */
    private boolean copiesUnchecked() {
        if (from.type() != ColumnType.CHAR || to.wire().type() != ColumnType.CHAR) {
            return false;
        }
        boolean singleByte = to.maxCharacters() == to.wire().size();
        return from.equals(to.wire()) || singleByte || from.size() <= to.maxCharacters();
    }
}
