package dev.baton.filters;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The values of the seven {@code replicate-*} options for one channel, as typed and in the order given. */
public record FilterRules(Map<Kind, List<String>> values) {
    public static final FilterRules NONE = new FilterRules(Map.of());

    /** One of the seven options. */
    public enum Kind {
        DO_DB,
        IGNORE_DB,
        DO_TABLE,
        IGNORE_TABLE,
        WILD_DO_TABLE,
        WILD_IGNORE_TABLE,
        REWRITE_DB;

        /** The option's name, such as {@code replicate-do-db}. */
        public String option() {
            return "replicate-" + name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public List<String> of(Kind kind) {
        return values.getOrDefault(kind, List.of());
    }
}
