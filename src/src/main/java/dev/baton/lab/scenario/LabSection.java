package dev.baton.lab.scenario;

import dev.baton.config.ConfigFile;
import dev.baton.config.Option;
import dev.baton.config.OptionFile.Line;
import dev.baton.config.Suggestions;
import dev.baton.config.UsageException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** The lines of a scenario's {@code [lab]} section. Each is taken out when it is read, so that none goes unused. */
final class LabSection {
    private final String place;
    private final List<String> known;
    private final Map<String, List<Line>> lines = new LinkedHashMap<>();

    LabSection(String place, List<String> known, List<Line> section) {
        this.place = place;
        this.known = known;
        for (Line line : section) {
            String name = nameOf(line);
            if (!known.contains(name)) {
                throw unknown(line);
            }
            lines.computeIfAbsent(name, unused -> new ArrayList<>()).add(line);
        }
    }

    static String nameOf(Line line) {
        return line.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Reads a line's value with a parser that throws {@link IllegalArgumentException}. */
    static <T> T parse(Line line, Function<String, T> parser) {
        ConfigFile.refuseMisread(line);
        try {
            return parser.apply(Objects.requireNonNullElse(line.value(), ""));
        } catch (IllegalArgumentException e) {
            throw ConfigFile.refuse(line, line.name() + ": " + e.getMessage());
        }
    }

    <T> List<T> all(String name, Function<String, T> parser) {
        return Objects.requireNonNullElse(lines.remove(name), List.<Line>of()).stream()
                .map(line -> parse(line, parser))
                .toList();
    }

    /** As in any my.cnf, the last line counts. */
    <T> Optional<T> last(String name, Function<String, T> parser) {
        return all(name, parser).stream().reduce((earlier, later) -> later);
    }

    <T> T required(String name, String example, Function<String, T> parser) {
        return last(name, parser).orElseThrow(() -> refuse("it needs a line such as " + name + " = " + example + "."));
    }

    /** @param owner what has no use for the keys that are left */
    void refuseRest(String owner) {
        for (List<Line> unused : lines.values()) {
            Line line = unused.get(0);
            throw ConfigFile.refuse(line, owner + " has no use for " + line.name() + ".");
        }
    }

    UsageException refuse(String why) {
        return new UsageException(place + ": " + why);
    }

    private UsageException unknown(Line line) {
        String word = nameOf(line).replaceFirst("^-+", "").split("[^\\w-]", 2)[0];
        if (Option.named(word) != null && !known.contains(word)) {
            return new UsageException(line.place() + ": " + word + " is an option of baton's, not of the load."
                    + " Those that differ between trials belong in a [setting.NAME] section.");
        }
        return new UsageException(line.place() + ": this line sets nothing."
                + Suggestions.didYouMean("", Suggestions.nearest(word, known))
                + " Write NAME = VALUE, with one of: " + String.join(", ", known) + ".");
    }
}
