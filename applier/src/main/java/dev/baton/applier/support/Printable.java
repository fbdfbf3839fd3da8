package dev.baton.applier.support;

import java.util.HexFormat;
import java.util.stream.Collectors;

/** Keeps users' text from acting on a terminal. */
public final class Printable {
    private Printable() {}

    /** The text on one line, with an escape for each character that would move, clear or reorder what is shown. */
    public static String of(String text) {
        int plain = 0;
        while (plain < text.length() && !isControl(text.charAt(plain))) {
            plain++;
        }
        if (plain == text.length()) {
            return text;
        }
        StringBuilder shown = new StringBuilder(text.length() + 16).append(text, 0, plain);
        for (int i = plain; i < text.length(); i++) {
            char next = text.charAt(i);
            int known = "\n\r\t\0".indexOf(next);
            if (known >= 0) {
                shown.append('\\').append("nrt0".charAt(known));
            } else if (isControl(next)) {
                shown.append("\\u").append(HexFormat.of().toHexDigits(next));
            } else {
                shown.append(next);
            }
        }
        return shown.toString();
    }

    /** Likewise, but line breaks stay. */
    public static String lines(String text) {
        return text.lines().map(Printable::of).collect(Collectors.joining("\n"));
    }

    /** Also Unicode's line separators, and its marks that reverse the direction of what follows. */
    public static boolean isControl(int character) {
        return Character.isISOControl(character)
                || (character >= 0x2028 && character <= 0x202E)
                || (character >= 0x2066 && character <= 0x2069);
    }
}
