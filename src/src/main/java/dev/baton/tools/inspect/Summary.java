package dev.baton.tools.inspect;

import dev.baton.applier.binlog.RowKind;
import dev.baton.filters.TableName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a log holds in all.
 *
 * @param bytes as stored
 * @param tables how many have row changes
 */
public record Summary(
        long events,
        long bytes,
        long transactions,
        long unfinishedTransactions,
        long rows,
        int tables,
        @Nullable Instant firstTime,
        @Nullable Instant lastTime,
        List<Table> busiestTables,
        List<Transaction> largestTransactions) {

    /** @param bytes of its rows events, uncompressed */
    public record Table(TableName table, long inserts, long updates, long deletes, long bytes) {
        Table plus(RowKind kind, int count, int moreBytes) {
            return new Table(
                    table,
                    inserts + (kind == RowKind.INSERT ? count : 0),
                    updates + (kind == RowKind.UPDATE ? count : 0),
                    deletes + (kind == RowKind.DELETE ? count : 0),
                    bytes + moreBytes);
        }

        long rows() {
            return inserts + updates + deletes;
        }
    }

    /**
     * @param bytes of its events, uncompressed
     * @param tables the first few that it changes rows of
     */
    public record Transaction(
            String file,
            long offset,
            @Nullable String gtid,
            Instant time,
            long bytes,
            long rows,
            List<String> tables) {}
}
