package dev.baton.copy.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.rules.ColumnRules;
import dev.baton.applier.plan.rules.RowRules;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.filters.FilterRules;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The options that decide what a channel's tables hold on the target. */
record CopyRules(FilterRules filters, RowRules rows, ColumnRules columns) {
    private static final Set<FilterRules.Kind> INCLUDES =
            EnumSet.of(FilterRules.Kind.DO_DB, FilterRules.Kind.DO_TABLE, FilterRules.Kind.WILD_DO_TABLE);
    private static final Set<FilterRules.Kind> EXCLUDES =
            EnumSet.of(FilterRules.Kind.IGNORE_DB, FilterRules.Kind.IGNORE_TABLE, FilterRules.Kind.WILD_IGNORE_TABLE);
    private static final String KEEP_ROWS = "KEEP_ROWS";
    private static final String IGNORE_EVENTS = "IGNORE_EVENTS";
    private static final String IGNORE_COLUMN = "IGNORE_COLUMN";
    private static final String KEEP_COLUMNS = "KEEP_COLUMNS";
    private static final String MASK_COLUMN = "MASK_COLUMN";

    static CopyRules of(ApplierOptions options) {
        ColumnRules given = options.columnRules();
        return new CopyRules(
                options.filters(),
                options.rowRules(),
                new ColumnRules(given.ignored(), given.keeps(), given.masks(), null));
    }

    static CopyRules parse(String line) {
        Map<FilterRules.Kind, List<String>> filters = new EnumMap<>(FilterRules.Kind.class);
        List<RowRules.Keep> keeps = new ArrayList<>();
        List<RowRules.Ignore> ignores = new ArrayList<>();
        List<String> ignored = new ArrayList<>();
        List<ColumnRules.Keep> lists = new ArrayList<>();
        List<ColumnRules.Mask> masks = new ArrayList<>();
        Stream.of(line.split(" ", -1)).skip(1).map(rule -> rule.split("=", 2)).forEach(rule -> {
            String value = URLDecoder.decode(rule[1], UTF_8);
            switch (rule[0]) {
                case KEEP_ROWS -> keeps.add(RowRules.Keep.parse(value));
                case IGNORE_EVENTS -> ignores.add(RowRules.Ignore.parse(value));
                case IGNORE_COLUMN -> ignored.add(value);
                case KEEP_COLUMNS -> lists.add(ColumnRules.Keep.parse(value));
                case MASK_COLUMN -> masks.add(ColumnRules.Mask.parse(value));
                default ->
                    filters.computeIfAbsent(FilterRules.Kind.valueOf(rule[0]), unused -> new ArrayList<>())
                            .add(value);
            }
        });
        return new CopyRules(
                new FilterRules(filters), new RowRules(keeps, ignores), new ColumnRules(ignored, lists, masks, null));
    }

    /** One line, which starts with a dash so that it is not empty. */
    String encode() {
        StringBuilder line = new StringBuilder("-");
        filters.values().forEach((kind, values) -> values.forEach(value -> append(line, kind.name(), value)));
        rows.keeps().forEach(rule -> append(line, KEEP_ROWS, rule.text()));
        rows.ignores().forEach(rule -> append(line, IGNORE_EVENTS, rule.text()));
        columns.ignored().forEach(column -> append(line, IGNORE_COLUMN, column));
        columns.keeps().forEach(rule -> append(line, KEEP_COLUMNS, rule.text()));
        columns.masks().forEach(rule -> append(line, MASK_COLUMN, rule.text()));
        return line.toString();
    }

    private static void append(StringBuilder line, String kind, String value) {
        line.append(' ').append(kind).append('=').append(URLEncoder.encode(value, UTF_8));
    }

    /** Whether these surely want nothing that a target which has followed the earlier ones lacks. */
    boolean followOn(CopyRules earlier) {
        return Stream.of(FilterRules.Kind.values())
                        .allMatch(kind -> narrows(kind, earlier.filters.of(kind), filters.of(kind)))
                && Set.copyOf(rows.keeps()).equals(Set.copyOf(earlier.rows.keeps()))
                && rows.ignores().containsAll(earlier.rows.ignores())
                && columns.ignored().containsAll(earlier.columns.ignored())
                && Set.copyOf(columns.keeps()).equals(Set.copyOf(earlier.columns.keeps()))
                && Set.copyOf(columns.masks()).equals(Set.copyOf(earlier.columns.masks()));
    }

    private static boolean narrows(FilterRules.Kind kind, List<String> earlier, List<String> now) {
        if (INCLUDES.contains(kind)) {
            return earlier.containsAll(now) && earlier.isEmpty() == now.isEmpty();
        }
        return EXCLUDES.contains(kind) ? now.containsAll(earlier) : now.equals(earlier);
    }

    /** @param others gives the options that are not kept here */
    TableFilter filter(ApplierOptions others, boolean ignoreCase) {
        return TablePlanning.filterOf(
                ApplierOptions.builder(others.channel())
                        .semantics(others.semantics())
                        .replicateAccounts(others.replicateAccounts())
                        .filters(filters)
                        .rowRules(rows)
                        .columnRules(columns)
                        .build(),
                ignoreCase);
    }
}
