package dev.baton.filters;

/** Writes text so that a POSIX shell reads it as one word, as advice that is meant to be pasted must. */
public final class Shell {
    private Shell() {}

    public static String quote(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }

    public static String quoteIfNeeded(String text) {
        return text.matches("[\\w@%+=:,./-]+") ? text : quote(text);
    }
}
