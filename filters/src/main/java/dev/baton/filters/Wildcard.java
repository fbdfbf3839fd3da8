package dev.baton.filters;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * A LIKE pattern: {@code %} is any run, {@code _} any one, and {@code \} makes the next literal. As in MySQL, "one" is
 * a byte where case matters and a character where it does not. Matching reads the text once and never backtracks.
 */
public final class Wildcard {
    private static final int ANY_RUN = -1;
    private static final int ANY_ONE = -2;

    private final boolean ignoreCase;
    private final int[] pattern;

    public Wildcard(String pattern, boolean ignoreCase) {
        this.ignoreCase = ignoreCase;
        int[] units = units(pattern);
        int length = 0;
        int next = 0;
        while (next < units.length) {
            int unit = units[next++];
            if (unit == '\\' && next < units.length) {
                units[length++] = units[next++];
            } else if (unit == '%') {
                units[length++] = ANY_RUN;
            } else {
                units[length++] = unit == '_' ? ANY_ONE : unit;
            }
        }
        this.pattern = Arrays.copyOf(units, length);
    }

    /** The pattern that matches only this text. */
    public static String literal(String text) {
        return text.replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_");
    }

    public boolean matches(String text) {
        // Most texts differ before the first %, which is quick to see.
        int[] units = units(text);
        for (int at = 0; at < pattern.length && pattern[at] != ANY_RUN; at++) {
            if (at == units.length || (pattern[at] != ANY_ONE && pattern[at] != units[at])) {
                return false;
            }
        }
        return positionsAfter(text).get(pattern.length);
    }

    /** Whether some table of the database would match, leaving aside those with a dot in their own name. */
    boolean matchesSomeTableOf(String database) {
        return positionsAfter(database + ".").stream()
                .anyMatch(at -> at < pattern.length && rest(at).noneMatch(unit -> unit == '.'));
    }

    boolean matchesEveryTableOf(String database) {
        return positionsAfter(database + ".").stream()
                .anyMatch(at -> rest(at).allMatch(unit -> unit < 0)
                        && rest(at).anyMatch(unit -> unit == ANY_RUN)
                        && rest(at).filter(unit -> unit == ANY_ONE).count() <= 1);
    }

    private IntStream rest(int from) {
        return Arrays.stream(pattern, from, pattern.length);
    }

    /** Every place in the pattern that reading the text can lead to. */
    private BitSet positionsAfter(String text) {
        BitSet positions = new BitSet();
        reach(positions, 0);
        for (int unit : units(text)) {
            BitSet next = new BitSet();
            for (int at = positions.nextSetBit(0); at >= 0 && at < pattern.length; at = positions.nextSetBit(at + 1)) {
                if (pattern[at] == ANY_RUN) {
                    reach(next, at);
                } else if (pattern[at] == ANY_ONE || pattern[at] == unit) {
                    reach(next, at + 1);
                }
            }
            positions = next;
        }
        return positions;
    }

    private void reach(BitSet positions, int position) {
        for (int at = position; !positions.get(at); at++) {
            positions.set(at);
            if (at == pattern.length || pattern[at] != ANY_RUN) {
                return;
            }
        }
    }

    private int[] units(String text) {
        if (ignoreCase) {
            return text.codePoints().map(Character::toLowerCase).toArray();
        }
        byte[] bytes = text.getBytes(UTF_8);
        int[] units = new int[bytes.length];
        Arrays.setAll(units, i -> bytes[i] & 0xFF);
        return units;
    }
}
