package dev.baton.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An option's name as typed, read as MySQL's programs read theirs: {@code loose-} before any name, and {@code skip-},
 * {@code disable-} or {@code enable-} before a switch.
 *
 * @param option null if there is none of that name
 * @param loose whether it is no error if there is none
 */
public record OptionName(String typed, @Nullable Option option, boolean loose, boolean negated) {
    private static final String LOOSE = "loose-";

    /** @param typed without leading dashes */
    public static OptionName of(String typed) {
        String name = typed.toLowerCase(Locale.ROOT).replace('_', '-');
        boolean loose = name.startsWith(LOOSE);
        name = loose ? name.substring(LOOSE.length()) : name;
        Option option = Option.named(name);
        if (option != null || !name.matches("(skip|disable|enable)-.*")) {
            return new OptionName(name, option, loose, false);
        }
        Option base = Option.named(name.substring(name.indexOf('-') + 1));
        return new OptionName(name, base != null && base.isFlag() ? base : null, loose, !name.startsWith("enable-"));
    }

    /** A switch's value, given what follows its equals sign, if anything. One that is no value is left to be refused. */
    public String switchValue(String given) {
        if (!negated) {
            return given.isEmpty() ? "ON" : given;
        }
        try {
            return Values.flag(given) ? "OFF" : "ON";
        } catch (IllegalArgumentException e) {
            return given;
        }
    }

    /** The name of the option that was probably meant, without dashes. */
    public Optional<String> nearest(Predicate<Option> eligible) {
        List<String> names = new ArrayList<>();
        for (Option candidate : Option.values()) {
            if (eligible.test(candidate)) {
                candidate.spellings().forEach(spelling -> names.add(spelling.substring(2)));
            }
        }
        List<String> switches = names.stream()
                .filter(name -> Objects.requireNonNull(Option.named(name)).isFlag())
                .map(name -> "skip-" + name)
                .toList();
        return Suggestions.nearest(typed, names).or(() -> Suggestions.misspelt(typed, switches));
    }
}
