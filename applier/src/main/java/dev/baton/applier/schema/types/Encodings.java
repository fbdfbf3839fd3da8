package dev.baton.applier.schema.types;

import dev.baton.applier.schema.Collation;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps one {@link Encoding} for each character set, so that the same charset is the same object. */
public final class Encodings {
    private final Charsets server;
    private final Map<String, Encoding> byCharset = new ConcurrentHashMap<>();

    public Encodings(Charsets server) {
        this.server = server;
    }

    public Encoding of(int collationId) {
        return of(server.collation(collationId));
    }

    public Encoding of(Collation collation) {
        return byCharset.computeIfAbsent(collation.charset(), charset -> switch (charset) {
            case "binary" -> RawBytes.BINARY;
            case "ascii", "utf8", "utf8mb3", "utf8mb4" -> new Utf8(collation.maxCharacterBytes());
            case "ucs2" -> WideUnicode.UCS2;
            case "utf16" -> WideUnicode.UTF16;
            case "utf16le" -> WideUnicode.UTF16LE;
            case "utf32" -> WideUnicode.UTF32;
            default -> new TableEncoding(server, collation);
        });
    }

    public static boolean takesAnyBytes(Collation collation) {
        return collation.maxCharacterBytes() == 1 && !collation.charset().equals("ascii");
    }

    /** Needs none of the charset's tables. */
    public boolean sameCharset(int collationId, Collation other) {
        return collationId == other.id()
                || server.collation(collationId).charset().equals(other.charset());
    }
}
