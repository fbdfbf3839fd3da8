package dev.baton.applier.plan.rules;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.schema.Catalog;
import dev.baton.applier.schema.source.SchemaChange;
import dev.baton.filters.Names;
import dev.baton.filters.TableName;
import dev.baton.filters.Wildcard;
import dev.baton.filters.WorkTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a channel's rules on columns and rows say about each of the source's tables. Thread-safe. */
public final class RowAndColumnRules {
    public static final RowAndColumnRules NONE = new RowAndColumnRules(RowRules.NONE, ColumnRules.NONE, false);

    private static final ColumnRule KEPT = new ColumnRule.Kept();
    private static final ColumnRule IGNORED = new ColumnRule.LeftOut("--ignore-column");
    private static final ColumnRule NOT_LISTED = new ColumnRule.LeftOut("--keep-columns");

    private record Keep(Wildcard tables, List<String> columns) {}

    private record Mask(ColumnPatterns columns, ColumnRules.Mask given) {}

    /** The rules of some names, in a form that can be compared. Columns are patterns or names, in lower case. */
    private record Summary(
            RowRules.OfTable rows, Set<String> ignored, Set<String> listed, Map<String, ColumnRule> masks) {
        boolean isEmpty() {
            return rows.isEmpty() && ignored.isEmpty() && listed.isEmpty() && masks.isEmpty();
        }
    }

    /** What the rules say of a table, and the masks that may apply to its columns. */
    private record Matches(Summary summary, List<Mask> masks) {}

    private static final Matches NO_MATCHES = new Matches(
            new Summary(new RowRules.OfTable(List.of(), Set.of()), Set.of(), Set.of(), Map.of()), List.of());

    /** Each table is asked about many times, and there may be hundreds of rules to try. */
    private final Cache<List<TableName>, Matches> matches = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(Catalog.MAX_CACHED_TABLES)
            .build();

    private final InheritedRules inherited;
    private final RowRules rows;
    private final ColumnRules columns;
    private final boolean ignoreCase;
    private final ColumnPatterns ignored;
    private final List<Keep> keeps;
    private final List<Mask> masks;

