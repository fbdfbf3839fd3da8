package dev.baton.filters;

import java.util.Locale;

/** The case of the names of databases, tables, columns and keys. */
public final class Names {
    private Names() {}

    /** MySQL maps each character alone. Java's own method gives Σ another form at a word's end, and makes two characters of İ. */
    public static String lower(String name) {
        return name.replace('Σ', 'σ').replace('İ', 'i').toLowerCase(Locale.ROOT);
    }
}
