package dev.baton.copy.source;

import dev.baton.applier.binlog.Row;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.copy.scan.Chunker;
import dev.baton.copy.scan.KeyRange;
import dev.baton.copy.scan.LiveSource;
import dev.baton.copy.scan.ScannedServer;
import dev.baton.copy.scan.SourcePosition;
import dev.baton.copy.scan.TableScan;
import dev.baton.copy.target.ChunkWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads ranges of tables on one connection of a snapshot. It holds DDL up only while it reads one. */
record TableReader(LiveSource source, FailingColumns failing, Connection connection) {
    /** A table that is gone, has been rebuilt since the snapshot, or is locked for DDL. */
    private static final Set<Integer> CHANGED = Set.of(
            ErrorNumber.NO_SUCH_TABLE,
            ErrorNumber.UNKNOWN_DATABASE,
            ErrorNumber.DEFINITION_CHANGED,
            ErrorNumber.LOCK_WAIT_TIMEOUT);

    /** DDL has got to a table first, and the log will show what it did; or the table has to be read in another way. */
    static final class TableChanged extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** While a table is held, the source drops a connection that has been silent for so many timeouts. */
    private static final int TIMEOUTS_WHILE_HELD = 4;

    /** Keeps DDL from the table until a range has been read. */
    void hold(TableDefinition table) {
        long seconds = TIMEOUTS_WHILE_HELD * source.address().netTimeout().toSeconds();
        String sql = ScannedServer.settingTimeouts(seconds) + "; ROLLBACK TO start; SELECT 1 FROM "
                + Sql.name(table.name()) + " LIMIT 1";
        ask(table, snapshot -> new RawQuery(snapshot).run(sql));
        if (!source.stillHas(table)) {
            throw new TableChanged();
        }
    }

    /** The next range of a table that is held. */
    KeyRange cut(TableDefinition table, List<String> from, long rows, @Nullable Predicate<Row> kept) {
        Chunker chunker = new Chunker(table);
        return ask(
                table,
                snapshot ->
                        kept == null ? chunker.next(snapshot, from, rows) : chunker.next(snapshot, from, rows, kept));
    }

    long largestRow(TableDefinition table, KeyRange range) {
        return ask(table, snapshot -> new TableScan(table).largestRow(snapshot, range));
    }

    /** The rows of a table that is held. */
    ChunkWriter.Rows rows(TableDefinition table, KeyRange range) {
        return sink -> ask(table, snapshot -> {
            new TableScan(table).read(snapshot, range, sink);
            SourcePosition end = source.logEnd();
            release();
            return end;
        });
    }

    void release() {
        try {
            if (!connection.isClosed()) {
                new RawQuery(connection).run("ROLLBACK TO start; " + ScannedServer.NO_TIMEOUTS);
            }
        } catch (SQLException e) {
            throw LiveSource.failure("Keeping the snapshot", e);
        }
    }

    private <T> T ask(TableDefinition table, LiveSource.Question<T> question) {
        try {
            return question.ask(connection);
        } catch (SQLException e) {
            boolean again =
                    CHANGED.contains(e.getErrorCode()) || (!TargetErrors.isTransient(e) && failing.lookIn(table));
            throw again ? new TableChanged() : LiveSource.failure("Reading " + table.name(), e);
        }
    }
}
