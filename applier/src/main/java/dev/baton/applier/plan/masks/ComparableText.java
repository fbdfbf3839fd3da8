package dev.baton.applier.plan.masks;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.types.Charsets;
import dev.baton.applier.schema.types.Encoding;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.Mac;

/**
 * Turns text into bytes that are equal if the text is equal under its collation, from the server's weight of each
 * character. A weight that an ASCII character has is written as that character, in lower case if case is ignored. So
 * most text gives the same bytes under every collation. For one thread.
 */
final class ComparableText {
    /** In these a string's weights are those of its characters in turn. The others sort some pairs, such as ch, as one. */
    private static final Pattern WITHOUT_CONTRACTIONS = Pattern.compile("binary|.*_bin"
            + "|[^_]+_(0900_a[is]_c[is]|general(_mysql500)?_c[is]|unicode(_520)?_ci|swedish_ci)"
            + "|latin1_.*");

    private static final int OTHER_WEIGHT = 0xFF;
    private static final int ILL_FORMED = 0xFE;
    private static final int NEXT_LEVEL = 0xFD;

    /** The weights that a small letter without an accent has on the levels of accents and of case. */
    private static final int[] PLAIN = {0x20, 0x02};

    private final Collation collation;
    private final Encoding encoding;
    private final Charsets server;
    private final boolean ignoresTrailingSpaces;
    private final int levels;
    private final int weightBytes;
    private final Map<Integer, Character> asciiByWeight = new HashMap<>();
    private final byte[][][] singleBytes = new byte[Charsets.PAGE][][];
    private final Map<ByteBuffer, byte[][]> characters = new HashMap<>();
    private final ByteSink[] results;

    /** For speed: what each ASCII byte gives, where that is one byte and there is one level. Otherwise 0. */
    private final byte[] asciiResults = new byte[128];

    ComparableText(Collation collation, Encoding encoding, Charsets server) {
        this.collation = collation;
        this.encoding = encoding;
        this.server = server;
        String name = collation.name();
        ignoresTrailingSpaces = !name.contains("_0900_");
        levels = name.contains("_as_cs") ? 3 : name.contains("_as_ci") ? 2 : 1;
        weightBytes = levels > 1 ? 2 : Math.max(1, Math.min(Integer.BYTES, weightsOf('a').length));
        results = Stream.generate(ByteSink::new).limit(levels).toArray(ByteSink[]::new);
        for (char ascii = ' '; ascii <= '~'; ascii++) {
            byte[] weights = weightsOf(ascii);
            // Further levels follow a weight of zero.
            if (weights.length == weightBytes || (levels > 1 && weights.length > 2 && weightAt(weights, 2) == 0)) {
                asciiByWeight.merge(
                        weightAt(weights, 0), ascii, (first, next) -> Character.isLowerCase(next) ? next : first);
            }
        }
        for (byte ascii = ' '; ascii <= '~' && levels == 1 && encoding.extendsAscii(); ascii++) {
            byte[] result = partsOf(ascii)[0];
            asciiResults[ascii] = result.length == 1 ? result[0] : 0;
        }
    }

    /** Whether just those strings give equal bytes that the collation holds equal, as a key needs. */
    static boolean isExactFor(Collation collation) {
        return WITHOUT_CONTRACTIONS.matcher(collation.name()).matches();
    }

    /** Returns false, with nothing added, if the text equals the empty string. */
    boolean update(Mac mac, byte[] text, int start, int end) {
        for (ByteSink result : results) {
            result.truncate(0);
        }
        for (int at = start; at < end; ) {
            if (text[at] >= 0 && asciiResults[text[at]] != 0) {
                results[0].u8(asciiResults[text[at++]]);
                continue;
            }
            int length = encoding.length(text, at, end);
            if (length == 0) {
                results[0].u8(ILL_FORMED).u8(text[at++]);
                continue;
            }
            byte[][] parts = length == 1 ? partsOf(text[at]) : partsOf(Arrays.copyOfRange(text, at, at + length));
            for (int level = 0; level < levels; level++) {
                results[level].bytes(parts[level]);
            }
            at += length;
        }
        ByteSink first = results[0];
        while (ignoresTrailingSpaces && first.size() > 0 && first.array()[first.size() - 1] == ' ') {
            first.truncate(first.size() - 1);
        }
        boolean added = first.size() > 0;
        mac.update(first.array(), 0, first.size());
        for (int level = 1; level < levels; level++) {
            if (!isPlain(level)) {
                added = true;
                mac.update(new byte[] {(byte) NEXT_LEVEL, (byte) level});
                mac.update(results[level].array(), 0, results[level].size());
            }
        }
        return added;
    }

    /** Whether the level adds nothing to the first, because it has one plain weight for each of its ASCII characters. */
    private boolean isPlain(int level) {
        ByteSink weights = results[level];
        boolean plain = weights.size() == weightBytes * results[0].size();
        for (int at = 0; plain && at < weights.size(); at += weightBytes) {
            plain = weightAt(weights.array(), at) == PLAIN[level - 1];
        }
        return plain;
    }

    private byte[][] partsOf(byte character) {
        byte[][] parts = singleBytes[character & 0xFF];
        if (parts == null) {
            parts = split(weightsOf(new byte[] {character}));
            singleBytes[character & 0xFF] = parts;
        }
        return parts;
    }

    private byte[][] partsOf(byte[] character) {
        if (characters.size() > Character.MAX_VALUE) {
            characters.clear();
        }
        return characters.computeIfAbsent(ByteBuffer.wrap(character), unused -> split(weightsOf(character)));
    }

    /** What a character of these weights adds to each level. */
    private byte[][] split(byte[] weights) {
        ByteSink[] parts = Stream.generate(ByteSink::new).limit(levels).toArray(ByteSink[]::new);
        int level = 0;
        for (int at = 0; at + weightBytes <= weights.length; at += weightBytes) {
            int weight = weightAt(weights, at);
            Character ascii = asciiByWeight.get(weight);
            if (weight == 0 && level + 1 < levels) {
                level++;
            } else if (level > 0) {
                parts[level].bigEndian(weight, weightBytes);
            } else if (ascii != null) {
                parts[0].u8(ascii);
            } else {
                // It ends with a mark too, so that its last byte is never taken for a space.
                parts[0].u8(OTHER_WEIGHT).bigEndian(weight, Integer.BYTES).u8(OTHER_WEIGHT);
            }
        }
        return Stream.of(parts).map(ByteSink::toArray).toArray(byte[][]::new);
    }

    private int weightAt(byte[] weights, int at) {
        return (int) ByteReader.bigEndian(weights, at, weightBytes);
    }

    private byte[] weightsOf(char ascii) {
        ByteSink character = new ByteSink();
        return encoding.write(ascii, character) ? weightsOf(character.toArray()) : new byte[0];
    }

    private byte[] weightsOf(byte[] character) {
        int last = character.length - 1;
        return server.weights(collation, Arrays.copyOf(character, last)).get(character[last] & 0xFF);
    }
}
