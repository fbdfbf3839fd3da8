package dev.baton.applier.schema.types;

import static dev.baton.applier.schema.types.Charsets.ILL_FORMED;
import static dev.baton.applier.schema.types.Charsets.PAGE;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.schema.Collation;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A character set that is no Unicode encoding. The server's tables for it are fetched a page at a time, as text needs
 * them. Threads may share it: a race only fetches a page twice.
 */
final class TableEncoding implements Encoding {
    /** What follows a prefix: a character's last byte, or a byte that leads to another page. */
    private record Page(int[] codePoints, @Nullable Page[] longer) {}

    private record Characters(List<byte[]> bytes) {}

    private static final int EUC_THREE_BYTE_LEAD = 0x8F;

    private final Charsets server;
    private final String charset;
    private final int maxBytes;
    private final Page firstBytes;
    private final @Nullable Characters[] characters = new Characters[(Character.MAX_CODE_POINT + 1) / PAGE];
    private final boolean extendsAscii;

    TableEncoding(Charsets server, Collation collation) {
        this.server = server;
        charset = collation.charset();
        maxBytes = collation.maxCharacterBytes();
        firstBytes = fetch(new byte[0]);
        extendsAscii = IntStream.range(0, 0x80)
                .allMatch(c -> firstBytes.codePoints()[c] == c && Arrays.equals(bytesOf(c), new byte[] {(byte) c}));
    }

    @Override
    public int length(byte[] text, int at, int end) {
        if (codePoint(text, at, 1) != ILL_FORMED) {
            return 1;
        }
        int length = multiByteLength(text, at, end);
        return length <= end - at && codePoint(text, at, length) != ILL_FORMED ? length : 0;
    }

    @Override
    public int codePoint(byte[] text, int at, int length) {
        Page page = firstBytes;
        for (int i = 0; i < length - 1; i++) {
            Page next = page.longer()[text[at + i] & 0xFF];
            if (next == null) {
                next = fetch(Arrays.copyOfRange(text, at, at + i + 1));
                page.longer()[text[at + i] & 0xFF] = next;
            }
            page = next;
        }
        return page.codePoints()[text[at + length - 1] & 0xFF];
    }

    @Override
    public boolean write(int codePoint, ByteSink out) {
        byte[] bytes = bytesOf(codePoint);
        // Reading it back rules out the question mark, and look-alikes that the server substitutes.
        boolean exact = bytes.length > 0 && codePoint(bytes, 0, bytes.length) == codePoint;
        if (exact) {
            out.bytes(bytes);
        }
        return exact;
    }

    @Override
    public boolean extendsAscii() {
        return extendsAscii;
    }

    /** Characters of three bytes exist only in EUC-JP (ujis, eucjpms), and of four only in gb18030. */
    private int multiByteLength(byte[] text, int at, int end) {
        return switch (maxBytes) {
            case 3 -> (text[at] & 0xFF) == EUC_THREE_BYTE_LEAD ? 3 : 2;
            case 4 -> end - at >= 4 && text[at + 1] >= '0' && text[at + 1] <= '9' ? 4 : 2;
            default -> maxBytes;
        };
    }

    private Page fetch(byte[] prefix) {
        return new Page(server.codePoints(charset, prefix), new Page[prefix.length + 1 < maxBytes ? PAGE : 0]);
    }

    private byte[] bytesOf(int codePoint) {
        Characters page = characters[codePoint / PAGE];
        if (page == null) {
            page = new Characters(server.characters(charset, codePoint / PAGE * PAGE));
            characters[codePoint / PAGE] = page;
        }
        return page.bytes().get(codePoint % PAGE);
    }
}
