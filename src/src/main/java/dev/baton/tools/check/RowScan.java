package dev.baton.tools.check;

import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.plan.rules.ColumnSelection;
import dev.baton.applier.plan.rules.RowSelection;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.UniqueKey;
import dev.baton.applier.schema.text.CellText;
import dev.baton.copy.scan.Chunker;
import dev.baton.copy.scan.KeyRange;
import dev.baton.copy.scan.ScannedServer;
import dev.baton.copy.scan.TableScan;
import dev.baton.tools.explain.OutcomeText;
import dev.baton.tools.types.ColumnSimulation;
import dev.baton.tools.types.ValueOutcome.Effect;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Sends a table's rows through the simulations of its columns. It reads only the key and those columns, a range at a time. */
final class RowScan {
    private static final int KEYS_SHOWN = 10;
    private static final long ROWS_PER_RANGE = 100_000;

    private final TableDefinition table;
    private final List<ColumnCheck> columns;
    private final @Nullable RowSelection selection;
    private final ColumnSelection rules;
    private final List<Integer> key;
    private final List<Counter> counters = new ArrayList<>();
    private long rows;

    /** @param selection null if all rows are replicated */
    RowScan(TableDefinition table, List<ColumnCheck> columns, @Nullable RowSelection selection, ColumnSelection rules) {
        this.rules = rules;
        this.table = table;
        this.columns = columns;
        this.selection = selection;
        UniqueKey unique = table.lookupKey();
        key = unique == null ? List.of() : unique.columns();
        for (int column = 0; column < columns.size(); column++) {
            for (ColumnSimulation simulation : columns.get(column).simulations()) {
                counters.add(new Counter(column, simulation));
            }
        }
    }

    void run(ScannedServer source) throws SQLException {
        if (counters.isEmpty()) {
            return;
        }
        TableScan scan = new TableScan(
                table,
                column -> selection != null
                        || key.contains(column)
                        || counters.stream().anyMatch(each -> each.column == column));
        Cells cells = new Cells(scan.layout());
        Chunker chunker = new Chunker(table);
        try (Connection connection = source.connect()) {
            KeyRange range = KeyRange.ALL;
            do {
                range = chunker.next(connection, range.to(), ROWS_PER_RANGE);
                scan.read(connection, range, row -> accept(row, cells));
            } while (!range.to().isEmpty());
        }
        for (int i = 0; i < counters.size(); i += 2) {
            Counter baton = counters.get(i);
            columns.get(baton.column)
                    .scanned(new CheckReport.Scan(
                            rows, baton.hits(), counters.get(i + 1).hits()));
        }
    }

    private void accept(Row row, Cells cells) {
        if (selection != null
                && selection.select(RowKind.INSERT, List.of(Row.NONE, row)).isEmpty()) {
            return;
        }
        rows++;
        cells.load(row);
        for (int i = 0; i < counters.size(); i++) {
            counters.get(i).accept(cells);
        }
    }

    private final class Counter {
        final int column;
        private final ColumnSimulation simulation;
        private final List<String> keys = new ArrayList<>();
        private long count;

        Counter(int column, ColumnSimulation simulation) {
            this.column = column;
            this.simulation = simulation;
        }

        void accept(Cells cells) {
            if (simulation.effect(cells, column) != Effect.INTACT && count++ < KEYS_SHOWN) {
                StringJoiner text = new StringJoiner(", ");
                for (int part : key.isEmpty() ? List.of(column) : key) {
                    ColumnDefinition definition = table.columns().get(part);
                    String value = rules.ruleOf(part).hides()
                            ? "(hidden)"
                            : new CellText(definition).read(cells, part).toString();
                    text.add(definition.name() + "=" + (key.isEmpty() ? OutcomeText.shortened(value) : value));
                }
                keys.add(text.toString());
            }
        }

        CheckReport.Hits hits() {
            return new CheckReport.Hits(count, keys);
        }
    }
}
