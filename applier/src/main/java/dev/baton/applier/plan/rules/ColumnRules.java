package dev.baton.applier.plan.rules;

import dev.baton.applier.schema.sql.SqlText;
import dev.baton.applier.support.Api;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A channel's rules on columns, as they were given. Their patterns are over the source's names.
 *
 * @param ignored the values of {@code --ignore-column}
 * @param key for the hashes; null if there are none, or the rules are only looked at
 */
@Api
public record ColumnRules(
        List<String> ignored,
        List<Keep> keeps,
        List<Mask> masks,
        @Nullable MaskKey key) {
    public static final ColumnRules NONE = new ColumnRules(List.of(), List.of(), List.of(), null);

    /** A value of {@code --keep-columns}. */
    @Api
    public record Keep(String text, String tables, List<String> columns) {
        private static final Pattern RULE = Pattern.compile("(?s)\\s*([^:.]+\\.[^:]+?)\\s*:(.*)");
        private static final Pattern NAME =
                Pattern.compile("(?s)\\G,\\s*+(?:`((?:[^`]|``)++)`\\s*+|([^,`]++))(?=,|\\z)");

        /** @throws IllegalArgumentException saying what to write instead */
        @Api
        public static Keep parse(String text) {
            Matcher rule = RULE.matcher(text);
            if (rule.matches()) {
                List<String> columns = new ArrayList<>();
                String list = "," + rule.group(2);
                for (Matcher name = NAME.matcher(list); name.find(); ) {
                    columns.add(
                            name.group(1) == null
                                    ? name.group(2).strip()
                                    : name.group(1).replace("``", "`"));
                    if (name.end() == list.length()) {
                        return new Keep(text, rule.group(1), List.copyOf(columns));
                    }
                }
            }
            throw new IllegalArgumentException(
                    "write '" + text + "' as DATABASE.TABLE:COLUMNS, as in shop.customers:id,country.");
        }
    }

    /**
     * A value of {@code --mask-column}.
     *
     * @param columns a pattern over {@code db.table.column}
     */
    @Api
    public record Mask(String text, String columns, ColumnRule.Masked rule) {
        private static final Pattern RULE = Pattern.compile("(?is)([^.:]+\\.[^.]+\\..+?):\\s*(hash|null|'.*')\\s*");

        /** @throws IllegalArgumentException saying what to write instead */
        @Api
        public static Mask parse(String text) {
            Matcher rule = RULE.matcher(text);
            if (!rule.matches() || (rule.group(2).startsWith("'") && !SqlText.isString(rule.group(2)))) {
                throw new IllegalArgumentException("write '" + text + "' as DATABASE.TABLE.COLUMN:hash, :null or"
                        + " :'constant'. In a shell, put double quotes around a rule with a constant.");
            }
            return new Mask(
                    text,
                    rule.group(1).strip(),
                    switch (rule.group(2).toLowerCase(Locale.ROOT)) {
                        case "hash" -> new ColumnRule.Hash();
                        case "null" -> new ColumnRule.Null();
                        default -> new ColumnRule.Constant(rule.group(2));
                    });
        }
    }

    public boolean isEmpty() {
        return ignored.isEmpty() && keeps.isEmpty() && masks.isEmpty();
    }

    public boolean hashes() {
        return masks.stream().anyMatch(mask -> mask.rule instanceof ColumnRule.Hash);
    }
}
