package dev.baton.channel.checks;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Helps to see why a typed name is not the one that was meant. */
final class Spelling {
    private Spelling() {}

    /** In quotes, with the code of each character that is invisible or may look like another. */
    static String shown(String name) {
        return name.codePoints()
                .mapToObj(letter -> letter >= ' ' && letter <= '~'
                        ? Character.toString(letter)
                        : String.format(Locale.ROOT, "<U+%04X>", letter))
                .collect(Collectors.joining("", "'", "'"));
    }

    static String shownIfOdd(String name) {
        return name.matches("[!-~]+") ? name : shown(name);
    }

    /** Leaves case aside, and allows one slip for every three letters. */
    static Optional<String> nearest(String typed, Collection<String> names) {
        String plain = typed.toLowerCase(Locale.ROOT);
        DamerauLevenshteinDistance slips = new DamerauLevenshteinDistance(Math.max(1, plain.length() / 3));
        return names.stream()
                .filter(name -> slips.apply(plain, name.toLowerCase(Locale.ROOT)) >= 0)
                .min(Comparator.comparingInt(name -> slips.apply(plain, name.toLowerCase(Locale.ROOT))));
    }

    /** A sentence to append, or nothing. */
    static String suggestion(String typed, Collection<String> names) {
        return nearest(typed, names).map(name -> " Did you mean " + name + "?").orElse("");
    }
}
