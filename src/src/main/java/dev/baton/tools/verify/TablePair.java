package dev.baton.tools.verify;

import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.rows.SourceValue;
import dev.baton.applier.plan.rows.TargetTable;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.UniqueKey;
import dev.baton.copy.scan.Chunker;
import dev.baton.copy.scan.KeyRange;
import dev.baton.copy.scan.RowHasher;
import dev.baton.copy.scan.TableScan;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Rows of a target table, and the source tables that they should equal: the rows of one origin if a column tells it, and
 * else all. Each side is for one thread at a time.
 */
final class TablePair {
    /** Where rows are read. */
    enum Side {
        SOURCE,
        TARGET
    }

    private final List<ComparedSourceTable> sources;
    private final ComparedServer target;
    private final TargetTable table;
    private final ColumnSet compared;
    private final ColumnSet key;
    private final boolean keyed;
    private final TableScan targetScan;
    private final List<Integer> rangeColumns;
    private final String within;

    TablePair(List<ComparedSourceTable> sources, ComparedServer target) {
        this.sources = sources;
        this.target = target;
        table = sources.get(0).plan().target();
        TableDefinition definition = table.definition();
        ColumnSet fed = ColumnSet.matching(
                table.layout().size(),
                column -> sources.stream()
                        .allMatch(source -> source.plan().target().fed().contains(column)));
        UniqueKey lookup = definition.lookupKey(fed);
        keyed = lookup != null;
        List<Integer> keyColumns = lookup == null ? List.of() : lookup.columns();
        // A virtual column follows from the others, and from the session that reads it.
        compared = ColumnSet.matching(
                table.layout().size(),
                column -> keyColumns.contains(column)
                        || (fed.contains(column)
                                && !ignores(RowKind.UPDATE)
                                && (!definition.columns().get(column).isGenerated()
                                        || sources.stream()
                                                .allMatch(source ->
                                                        source.stored().contains(column)))));
        key = keyed ? ColumnSet.of(keyColumns) : compared;
        targetScan = new TableScan(definition, compared::contains);
        SourceValue origin = sources.get(0).plan().sourceValue();
        within = origin == null
                ? "TRUE"
                : Sql.name(definition.columns().get(origin.column()).name()) + "=" + Sql.text(origin.origin());
        List<Integer> ordered = keyColumns.stream()
                .filter(column -> origin == null || column != origin.column())
                .takeWhile(column -> Chunker.isOrdered(definition.columns().get(column)))
                .toList();
        rangeColumns = ordered.subList(
                0,
                sources.stream()
                        .mapToInt(source -> source.keyFor(ordered).size())
                        .min()
                        .orElseThrow());
    }

    TargetTable table() {
        return table;
    }

    Set<VerifiedChannel> channels() {
        return sources.stream().map(ComparedSourceTable::channel).collect(Collectors.toSet());
    }

    boolean ignores(RowKind kind) {
        return sources.stream().anyMatch(source -> source.ignores(kind));
    }

    /** Whether --ignore-events leaves anything that the two sides must agree on. */
    boolean isComparable() {
        return !ignores(RowKind.INSERT) && !(compared.isEmpty() && ignores(RowKind.UPDATE));
    }

    ColumnSet compared() {
        return compared;
    }

    /** Without a key, it is all compared columns. */
    ColumnSet key() {
        return key;
    }

    RowHasher newHasher() {
        return new RowHasher(table.layout(), compared, key);
    }

    KeyRange nextRange(List<String> from, int rows) throws SQLException {
        return new Chunker(table.definition(), rangeKey(), within).next(target.connection(), from, rows);
    }

    /** What {@link #among} needs to find the row again. */
    String locator(Cells row) {
        return String.join(",", KeyRange.literals(table.definition(), rangeKey(), row));
    }

    KeyPrefix among(Collection<String> locators) {
        return KeyPrefix.among(locators, rangeColumns.size());
    }

    /** The rows come in the target's layout. */
    void read(Side side, KeyPrefix scope, Consumer<Row> sink) throws SQLException {
        if (side == Side.TARGET) {
            targetScan.read(target.connection(), within + " AND " + scope.condition(rangeKey()), sink::accept);
            return;
        }
        for (ComparedSourceTable source : sources) {
            source.read(scope, sink);
        }
    }

    private List<ColumnDefinition> rangeKey() {
        return rangeColumns.stream().map(table.definition().columns()::get).toList();
    }
}
