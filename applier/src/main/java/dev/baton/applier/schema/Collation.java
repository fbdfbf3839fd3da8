package dev.baton.applier.schema;

/** A collation of the target server, with the most bytes that a character of its character set takes. */
public record Collation(int id, String name, String charset, int maxCharacterBytes) {
    public static final int UTF8MB4_GENERAL_CI = 45;
    public static final int UTF8MB4_BIN = 46;
    public static final int UTF8MB4_0900_AI_CI = 255;
    public static final Collation BINARY = new Collation(63, "binary", "binary", 1);
}
