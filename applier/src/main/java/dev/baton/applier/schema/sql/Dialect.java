package dev.baton.applier.schema.sql;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.driver.DriverCollations;
import dev.baton.applier.schema.Collation;
import java.nio.charset.Charset;

/**
 * How the target will read a statement's bytes.
 *
 * @param collationId of the client character set
 * @param version decides which versioned comments count as text
 */
public record Dialect(int collationId, String charset, long sqlMode, int version) {
    private static final long REAL_AS_FLOAT = 1;
    private static final long ANSI_QUOTES = 1 << 2;
    private static final long STRICT = 1 << 21 | 1 << 22;
    private static final long NO_BACKSLASH_ESCAPES = 1 << 20;

    /** That of baton's own connections. */
    public static Dialect own(int version) {
        return new Dialect(Collation.UTF8MB4_BIN, "utf8mb4", 0, version);
    }

    /** For what a user has typed. Every versioned comment counts. */
    public static Dialect typed() {
        return own(Integer.MAX_VALUE);
    }

    /** That of the statements which the server writes itself in such a session. */
    public Dialect ofServer() {
        return new Dialect(Collation.UTF8MB4_BIN, "utf8mb4", sqlMode & ~NO_BACKSLASH_ESCAPES, version);
    }

    /** Whether a value that does not fit is an error, and not cut to fit. */
    public boolean strict() {
        return (sqlMode & STRICT) != 0;
    }

    public boolean realIsFloat() {
        return (sqlMode & REAL_AS_FLOAT) != 0;
    }

    public boolean ansiQuotes() {
        return (sqlMode & ANSI_QUOTES) != 0;
    }

    public boolean backslashEscapes() {
        return (sqlMode & NO_BACKSLASH_ESCAPES) == 0;
    }

    /** Whether two bytes are one character. Only the sets whose second byte can look like punctuation matter. */
    public boolean isPair(int first, int second) {
        if (first < 0x81 || first == 0xFF || second < 0x40 || second == 0x7F || second == 0xFF) {
            return false;
        }
        return switch (charset) {
            case "gbk", "gb18030" -> true;
            case "big5" -> first >= 0xA1 && first <= 0xF9 && (second < 0x7F || second >= 0xA1);
            case "sjis", "cp932" -> (first <= 0x9F || (first >= 0xE0 && first <= 0xFC)) && second <= 0xFC;
            default -> false;
        };
    }

    public String decode(byte[] text, int start, int end) {
        for (int i = start; i < end; i++) {
            if (text[i] < 0) {
                return new String(text, start, end - start, javaCharset());
            }
        }
        return new String(text, start, end - start, US_ASCII);
    }

    public byte[] encode(String text) {
        Charset encoding = US_ASCII.newEncoder().canEncode(text) ? US_ASCII : javaCharset();
        if (!encoding.newEncoder().canEncode(text)) {
            throw unwritable();
        }
        return text.getBytes(encoding);
    }

    public String string(String value) {
        return "'" + (backslashEscapes() ? value.replace("\\", "\\\\") : value).replace("'", "''") + "'";
    }

    private Charset javaCharset() {
        // The server takes a binary client's names for UTF-8.
        if (charset.startsWith("utf8") || charset.equals("binary")) {
            return UTF_8;
        }
        try {
            return DriverCollations.javaCharset(collationId);
        } catch (IllegalArgumentException e) {
            throw unwritable().causedBy(e);
        }
    }

    private StopException unwritable() {
        return new StopException(
                "A name in a statement cannot be spelt in the statement's character set, " + charset + ".",
                SqlText.BY_HAND);
    }
}
