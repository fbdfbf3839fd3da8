package dev.baton.applier.trial;

import dev.baton.applier.connection.Sql;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a column's declaration word by word. Its failures are {@link IllegalArgumentException}s. */
final class Words {
    private static final Pattern WORD =
            Pattern.compile("\\G\\h*+(" + Sql.STRING + "|/\\*.*?\\*/|[\\w.+-]++|\\S)\\s*+", Pattern.DOTALL);

    private final Deque<String> words = new ArrayDeque<>();

    Words(String text) {
        // SHOW CREATE TABLE puts some attributes in versioned comments.
        Matcher word = WORD.matcher(text.strip().replaceAll("/\\*!\\d{5,6} (SRID \\d+|INVISIBLE) \\*/", "$1"));
        while (word.find()) {
            words.add(word.group(1));
        }
    }

    boolean atEnd() {
        return words.isEmpty();
    }

    /** Moves past these keywords if they all come next. */
    boolean skip(String... keywords) {
        Iterator<String> next = words.iterator();
        for (String keyword : keywords) {
            if (!next.hasNext() || !next.next().equalsIgnoreCase(keyword)) {
                return false;
            }
        }
        Arrays.stream(keywords).forEach(unused -> words.remove());
        return true;
    }

    String take(String expected) {
        if (atEnd()) {
            throw new IllegalArgumentException("it ends where " + expected + " should come");
        }
        return words.remove();
    }

    /** The items of a list in brackets, or none if no bracket comes next. */
    List<String> arguments() {
        List<String> items = new ArrayList<>();
        if (skip("(")) {
            do {
                items.add(take("an argument"));
            } while (skip(","));
            if (!skip(")")) {
                throw new IllegalArgumentException("a comma or a closing bracket is missing");
            }
        }
        return items;
    }

    static boolean isQuoted(String word) {
        return word.length() >= 2
                && (word.startsWith("'") || word.startsWith("\""))
                && word.endsWith(word.substring(0, 1));
    }

    /** The text of an SQL string. Any other word stays as it is. */
    static String unquoted(String word) {
        return isQuoted(word) ? Sql.unquoteString(word) : word;
    }
}
