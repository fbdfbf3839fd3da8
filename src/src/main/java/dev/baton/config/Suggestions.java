package dev.baton.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Finds the name that was probably meant. */
public final class Suggestions {
    private static final int LONGEST_NAME = 64;
    private static final int SHORTEST_PART = 4;

    private Suggestions() {}

    /** One that a few typos explain, or else the shortest that holds what was typed. */
    public static Optional<String> nearest(String typed, Collection<String> names) {
        String plain = typed.toLowerCase(Locale.ROOT).replace('_', '-');
        return misspelt(plain, names)
                .or(() -> names.stream()
                        .filter(name -> plain.length() >= SHORTEST_PART && name.contains(plain))
                        .min(Comparator.comparingInt(String::length)));
    }

    /** Allows one typo for every four letters, up to three. */
    public static Optional<String> misspelt(String typed, Collection<String> names) {
        return typed.length() > LONGEST_NAME
                ? Optional.empty()
                : closest(typed, names, Math.min(3, Math.max(1, typed.length() / 4)));
    }

    /** For a table or a column. It leaves case aside, and allows one typo for every three letters. */
    public static Optional<String> nearestIdentifier(String typed, Collection<String> names) {
        return closest(typed.toLowerCase(Locale.ROOT), names, Math.max(1, typed.length() / 3));
    }

    private static Optional<String> closest(String typed, Collection<String> names, int mostTypos) {
        DamerauLevenshteinDistance distance = new DamerauLevenshteinDistance(mostTypos);
        ToIntFunction<String> typos = name -> distance.apply(typed, name.toLowerCase(Locale.ROOT));
        return names.stream().filter(name -> typos.applyAsInt(name) >= 0).min(Comparator.comparingInt(typos));
    }

    /** A sentence to append, or nothing. */
    public static String didYouMean(String prefix, Optional<String> name) {
        return name.map(found -> " Did you mean " + prefix + found + "?").orElse("");
    }
}
