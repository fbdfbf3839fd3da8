package dev.baton.applier.plan.rules;

import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.support.Api;
import dev.baton.filters.FilterRules;
import dev.baton.filters.TableName;
import dev.baton.filters.Wildcard;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A channel's rules on rows. Their patterns are over the source's {@code db.table}, and all that match apply. */
@Api
public record RowRules(List<Keep> keeps, List<Ignore> ignores) {
    public static final RowRules NONE = new RowRules(List.of(), List.of());

    /** The table's name ends at the first colon behind its dot. */
    private static final Pattern RULE = Pattern.compile("(?s)\\s*(?:([\\w-]*):)?([^:.]+\\.[^:]+?)\\s*:(.*)");

    @Api
    public RowRules {
        keeps = List.copyOf(keeps);
        ignores = List.copyOf(ignores);
    }

    /**
     * A value of {@code --keep-rows}.
     *
     * @param channel the only one that it is for, or null
     */
    @Api
    public record Keep(String text, @Nullable String channel, String tables, Condition condition) {
        /** @throws IllegalArgumentException saying what to write instead */
        @Api
        public static Keep parse(String text) {
            Matcher rule = split(text, "CONDITION, as in \"shop.orders: region = 'eu'\"");
            return new Keep(text, channelOf(rule), rule.group(2), ConditionParser.parse(rule.group(3)));
        }
    }

    /** A value of {@code --ignore-events}. */
    @Api
    public record Ignore(String text, @Nullable String channel, String tables, Set<RowKind> kinds) {
        /** @throws IllegalArgumentException saying what to write instead */
        @Api
        public static Ignore parse(String text) {
            Matcher rule = split(text, "KINDS, as in shop.orders:update,delete");
            Set<RowKind> kinds = EnumSet.noneOf(RowKind.class);
            for (String kind : rule.group(3).toUpperCase(Locale.ROOT).split(",", -1)) {
                if (!kind.strip().matches("INSERT|UPDATE|DELETE")) {
                    throw new IllegalArgumentException("'" + text + "' may list only insert, update and delete.");
                }
                kinds.add(RowKind.valueOf(kind.strip()));
            }
            return new Ignore(text, channelOf(rule), rule.group(2), kinds);
        }
    }

    /** The rules that hold for one source table. */
    public record OfTable(List<Condition> conditions, Set<RowKind> ignored) {
        public boolean isEmpty() {
            return conditions.isEmpty() && ignored.isEmpty();
        }
    }

    private static Matcher split(String text, String example) {
        Matcher rule = RULE.matcher(text);
        if (!rule.matches()) {
            throw new IllegalArgumentException("write '" + text + "' as DATABASE.TABLE:" + example + ".");
        }
        return rule;
    }

    public RowRules forChannel(String name) {
        return new RowRules(
                keeps.stream().filter(rule -> isFor(rule.channel, name)).toList(),
                ignores.stream().filter(rule -> isFor(rule.channel, name)).toList());
    }

    /** Those that a rule's prefix names. */
    public List<String> mentionedChannels() {
        return Stream.concat(keeps.stream().map(Keep::channel), ignores.stream().map(Ignore::channel))
                .filter(Objects::nonNull)
                .toList();
    }

    private static @Nullable String channelOf(Matcher rule) {
        String prefix = rule.group(1);
        return prefix == null ? null : prefix.isEmpty() ? FilterRules.DEFAULT_CHANNEL : prefix.toLowerCase(Locale.ROOT);
    }

    private static boolean isFor(@Nullable String prefix, String channel) {
        return prefix == null || prefix.equals(channel);
    }

    public OfTable of(TableName source, boolean ignoreCase) {
        return of(List.of(source), ignoreCase);
    }

    /** @param names all those whose rules the table follows */
    OfTable of(List<TableName> names, boolean ignoreCase) {
        Predicate<String> matches =
                tables -> names.stream().map(TableName::toString).anyMatch(new Wildcard(tables, ignoreCase)::matches);
        Set<RowKind> ignored = EnumSet.noneOf(RowKind.class);
        ignores.stream().filter(rule -> matches.test(rule.tables)).forEach(rule -> ignored.addAll(rule.kinds));
        return new OfTable(
                keeps.stream()
                        .filter(rule -> matches.test(rule.tables))
                        .map(Keep::condition)
                        .toList(),
                ignored);
    }
}
