package dev.baton.applier.schema.types;

import dev.baton.applier.schema.Collation;
import java.util.List;

/** What a server knows of character sets. Its tables differ from Java's, so only Unicode is handled without it. */
public interface Charsets {
    /** How many characters one question covers. */
    int PAGE = 256;

    /** In place of a code point: the bytes are not exactly one character. */
    int ILL_FORMED = -1;

    /** In place of a code point: a character that has none. */
    int UNMAPPED = -2;

    /** Stops replication if there is no such collation. */
    Collation collation(int id);

    /** For each last byte from 0 to 255, the code point of the character that {@code prefix} and that byte spell. */
    int[] codePoints(String charset, byte[] prefix);

    /** The bytes for each of 256 code points from {@code first} on: a question mark's if the charset lacks it. */
    List<byte[]> characters(String charset, int first);

    /** For each last byte from 0 to 255, the {@code WEIGHT_STRING} of the character that {@code prefix} and that byte spell. */
    List<byte[]> weights(Collation collation, byte[] prefix);
}
