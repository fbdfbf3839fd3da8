package dev.baton.filters;

import java.util.ArrayList;
import java.util.List;

/** Reads names with dots between them. As in a {@link Wildcard}, a backslash makes the next character literal. */
final class DottedName {
    private DottedName() {}

    /** The parts, with their backslashes. */
    static List<String> parts(String text) {
        List<String> parts = new ArrayList<>();
        int start = 0;
        for (int i = 0; i < text.length(); i += text.charAt(i) == '\\' ? 2 : 1) {
            if (text.charAt(i) == '.') {
                parts.add(text.substring(start, i));
                start = i + 1;
            }
        }
        parts.add(text.substring(start));
        return parts;
    }

    static String unescaped(String part) {
        return part.replaceAll("(?s)\\\\(.)", "$1");
    }

    /** Without its literal characters, so that what is left can be searched for syntax. */
    static String syntaxOf(String part) {
        return part.replaceAll("(?s)\\\\.", "");
    }

    /** False if it is blank, or quoted as in SQL, whose backticks would become part of the name. */
    static boolean isName(String part) {
        return !part.isBlank() && !part.startsWith("`");
    }
}
