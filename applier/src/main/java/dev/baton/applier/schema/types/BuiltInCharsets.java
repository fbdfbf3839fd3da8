package dev.baton.applier.schema.types;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.driver.DriverCollations;
import dev.baton.applier.schema.Collation;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * MySQL's character sets without a server, to show and explain values. Unicode and the single-byte sets are exact. The
 * Chinese, Japanese and Korean ones are Java's, which differ in rare characters, so replication never uses these.
 */
public final class BuiltInCharsets implements Charsets {
    public static final BuiltInCharsets INSTANCE = new BuiltInCharsets();

    private static final String SINGLE_BYTE_TABLES = "single-byte-charsets.txt";
    private static final byte[] QUESTION_MARK = {'?'};

    private final Encodings encodings = new Encodings(this);

    private BuiltInCharsets() {}

    @Override
    public Collation collation(int id) {
        Collation collation = numbered(id);
        if (collation == null) {
            throw new StopException("Collation number " + id + " is not MySQL's.", "Use one of MySQL's own.");
        }
        return collation;
    }

    /** The collation of this name, or null. */
    public static @Nullable Collation named(String collation) {
        return numbered(DriverCollations.id(collation.replaceFirst("^utf8_", "utf8mb3_")));
    }

    /** The default collation of a character set, or null if there is no such set. */
    public static @Nullable Collation defaultOf(String charset) {
        return numbered(DriverCollations.defaultId(charset.equals("utf8") ? "utf8mb3" : charset));
    }

    /** The text that the bytes spell, or null if they spell none or the collation is unknown. */
    public @Nullable String decode(int collationId, byte[] bytes, int start, int end) {
        if (numbered(collationId) == null) {
            return null;
        }
        ByteSink utf8 = new ByteSink(end - start);
        return encodings.of(collationId).transcode(bytes, start, end, new Utf8(4), utf8)
                ? new String(utf8.array(), 0, utf8.size(), UTF_8)
                : null;
    }

    /** The text's bytes, or null if the character set lacks one of its characters. Binary takes UTF-8. */
    public byte @Nullable [] encode(Collation collation, String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        if (collation.equals(Collation.BINARY)) {
            return utf8;
        }
        ByteSink out = new ByteSink(utf8.length);
        return new Utf8(4).transcode(utf8, 0, utf8.length, encodings.of(collation), out) ? out.toArray() : null;
    }

    @Override
    public int[] codePoints(String charset, byte[] prefix) {
        int[] singleBytes = singleByteTable(charset);
        if (singleBytes != null) {
            return singleBytes;
        }
        CharsetDecoder decoder = javaCharset(charset).newDecoder();
        byte[] character = Arrays.copyOf(prefix, prefix.length + 1);
        int[] codePoints = new int[PAGE];
        for (int last = 0; last < PAGE; last++) {
            character[prefix.length] = (byte) last;
            CharBuffer text = CharBuffer.allocate(2 * character.length);
            CoderResult result = decoder.reset().decode(ByteBuffer.wrap(character), text, true);
            int[] decoded = text.flip().codePoints().toArray();
            if (result.isUnmappable() && result.length() == character.length) {
                codePoints[last] = UNMAPPED;
            } else {
                codePoints[last] = result.isError() || decoded.length != 1 ? ILL_FORMED : decoded[0];
            }
        }
        return codePoints;
    }

    @Override
    public List<byte[]> characters(String charset, int first) {
        List<byte[]> page = new ArrayList<>(Collections.nCopies(PAGE, QUESTION_MARK));
        int[] singleBytes = singleByteTable(charset);
        // Downwards, so that the lower of two bytes for one character wins.
        for (int i = PAGE - 1; i >= 0; i--) {
            if (singleBytes == null) {
                page.set(i, Character.toString(first + i).getBytes(javaCharset(charset)));
            } else if (singleBytes[i] >= first && singleBytes[i] < first + PAGE) {
                page.set(singleBytes[i] - first, new byte[] {(byte) i});
            }
        }
        return page;
    }

    /** Only a likeness: the characters' own bytes, but for the case of ASCII letters where the collation ignores it. */
    @Override
    public List<byte[]> weights(Collation collation, byte[] prefix) {
        boolean ignoresCase = prefix.length == 0 && collation.name().endsWith("_ci");
        return IntStream.range(0, PAGE)
                .map(last -> ignoresCase && last < 0x80 ? Character.toUpperCase(last) : last)
                .mapToObj(last -> new ByteSink().bytes(prefix).u8(last).toArray())
                .toList();
    }

    private static int @Nullable [] singleByteTable(String charset) {
        InputStream tables = requireNonNull(BuiltInCharsets.class.getResourceAsStream(SINGLE_BYTE_TABLES));
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(tables, UTF_8))) {
            return lines.lines()
                    .filter(line -> line.startsWith(charset + " "))
                    .map(line -> parseTable(line.substring(charset.length() + 1)))
                    .findFirst()
                    .orElse(null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int[] parseTable(String entries) {
        int[] codePoints = IntStream.range(0, PAGE).toArray();
        for (String entry : entries.split(" ", -1)) {
            String[] sides = entry.split("=", -1);
            codePoints[Integer.parseInt(sides[0], 16)] = sides[1].isEmpty() ? UNMAPPED : Integer.parseInt(sides[1], 16);
        }
        return codePoints;
    }

    /** The collation of this number, or null. */
    public static @Nullable Collation numbered(int id) {
        String charset = DriverCollations.charset(id);
        return charset == null
                ? null
                : new Collation(
                        id,
                        requireNonNull(DriverCollations.name(id)),
                        charset,
                        DriverCollations.maxBytesPerCharacter(charset));
    }

    private static Charset javaCharset(String charset) {
        // MySQL's euckr has the syllables that Windows added.
        return charset.equals("euckr") ? Charset.forName("x-windows-949") : DriverCollations.javaCharset(charset);
    }
}
