package dev.baton.applier.plan.rules;

import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.StopException;
import dev.baton.filters.TableName;
import dev.baton.filters.Wildcard;
import dev.baton.filters.WorkTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a channel's rules on columns and rows say about each of the source's tables. Thread-safe. */
public final class Narrowings {
    public static final Narrowings NONE = new Narrowings(RowRules.NONE, ColumnRules.NONE, false);

    private static final ColumnRule KEPT = new ColumnRule.Kept();
    private static final ColumnRule IGNORED = new ColumnRule.LeftOut("--ignore-column");
    private static final ColumnRule NOT_LISTED = new ColumnRule.LeftOut("--keep-columns");

    private record Keep(Wildcard tables, List<String> columns) {}

    private record Mask(ColumnPatterns columns, ColumnRules.Mask given) {}

    private final RowRules rows;
    private final ColumnRules columns;
    private final boolean ignoreCase;
    private final ColumnPatterns ignored;
    private final List<Keep> keeps;
    private final List<Mask> masks;

    public Narrowings(RowRules rows, ColumnRules columns, boolean ignoreCase) {
        this.rows = rows;
        this.columns = columns;
        this.ignoreCase = ignoreCase;
        ignored = new ColumnPatterns(columns.ignored(), ignoreCase);
        keeps = columns.keeps().stream()
                .map(keep -> new Keep(new Wildcard(keep.tables(), ignoreCase), keep.columns()))
                .toList();
        masks = columns.masks().stream()
                .map(mask -> new Mask(new ColumnPatterns(List.of(mask.columns()), ignoreCase), mask))
                .toList();
    }

    public boolean isEmpty() {
        return rows.equals(RowRules.NONE) && columns.isEmpty();
    }

    /** The names whose rules a table follows: its own, and for a work table that of its original. */
    private List<TableName> namesOf(TableName source) {
        List<TableName> names = new ArrayList<>(List.of(source));
        WorkTable.readingsOf(source).forEach(work -> names.add(work.original()));
        return names;
    }

    private Set<String> patternsOf(ColumnPatterns patterns, TableName source) {
        return namesOf(source).stream()
                .flatMap(name -> patterns.columnsOf(name).stream())
                .collect(Collectors.toSet());
    }

    private boolean covers(ColumnPatterns patterns, TableName source, String column) {
        return namesOf(source).stream().anyMatch(name -> patterns.covers(name, column));
    }

    public RowRules.OfTable rowsOf(TableName source) {
        return rows.of(namesOf(source), ignoreCase);
    }

    /** What happens to a column. To leave it out comes before a mask. Two different masks stop the channel. */
    public ColumnRule ruleFor(TableName source, String column) {
        if (covers(ignored, source, column)) {
            return IGNORED;
        }
        Set<String> listed = listedColumns(source);
        if (!listed.isEmpty() && !listed.contains(column.toLowerCase(Locale.ROOT))) {
            return NOT_LISTED;
        }
        ColumnRules.Mask found = null;
        for (Mask mask : masks) {
            if (covers(mask.columns, source, column)) {
                if (found != null && !found.rule().equals(mask.given.rule())) {
                    throw new StopException(
                            "Column " + column + " of " + source + " has two masks: " + found.text() + " and "
                                    + mask.given.text() + ".",
                            "Narrow one of the --mask-column patterns.");
                }
                found = mask.given;
            }
        }
        return found == null ? KEPT : found.rule();
    }

    /** An option that may hide columns of the table, or null if all are kept whatever their names. */
    private @Nullable String columnOptionOf(TableName source) {
        if (!patternsOf(ignored, source).isEmpty()) {
            return IGNORED.option();
        } else if (!listedColumns(source).isEmpty()) {
            return NOT_LISTED.option();
        }
        return masksOf(source).isEmpty() ? null : ColumnRule.Masked.OPTION;
    }

    /** Stops if the table has rules on columns, and its map names no columns. */
    public void requireNames(TableMap source) {
        String option = columnOptionOf(source.name());
        if (option != null) {
            source.requireNames(option);
        }
    }

    /** Whether a {@code --keep-columns} asks for the column by name. */
    public boolean lists(TableName source, String column) {
        return listedColumns(source).contains(column.toLowerCase(Locale.ROOT));
    }

    public boolean hasColumnRules(TableName source) {
        return columnOptionOf(source) != null;
    }

    public boolean narrows(TableName source) {
        return !rowsOf(source).isEmpty() || hasColumnRules(source);
    }

    /** A clause for each of the table's rules on columns. */
    public List<String> describeColumnRules(TableName source) {
        List<String> clauses = new ArrayList<>();
        if (!listedColumns(source).isEmpty()) {
            clauses.add("--keep-columns leaves out all but " + String.join(", ", new TreeSet<>(listedColumns(source))));
        }
        new TreeSet<>(patternsOf(ignored, source))
                .forEach(column -> clauses.add("--ignore-column leaves out " + column));
        new TreeMap<>(masksOf(source))
                .forEach((column, mask) -> clauses.add("--mask-column replaces " + column + " with " + mask));
        return clauses;
    }

    public @Nullable MaskKey maskKey() {
        return columns.key();
    }

    /** Whether a table that has followed the earlier rules holds the rows and values that these want. */
    public boolean followOn(Narrowings earlier, TableName table) {
        RowRules.OfTable now = rowsOf(table);
        RowRules.OfTable before = earlier.rowsOf(table);
        Set<String> listed = listedColumns(table);
        Set<String> listedBefore = earlier.listedColumns(table);
        return Set.copyOf(now.conditions()).equals(Set.copyOf(before.conditions()))
                && now.ignored().containsAll(before.ignored())
                && patternsOf(ignored, table).containsAll(earlier.patternsOf(earlier.ignored, table))
                && (listedBefore.isEmpty() || (!listed.isEmpty() && listedBefore.containsAll(listed)))
                && masksOf(table).equals(earlier.masksOf(table));
    }

    public boolean treatsAlike(TableName one, TableName other) {
        return rowsOf(one).equals(rowsOf(other))
                && patternsOf(ignored, one).equals(patternsOf(ignored, other))
                && listedColumns(one).equals(listedColumns(other))
                && masksOf(one).equals(masksOf(other));
    }

    /** In lower case; none if no {@code --keep-columns} is for the table. */
    private Set<String> listedColumns(TableName table) {
        return keeps.stream()
                .filter(keep -> namesOf(table).stream().map(TableName::toString).anyMatch(keep.tables::matches))
                .flatMap(keep -> keep.columns.stream())
                .map(column -> column.toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }

    /** By column pattern. */
    private Map<String, ColumnRule> masksOf(TableName table) {
        Map<String, ColumnRule> found = new HashMap<>();
        masks.forEach(mask -> patternsOf(mask.columns, table).forEach(column -> found.put(column, mask.given.rule())));
        return found;
    }
}
