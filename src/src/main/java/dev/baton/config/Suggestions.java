package dev.baton.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Finds the name that was probably meant. */
public final class Suggestions {
    private static final int LONGEST_NAME = 64;
    private static final int SHORTEST_PART = 4;

    private Suggestions() {}

    /** One that a few slips of the keys explain, or else the shortest that holds what was typed. */
    public static Optional<String> nearest(String typed, Collection<String> names) {
        String plain = typed.toLowerCase(Locale.ROOT).replace('_', '-');
        return misspelt(plain, names)
                .or(() -> names.stream()
                        .filter(name -> plain.length() >= SHORTEST_PART && name.contains(plain))
                        .min(Comparator.comparingInt(String::length)));
    }

    /** Allows one slip for every four letters, up to three. */
    static Optional<String> misspelt(String typed, Collection<String> names) {
        if (typed.length() > LONGEST_NAME) {
            return Optional.empty();
        }
        DamerauLevenshteinDistance slips = new DamerauLevenshteinDistance();
        int allowed = Math.min(3, Math.max(1, typed.length() / 4));
        return names.stream()
                .min(Comparator.comparingInt(name -> slips.apply(typed, name)))
                .filter(name -> slips.apply(typed, name) <= allowed);
    }

    /** A sentence to append, or nothing. */
    public static String didYouMean(String prefix, Optional<String> name) {
        return name.map(found -> " Did you mean " + prefix + found + "?").orElse("");
    }
}
