package dev.baton.tools.verify;

import dev.baton.applier.binlog.Row;
import dev.baton.applier.plan.rows.RowConverter;
import dev.baton.applier.plan.rows.TablePlan;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.copy.scan.Chunker;
import dev.baton.copy.scan.ComparedColumns;
import dev.baton.copy.scan.InsertBatcher;
import dev.baton.copy.scan.RowMetadata;
import dev.baton.copy.scan.ScannedServer;
import dev.baton.copy.scan.TableScan;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;

/** One source table, read as the rows that it gives the target. */
final class ComparedSourceTable {

    private final VerifiedChannel channel;
    private final TableScan scan;
    private final ComparedColumns.Input input;
    private final RowConverter converter;

    ComparedSourceTable(VerifiedChannel channel, TableDefinition source, TableName target) throws SQLException {
        this.channel = channel;

        ScannedServer server = channel.source.server;
        TablePlan plan = channel.planning.plan(RowMetadata.FULL.logged(source), server.version(), target);
        List<String> places = plan.placesOfSource();
        scan = new TableScan(
                source,
                column -> !source.columns().get(column).isVirtual() || needsValuesFor(plan, places.get(column)));
        converter = new RowConverter(plan);
        input = ComparedColumns.Input.of(source, plan, channel.planning.allowedLoss());
    }

    /** A virtual column may fail to be computed, so it is read only if a rule, a key or a stored column needs it. */
    private static boolean needsValuesFor(TablePlan plan, String place) {
        TableDefinition target = plan.target().definition();
        int column = target.indexOf(place);
        return plan.selection() != null
                || (column >= 0
                        && (!target.columns().get(column).isVirtual()
                                || target.uniqueKeys().stream()
                                        .anyMatch(key -> key.columns().contains(column))));
    }

    VerifiedChannel channel() {
        return channel;
    }

    ComparedColumns.Input input() {
        return input;
    }

    void read(KeyPrefix scope, Consumer<Row> sink) throws SQLException {
        InsertBatcher inserts = new InsertBatcher(
                converter, () -> 0, run -> run.changes().forEach(change -> sink.accept(change.after())));
        scan.read(channel.source.connection(), scope.condition(Chunker.keyOf(scan.table())), inserts::add);
        inserts.flush();
    }
}
