package dev.baton.channel.checks;

import dev.baton.config.Suggestions;
import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;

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

    /** A sentence to append, or nothing. */
    static String suggestion(String typed, Collection<String> names) {
        return Suggestions.didYouMean("", Suggestions.nearestIdentifier(typed, names));
    }
}
