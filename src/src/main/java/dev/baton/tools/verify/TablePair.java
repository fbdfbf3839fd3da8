package dev.baton.tools.verify;

import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.plan.rows.TargetTable;
import dev.baton.copy.scan.Chunker;
import dev.baton.copy.scan.ComparedColumns;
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

    final ComparedColumns columns;

    private final List<ComparedSourceTable> sources;
    private final ComparedServer target;
    private final TableScan targetScan;

    TablePair(List<ComparedSourceTable> sources, ComparedServer target) {
        this.sources = sources;
        this.target = target;
        columns = new ComparedColumns(
                sources.stream().map(ComparedSourceTable::input).toList());
        targetScan = new TableScan(table().definition(), columns.compared()::contains);
    }

    TargetTable table() {
        return columns.table();
    }

    /** Tells it from all other pairs, and from itself under another definition. */
    String identity() {
        return table().name() + " " + columns.ownRows() + " "
                + table().definition().fingerprint();
    }

    Set<VerifiedChannel> channels() {
        return sources.stream().map(ComparedSourceTable::channel).collect(Collectors.toSet());
    }

    RowHasher newHasher() {
        return new RowHasher(table().layout(), columns.compared(), columns.key());
    }

    KeyRange nextRange(List<String> from, int rows) throws SQLException {
        return new Chunker(table().definition(), columns.rangeKey(), columns.ownRows())
                .next(target.connection(), from, rows);
    }

    /** What {@link #among} needs to find the row again. */
    String locator(Cells row) {
        return String.join(",", KeyRange.literals(table().definition(), columns.rangeKey(), row));
    }

    /** The rows with these locators. Without a key to cut by, it is all rows. */
    KeyPrefix among(Collection<String> locators) {
        return key -> KeyRange.among(key.subList(0, columns.rangeKey().size()), locators);
    }

    /** The rows come in the target's layout. */
    void read(Side side, KeyPrefix scope, Consumer<Row> sink) throws SQLException {
        if (side == Side.TARGET) {
            targetScan.read(
                    target.connection(), columns.ownRows() + " AND " + scope.condition(columns.rangeKey()), sink);
            return;
        }
        for (ComparedSourceTable source : sources) {
            source.read(scope, sink);
        }
    }
}
