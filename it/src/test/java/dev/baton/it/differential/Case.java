package dev.baton.it.differential;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A case file: SQL for the source, and directives in comments. docs/testing.md describes the format. */
record Case(String name, String sql, List<Directive> directives) {
    enum Kind {
        /** Options for baton, and so for the native replica. */
        OPTIONS,
        /** SQL that runs first, unlogged, on every server. */
        SETUP,
        /** SQL that runs next, unlogged, on the source. */
        SOURCE,
        /** SQL that runs next, unlogged, on the native replica and on baton's target. */
        REPLICAS,
        /** The error number that replication stops with. */
        ERROR,
        /** Text in the message of a stop that only baton makes. */
        STOPS,
        /** {@code QUERY => VALUE}, checked at the end. */
        EXPECT,
        /** The native replica does not end equal to the source. */
        UNLIKE_SOURCE,
        /** baton does not end equal to the native replica. */
        UNLIKE_NATIVE,
        /** The oldest series that can run the case. */
        SINCE,
        /** Belongs to the next statement; the script deals with it. */
        FAILS
    }

    /** @param selector the variants it holds for; see {@link Variant#matches} */
    record Directive(Kind kind, String selector, String text) {}

    private static final Pattern DIRECTIVE = Pattern.compile(
            "^-- @(?<kind>[\\w-]+)(?:\\[(?<selector>[^]]*)])?(?<text>.*(?:\\n-- {3}.*)*)", Pattern.MULTILINE);

    static Case read(Path file) throws IOException {
        String sql = Files.readString(file)
                .replace("${folder}", file.toAbsolutePath().getParent().toString());
        List<Directive> directives = new ArrayList<>();
        for (Matcher line = DIRECTIVE.matcher(sql); line.find(); ) {
            String selector = line.group("selector") == null ? "" : line.group("selector");
            if (Variant.ALL.stream().noneMatch(variant -> variant.matches(selector))) {
                throw new IllegalArgumentException(file + ": no variant matches [" + selector + "]");
            }
            Kind kind = Kind.valueOf(line.group("kind").toUpperCase(Locale.ROOT).replace('-', '_'));
            directives.add(new Directive(
                    kind, selector, line.group("text").replace("\n--", "\n").strip()));
        }
        return new Case(file.getFileName().toString().replaceFirst("\\.sql$", ""), sql, List.copyOf(directives));
    }

    List<String> all(Kind kind, Variant variant) {
        return directives.stream()
                .filter(directive -> directive.kind() == kind && variant.matches(directive.selector()))
                .map(Directive::text)
                .toList();
    }

    boolean has(Kind kind, Variant variant) {
        return !all(kind, variant).isEmpty();
    }

    List<String> options(Variant variant) {
        return all(Kind.OPTIONS, variant).stream()
                .flatMap(Pattern.compile("\\s+")::splitAsStream)
                .toList();
    }
}
