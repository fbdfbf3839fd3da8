package dev.baton.applier.plan.rules;

import dev.baton.applier.support.Api;
import dev.baton.filters.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values of {@code --pair-column}: source columns whose values go to a target column of another name. */
public final class ColumnPairs {

    private static final Pattern RULE = Pattern.compile("(?s)([^.:]+\\.[^.]+\\..+):([^:]*[^:\\s])");

    /** @param source a pattern over the source's {@code db.table.column} */
    @Api
    public record Pair(String source, String target) {
        /** @throws IllegalArgumentException saying what to write instead */
        public static Pair parse(String text) {
            Matcher rule = RULE.matcher(text.strip());
            if (!rule.matches()) {
                throw new IllegalArgumentException(
                        "write '" + text + "' as DATABASE.TABLE.COLUMN:TARGET_COLUMN, as in shop.orders.amt:amount.");
            }
            return new Pair(rule.group(1).strip(), rule.group(2).strip());
        }
    }

    private final Map<ColumnPatterns, String> targets = new LinkedHashMap<>();

    public ColumnPairs(List<Pair> pairs, boolean ignoreCase) {
        pairs.forEach(pair -> targets.put(new ColumnPatterns(List.of(pair.source), ignoreCase), pair.target));
    }

    public boolean coversAnyOf(TableName table) {
        return targets.keySet().stream().anyMatch(pattern -> pattern.coversAnyOf(table));
    }

    /** The name that the first matching rule gives, or null. */
    public @Nullable String targetOf(TableName table, String column) {
        return targets.entrySet().stream()
                .filter(rule -> rule.getKey().covers(table, column))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(null);
    }
}