    public RowAndColumnRules(RowRules rows, ColumnRules columns, boolean ignoreCase) {
        inherited = new InheritedRules(ignoreCase);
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

    /** Reads which tables have inherited rules at the channel's checkpoint. */
    public void readInherited(Target target, String channel) {
        if (!isEmpty()) {
            inherited.read(target, channel);
        }
    }

    /**
     * Passes rules on to a table that is created LIKE another, and through renames.
     *
     * @return the names whose rules each table now inherits, for the tables where that has changed
     */
    public Map<TableName, Set<TableName>> follow(SchemaChange change) {
        if (isEmpty()) {
            return Map.of();
        }
        Map<TableName, Set<TableName>> changes = new LinkedHashMap<>();
        change.droppedTables().forEach(table -> changes.put(table, Set.of()));
        for (TableName table : change.tables().keySet()) {
            // The original may be dropped before its work table takes its name.
            TableName from = change.template() != null ? change.template() : WorkTable.isOne(table) ? table : null;
            if (from != null) {
                changes.put(table, toInherit(from, table));
            }
        }
        change.renamedTables().forEach((from, to) -> changes.put(to, toInherit(from, to)));
        return inherited.update(changes);
    }

    private Set<TableName> toInherit(TableName from, TableName to) {
        Summary own = summary(ownNamesOf(to));
        List<TableName> ruled = namesOf(from).stream()
                .filter(name -> !summary(List.of(name)).isEmpty())
                .toList();
        return summary(concat(ownNamesOf(to), ruled)).equals(own) ? Set.of() : Set.copyOf(ruled);
    }

    /**
     * Whether a table has the same rules once it is renamed.
     *
     * @param takesOwn whether the rules that name it go with it, and not only those that it has inherited
     */
    public boolean keepsRules(TableName from, TableName to, boolean takesOwn) {
        List<TableName> taken = new ArrayList<>(namesOf(from));
        if (!takesOwn) {
            taken.remove(from);
        }
        return summary(concat(ownNamesOf(to), taken)).equals(summary(namesOf(from)));
    }

    private static List<TableName> concat(List<TableName> some, List<TableName> others) {
        return Stream.concat(some.stream(), others.stream()).toList();
    }

    /** Its own, and for a work table that of its original. */
    private static List<TableName> ownNamesOf(TableName source) {
        return concat(
                List.of(source),
                WorkTable.readingsOf(source).stream().map(WorkTable::original).toList());
    }

    /** All the names whose rules a table follows. */
    private List<TableName> namesOf(TableName source) {
        List<TableName> own = ownNamesOf(source);
        return concat(
                own, own.stream().flatMap(name -> inherited.of(name).stream()).toList());
    }

    private Summary summary(List<TableName> names) {
        return matchesOf(names).summary;
    }

    private Matches matchesOf(List<TableName> names) {
        return isEmpty() ? NO_MATCHES : matches.get(names, this::match);
    }

    private Matches match(List<TableName> names) {
        List<Mask> own = masks.stream()
                .filter(mask -> names.stream().anyMatch(mask.columns::coversAnyOf))
                .toList();
        Map<String, ColumnRule> masked = new HashMap<>();
        own.forEach(mask -> patternsOf(mask.columns, names).forEach(column -> masked.put(column, mask.given.rule())));
        Summary summary =
                new Summary(rows.of(names, ignoreCase), patternsOf(ignored, names), listedColumns(names), masked);
        return summary.isEmpty() ? NO_MATCHES : new Matches(summary, own);
    }

    private static Set<String> patternsOf(ColumnPatterns patterns, List<TableName> names) {
        return names.stream().flatMap(name -> patterns.columnsOf(name).stream()).collect(Collectors.toSet());
    }

    public RowRules.OfTable rowsOf(TableName source) {
        return summary(namesOf(source)).rows;
    }

    public boolean ignoresDeletes(TableName source) {
        return rowsOf(source).ignored().contains(RowKind.DELETE);
    }

    /** What happens to a column. To leave it out comes before a mask. Two different masks stop the channel. */
    public ColumnRule ruleFor(TableName source, String column) {
        List<TableName> names = namesOf(source);
        Matches rules = matchesOf(names);
        if (!rules.summary.ignored.isEmpty() && names.stream().anyMatch(name -> ignored.covers(name, column))) {
            return IGNORED;
        }
        Set<String> listed = rules.summary.listed;
        if (!listed.isEmpty() && !listed.contains(Names.lower(column))) {
            return NOT_LISTED;
        }
        ColumnRules.Mask found = null;
        for (Mask mask : rules.masks) {
            if (names.stream().anyMatch(name -> mask.columns.covers(name, column))) {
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
        Summary rules = summary(namesOf(source));
        if (!rules.ignored.isEmpty()) {
            return IGNORED.option();
        } else if (!rules.listed.isEmpty()) {
            return NOT_LISTED.option();
        }
        return rules.masks.isEmpty() ? null : ColumnRule.Masked.OPTION;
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
        return summary(namesOf(source)).listed.contains(Names.lower(column));
    }

    public boolean hasColumnRules(TableName source) {
        return columnOptionOf(source) != null;
    }

    public boolean hasMasks(TableName source) {
        return !summary(namesOf(source)).masks.isEmpty();
    }

    public boolean narrows(TableName source) {
        return !isEmpty() && !summary(namesOf(source)).isEmpty();
    }

    /** A clause for each of the table's rules on columns. */
    public List<String> describeColumnRules(TableName source) {
        List<String> clauses = new ArrayList<>();
        Summary rules = summary(namesOf(source));
        if (!rules.listed.isEmpty()) {
            clauses.add("--keep-columns leaves out all but " + String.join(", ", new TreeSet<>(rules.listed)));
        }
        new TreeSet<>(rules.ignored).forEach(column -> clauses.add("--ignore-column leaves out " + column));
        new TreeMap<>(rules.masks)
                .forEach((column, mask) -> clauses.add("--mask-column replaces " + column + " with " + mask));
        return clauses;
    }

    public @Nullable MaskKey maskKey() {
        return columns.key();
    }

    /** Whether a table that has followed the earlier rules holds the rows and values that these want. */
    public boolean followOn(RowAndColumnRules earlier, TableName table) {
        Summary now = summary(namesOf(table));
        Summary before = earlier.summary(namesOf(table));
        return Set.copyOf(now.rows.conditions()).equals(Set.copyOf(before.rows.conditions()))
                && now.rows.ignored().containsAll(before.rows.ignored())
                && now.ignored.containsAll(before.ignored)
                && (before.listed.isEmpty() || (!now.listed.isEmpty() && before.listed.containsAll(now.listed)))
                && now.masks.equals(before.masks);
    }

    public boolean treatsAlike(TableName one, TableName other) {
        return summary(namesOf(one)).equals(summary(namesOf(other)));
    }

    /** In lower case; none if no {@code --keep-columns} is for these names. */
    private Set<String> listedColumns(List<TableName> names) {
        return keeps.stream()
                .filter(keep -> names.stream().map(TableName::toString).anyMatch(keep.tables::matches))
                .flatMap(keep -> keep.columns.stream())
                .map(Names::lower)
                .collect(Collectors.toSet());
    }
}
