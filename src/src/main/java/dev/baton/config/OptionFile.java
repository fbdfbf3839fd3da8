package dev.baton.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The syntax of a my.cnf, with the results of MySQL's own programs. INI libraries differ in quotes and escapes. */
public final class OptionFile {
    private static final int MAX_FILES = 200;
    private static final Pattern INCLUDE = Pattern.compile("!\\s*include(dir)?\\s+(.+)");
    private static final String ESCAPES = "btnrs\\\"'";
    private static final String ESCAPED = "\b\t\n\r \\\"'";

    /**
     * A section's header, or a line that sets an option.
     *
     * @param heading the section's name, as typed
     * @param text without its comment, or null for the header
     */
    public record Line(
            Path file, int number, String heading, @Nullable String text) {
        public String section() {
            return heading.toLowerCase(Locale.ROOT);
        }

        public String name() {
            return String.valueOf(text).split("=", 2)[0].strip();
        }

        /** Null if the line has no equals sign. */
        public @Nullable String value() {
            int equals = text == null ? -1 : text.indexOf('=');
            return text == null || equals < 0
                    ? null
                    : unescape(unquote(text.substring(equals + 1).trim()));
        }

        /** Whether it goes on with what an INI file would take for a comment, and MySQL takes for more of the value. */
        boolean hasSemicolonComment() {
            int semicolon = text == null ? -1 : indexOutsideQuotes(text, ';');
            return text != null && semicolon > 0 && Character.isWhitespace(text.charAt(semicolon - 1));
        }

        public String place() {
            return file + ", line " + number + ", [" + section() + "]";
        }
    }

    private final List<Line> lines = new ArrayList<>();
    private final String firstSection;
    private int files;

    private OptionFile(String firstSection) {
        this.firstSection = firstSection;
    }

    /** The lines of the file and of those that it includes, in order. */
    public static List<Line> read(Path file) {
        OptionFile reader = new OptionFile("[baton]");
        reader.add(file, "--config");
        return reader.lines;
    }

    /** Likewise for a text that is at hand, in which the named section is expected first. */
    public static List<Line> read(Path file, String text, String firstSection) {
        OptionFile reader = new OptionFile(firstSection);
        reader.parse(file, text);
        return reader.lines;
    }

    private void add(Path file, String askedBy) {
        if (++files > MAX_FILES) {
            throw new UsageException(askedBy + ": over " + MAX_FILES + " files are included. Does one include itself?");
        }
        String text;
        try {
            text = TextFile.read(file);
        } catch (IllegalArgumentException e) {
            throw new UsageException(askedBy + ": " + e.getMessage());
        }
        parse(file, text);
    }

    private void parse(Path file, String text) {
        String section = null;
        int number = 0;
        // Files that were joined with cat have a byte order mark in the middle.
        for (String raw : text.replace("\n" + TextFile.BOM, "\n").lines().toList()) {
            String line = raw.trim();
            String place = file + ", line " + ++number;
            if (line.isEmpty() || line.startsWith("#") || line.startsWith(";")) {
                continue;
            }
            if (line.startsWith("!")) {
                include(line, place);
            } else if (line.startsWith("[")) {
                if (!line.contains("]")) {
                    throw new UsageException(place + ": the section's name lacks its ].");
                }
                section = line.substring(1, line.indexOf(']')).strip();
                lines.add(new Line(file, number, section, null));
            } else if (section == null) {
                throw new UsageException(place + " stands before any section. Put " + firstSection + " first.");
            } else {
                int comment = indexOutsideQuotes(line, '#');
                lines.add(new Line(file, number, section, comment < 0 ? line : line.substring(0, comment)));
            }
        }
    }

    private void include(String line, String place) {
        Matcher directive = INCLUDE.matcher(line);
        if (!directive.matches()) {
            throw new UsageException(place + ": write !include FILE or !includedir FOLDER.");
        }
        Path path;
        try {
            path = Path.of(directive.group(2));
        } catch (InvalidPathException e) {
            throw new UsageException(place + ": " + e.getMessage() + ".");
        }
        if (Files.notExists(path)) {
            throw new UsageException(place + ": there is no " + path + " to include, and it may hold rules."
                    + " Restore it, or remove the line.");
        } else if (directive.group(1) == null) {
            add(path, place);
        } else {
            try (Stream<Path> entries = Files.list(path)) {
                entries.filter(entry -> entry.toString().endsWith(".cnf"))
                        .sorted()
                        .forEach(entry -> add(entry, place));
            } catch (IOException e) {
                throw new UsageException(place + ": " + path + " is no folder that baton may read.");
            }
        }
    }

    /** Within quotes, a backslash keeps the next quote from ending them. */
    private static int indexOutsideQuotes(String line, char wanted) {
        char open = 0;
        for (int i = 0; i < line.length(); i++) {
            char c = line.charAt(i);
            if (open == 0 && c == wanted) {
                return i;
            } else if (open == 0) {
                open = c == '"' || c == '\'' ? c : 0;
            } else if (c == '\\') {
                i++;
            } else if (c == open) {
                open = 0;
            }
        }
        return -1;
    }

    private static String unquote(String value) {
        boolean quoted = value.length() > 1
                && (value.startsWith("\"") || value.startsWith("'"))
                && value.charAt(value.length() - 1) == value.charAt(0);
        return quoted ? value.substring(1, value.length() - 1) : value;
    }

    /** A backslash before any other character stays, so patterns keep their {@code \_}. */
    private static String unescape(String value) {
        StringBuilder plain = new StringBuilder();
        for (int i = 0; i < value.length(); i++) {
            int escape = value.charAt(i) == '\\' && i + 1 < value.length() ? ESCAPES.indexOf(value.charAt(i + 1)) : -1;
            plain.append(escape < 0 ? value.charAt(i) : ESCAPED.charAt(escape));
            i += escape < 0 ? 0 : 1;
        }
        return plain.toString();
    }
}
