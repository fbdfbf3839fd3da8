package dev.baton.applier.schema.text;

import dev.baton.applier.support.Printable;

/** A cell's content for people. Its text is as stored, and {@link #toString} is safe for a terminal. */
public record CellValue(Kind kind, String text) {
    public static final CellValue NULL = new CellValue(Kind.NULL, "NULL");

    /** How the text is to be read. */
    public enum Kind {
        NULL,
        NUMBER,
        TEXT,
        /** Bytes that spell no text, in hexadecimal. */
        HEX,
        /** An integer of unknown signedness: the signed reading, then the unsigned one in brackets. */
        EITHER_SIGN,
        /** The changes of a partial JSON update. */
        JSON_DIFF
    }

    /** Much as SQL would spell it. */
    @Override
    public String toString() {
        return switch (kind) {
            case NULL, NUMBER, EITHER_SIGN -> text;
            case TEXT -> "'" + Printable.of(text.replace("\\", "\\\\").replace("'", "''")) + "'";
            case HEX -> "X'" + text + "'";
            case JSON_DIFF -> "{" + Printable.of(text) + "}";
        };
    }
}
