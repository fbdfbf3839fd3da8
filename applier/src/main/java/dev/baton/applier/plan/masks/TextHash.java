package dev.baton.applier.plan.masks;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.plan.rules.MaskKey;
import dev.baton.applier.plan.types.TypedValues;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.types.Charsets;
import dev.baton.applier.schema.types.Encoding;
import dev.baton.applier.schema.types.Encodings;
import dev.baton.applier.schema.types.Utf8;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/**
 * Hashes a string into digits and lower-case letters. The length does not grow with the column's, so that columns of
 * different lengths still join.
 */
final class TextHash implements ValueHash {
    /** Characters of five bits each. */
    private static final int LENGTH = 16;

    /** 65 bits: among 100 million values, the chance of any two equal hashes is about 1 in 7,000. */
    static final int UNIQUE_LENGTH = 13;

    private final Mac mac;
    private final @Nullable ComparableText comparable;
    private final Encoding encoding;
    private final int length;
    private final int prefixLength;
    private final ByteSink text = new ByteSink();

    TextHash(ColumnDefinition column, MaskKey key, Charsets charsets) {
        mac = key.mac("text");
        Encoding own = new Encodings(charsets).of(column.collation());
        boolean binary = column.collation().equals(Collation.BINARY);
        comparable = binary ? null : new ComparableText(column.collation(), own, charsets);
        encoding = binary ? new Utf8(1) : own;
        length = lengthIn(column);
        prefixLength = column.wire().prefixLength();
    }

    /** In characters. */
    static int lengthIn(ColumnDefinition column) {
        return (int) Math.min(LENGTH, TypedValues.capacity(column, 1));
    }

    @Override
    public void write(byte[] bytes, int start, int end, ByteSink out) {
        if (comparable == null ? start == end : !comparable.update(mac, bytes, start, end)) {
            out.zeros(prefixLength);
            return;
        } else if (comparable == null) {
            mac.update(bytes, start, end - start);
        }
        byte[] hash = mac.doFinal();
        text.truncate(0);
        for (int i = 0; i < length; i++) {
            encoding.write(Character.forDigit(hash[i] & 31, 32), text);
        }
        out.littleEndian(text.size(), prefixLength).bytes(text.array(), 0, text.size());
    }
}
