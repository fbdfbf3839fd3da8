package dev.baton.tools.verify;

import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.plan.rows.RowChange;
import dev.baton.applier.plan.rows.RowConverter;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.plan.rows.TablePlan;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.copy.scan.Chunker;
import dev.baton.copy.scan.ComparedColumns;
import dev.baton.copy.scan.ScannedServer;
import dev.baton.copy.scan.StoredColumns;
import dev.baton.copy.scan.TableScan;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** One source table, read as the rows that it gives the target. */
final class ComparedSourceTable {
    private static final int ROWS_AT_ONCE = 200;
    private static final int BYTES_AT_ONCE = 1 << 20;

    private final VerifiedChannel channel;
    private final TableScan scan;
    private final TablePlan plan;
    private final RowConverter converter;
    private final ColumnSet stored;

    ComparedSourceTable(VerifiedChannel channel, TableDefinition source, TableName target) throws SQLException {
        this.channel = channel;

        ScannedServer server = channel.source().server();
        plan = channel.planning().plan(new TableScan(source).tableMap(), server.version(), target);
        List<String> places = plan.placesOfSource();
        scan = new TableScan(source, column -> !isVirtual(source, column) || needsValuesFor(places.get(column)));
        converter = new RowConverter(plan);
        stored = StoredColumns.of(plan, source, channel.allowedLoss());
    }

    /** A virtual column may fail to be computed, so it is read only if a rule, a key or a stored column needs it. */
    private boolean needsValuesFor(String place) {
        TableDefinition target = plan.target().definition();
        int column = target.indexOf(place);
        return plan.selection() != null
                || (column >= 0
                        && (!isVirtual(target, column)
                                || target.uniqueKeys().stream()
                                        .anyMatch(key -> key.columns().contains(column))));
    }

    private static boolean isVirtual(TableDefinition table, int column) {
        return table.columns().get(column).filling() == ColumnDefinition.Filling.VIRTUAL;
    }

    VerifiedChannel channel() {
        return channel;
    }

    TablePlan plan() {
        return plan;
    }

    ComparedColumns.Input input() {
        return new ComparedColumns.Input(scan.table(), plan, stored);
    }

    void read(KeyPrefix scope, Consumer<Row> sink) throws SQLException {
        List<Row> images = new ArrayList<>();
        long[] bytes = {0};
        scan.read(channel.source().connection(), scope.condition(Chunker.keyOf(scan.table())), row -> {
            images.add(Row.NONE);
            images.add(row);
            bytes[0] += row.length();
            if (images.size() >= 2 * ROWS_AT_ONCE || bytes[0] >= BYTES_AT_ONCE) {
                convert(images, sink);
                bytes[0] = 0;
            }
        });
        convert(images, sink);
    }

    private void convert(List<Row> images, Consumer<Row> sink) {
        for (RowRun run : converter.convert(RowKind.INSERT, images, 0, 0, RowRun.TARGETS_ZONE)) {
            for (RowChange change : run.changes()) {
                sink.accept(change.after());
            }
        }
        images.clear();
    }
}
