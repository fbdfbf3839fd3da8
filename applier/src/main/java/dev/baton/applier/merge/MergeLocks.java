package dev.baton.applier.merge;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.support.Digests;
import dev.baton.applier.write.WriterConnections;
import dev.baton.filters.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * The named locks under which a channel judges a statement and runs it, so that no other comes in between. They are
 * held on the connection that runs it, since the server finishes a statement whose client has gone.
 *
 * @param held those that the channel may have, also from a try that failed
 */
record MergeLocks(WriterConnections writerConnections, Set<String> held, BooleanSupplier stopping) {
    private static final Duration POLL = Duration.ofMillis(20);
    private static final int NAMES_PER_QUERY = 200;

    static TableName database(String name) {
        return new TableName(name, "");
    }

    private static String name(TableName object) {
        return "'baton.table." + Digests.of(Sql.name(object)) + "'";
    }

    /** All at once and in one order, so that two channels cannot wait for each other. */
    void take(Collection<TableName> objects) throws SQLException {
        for (String name : new TreeSet<>(objects.stream().map(MergeLocks::name).toList())) {
            boolean had = !held.add(name);
            while (!had && !get(name)) {
                if (stopping.getAsBoolean()) {
                    throw new CancellationException();
                }
            }
        }
    }

    private boolean get(String name) throws SQLException {
        ResultSet got = writerConnections.main().session().query("SELECT GET_LOCK(" + name + ", 1)");
        return got.next() && got.getBoolean(1);
    }

    void release() throws SQLException {
        for (String name : held) {
            writerConnections.main().session().execute("DO RELEASE_LOCK(" + name + ")");
        }
        held.clear();
    }

    static boolean isFree(StatementCall runner, TableName table) throws SQLException {
        return runner.finds("SELECT 1 FROM DUAL WHERE IS_FREE_LOCK(" + name(table) + ")");
    }

    /** Waits for the statements that were judged before a new shard was on record. */
    static void awaitFree(StatementCall runner, List<TableName> tables) throws SQLException {
        List<String> tests = tables.stream()
                .flatMap(table -> Stream.of(table, database(table.database())))
                .distinct()
                .map(object -> "IS_FREE_LOCK(" + name(object) + ")")
                .toList();
        for (int start = 0; start < tests.size(); start += NAMES_PER_QUERY) {
            String free = String.join(" AND ", tests.subList(start, Math.min(tests.size(), start + NAMES_PER_QUERY)));
            while (!runner.finds("SELECT 1 FROM DUAL WHERE " + free)) {
                LockSupport.parkNanos(POLL.toNanos());
            }
        }
    }
}
