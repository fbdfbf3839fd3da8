package dev.baton.filters;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The values of the seven {@code replicate-*} options, the routes and the source columns for one channel, as typed and in the order given. */
public record FilterRules(Map<Kind, List<String>> values) {
    public static final FilterRules NONE = new FilterRules(Map.of());

    static final String ARROW = "->";
    /** The channel that an empty prefix names. */
    public static final String DEFAULT_CHANNEL = "default";

    /** One of these options. */
    public enum Kind {
        DO_DB,
        IGNORE_DB,
        DO_TABLE,
        IGNORE_TABLE,
        WILD_DO_TABLE,
        WILD_IGNORE_TABLE,
        REWRITE_DB,
        ROUTE,
        SOURCE_COLUMN;

        /** Whether it is one of MySQL's seven, rather than baton's own. */
        private boolean isMysqls() {
            return this != ROUTE && this != SOURCE_COLUMN;
        }

        /** The option's name, such as {@code replicate-do-db}. */
        public String option() {
            return (isMysqls() ? "replicate-" : "")
                    + name().toLowerCase(Locale.ROOT).replace('_', '-');
        }

        /**
         * Checks a value as typed, with or without a {@code CHANNEL:} prefix.
         *
         * @throws IllegalArgumentException saying what is wrong and what to write instead
         */
        public void validate(String value) {
            String rule = withoutChannel(value);
            if (rule.contains(",")) {
                throw refuse(
                        value,
                        (isMysqls() ? "MySQL reads a comma as" : "a comma would be")
                                + " part of one name. Give the option once for each rule.");
            }
            if (this == ROUTE) {
                try {
                    Route.validate(rule);
                } catch (IllegalArgumentException e) {
                    throw refuse(value, String.valueOf(e.getMessage()));
                }
            } else if (this == SOURCE_COLUMN) {
                if (!Routing.isColumnRule(rule)) {
                    throw refuse(
                            value, "write a column's name, or DATABASE.TABLE.COLUMN with wildcards in the first two.");
                }
            } else if (this == REWRITE_DB) {
                String[] sides = rule.split(ARROW, -1);
                if (sides.length != 2 || sides[0].isBlank() || sides[1].isBlank()) {
                    throw refuse(value, "write it as 'FROM->TO', in quotes so that the shell leaves the > alone.");
                }
            } else if (this == DO_DB || this == IGNORE_DB) {
                if (rule.isEmpty()) {
                    throw refuse(value, "it names no database.");
                }
            } else if (rule.indexOf('.') <= 0 || rule.indexOf('.') == rule.length() - 1) {
                throw refuse(value, "error 3067: write it as DATABASE.TABLE, with a dot between the two.");
            }
        }

        private IllegalArgumentException refuse(String value, String why) {
            return new IllegalArgumentException("--" + option() + "=" + value + ": " + why);
        }
    }

    /**
     * For each of MySQL's kinds, the rules with this channel's {@code CHANNEL:} prefix if there are any, else those with
     * none. For baton's own kinds both, the channel's first.
     */
    public static FilterRules forChannel(String channel, Map<Kind, List<String>> typed) {
        Map<Kind, List<String>> resolved = new EnumMap<>(Kind.class);
        typed.forEach((kind, values) -> {
            List<String> own = new ArrayList<>();
            List<String> global = new ArrayList<>();
            for (String value : values) {
                int colon = value.indexOf(':');
                if (colon < 0) {
                    global.add(value);
                } else if (channel.equalsIgnoreCase(colon == 0 ? DEFAULT_CHANNEL : value.substring(0, colon))) {
                    own.add(withoutChannel(value));
                }
            }
            if (own.isEmpty() || !kind.isMysqls()) {
                own.addAll(global);
            }
            if (!own.isEmpty()) {
                resolved.put(kind, List.copyOf(own));
            }
        });
        return new FilterRules(Collections.unmodifiableMap(resolved));
    }

    public List<String> of(Kind kind) {
        return values.getOrDefault(kind, List.of());
    }

    /** The left sides of the rewrites. */
    public List<String> rewrittenDatabases() {
        return of(Kind.REWRITE_DB).stream()
                .map(pair -> pair.split(ARROW, 2)[0].strip())
                .toList();
    }

    private static String withoutChannel(String value) {
        return value.substring(value.indexOf(':') + 1);
    }
}
