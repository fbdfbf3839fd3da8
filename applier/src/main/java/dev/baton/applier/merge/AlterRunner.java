package dev.baton.applier.merge;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.merge.TableChange.State;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.support.Printable;
import dev.baton.applier.write.NonAtomicWriter;
import dev.baton.applier.write.connection.WriterConnection;
import java.sql.SQLException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a table's changes on the target as they fall due, each once. A change is marked as running with a digest of the
 * table before it, so after a crash any channel can tell whether it ended.
 */
record AlterRunner(ShardRegistry registry, NonAtomicWriter nonAtomicWriter) {
    private static final Logger LOG = LoggerFactory.getLogger(AlterRunner.class);

    /**
     * The table's lock must be held, and no transaction open.
     *
     * @param feed the shard as it will be once its transaction commits
     * @return the table afterwards
     */
    SharedTable settle(ShardRecord feed) throws SQLException {
        while (true) {
            SharedTable table = registry.read(feed).with(feed);
            // Once the table changes again, their digests would no longer tell.
            save(
                    table,
                    table.history().changes().stream()
                            .filter(change -> !change.digest().isEmpty())
                            .map(change -> change.in(change.isDone() ? State.DONE : State.PENDING, ""))
                            .toList());
            List<TableChange> due = table.history().due(table.feeds());
            if (due.isEmpty()) {
                return table;
            }
            run(table, due);
        }
    }

    private void run(SharedTable table, List<TableChange> due) throws SQLException {
        WriterConnection writerConnection = nonAtomicWriter.announceDdl();
        String digest = TableHistoryStore.digest(requireNonNull(table.definition()));
        mark(table, due, State.RUNNING, digest);
        TableChange.Origin origin = due.get(0).origin();
        ByteSink sql = new ByteSink().bytes(origin.dialect().encode("ALTER TABLE " + Sql.name(table.name()) + " "));
        for (int i = 0; i < due.size(); i++) {
            sql.text(i == 0 ? "" : ", ").bytes(due.get(i).clause().sql());
        }
        try {
            writerConnection.runAlone(table.name().database(), origin.settings(), sql.toArray());
        } catch (SQLException e) {
            if (!TargetErrors.isConnectionLoss(e)) {
                mark(table, due, State.PENDING, "");
            }
            if (TargetErrors.isTransient(e)) {
                throw e;
            } else if (!passesOver(table, e)) {
                postponeOrStop(table, due, e);
                return;
            }
        }
        mark(table, due, State.DONE, "");
    }

    private boolean passesOver(SharedTable table, SQLException e) {
        boolean passes = nonAtomicWriter.answer().saysApplied()
                || registry.channelTarget.options().skipErrors().test(e.getErrorCode());
        if (passes) {
            LOG.warn(
                    "Skipped error {}: a change to {} counts as made: {}",
                    e.getErrorCode(),
                    table.name(),
                    TargetErrors.reason(e));
        }
        return passes;
    }

    /** It worked on the shard, where the changes that the target holds back have run. It may need one of them. */
    private void postponeOrStop(SharedTable table, List<TableChange> due, SQLException e) throws SQLException {
        boolean early = due.stream()
                .anyMatch(change ->
                        !TableHistory.awaitedFor(change, table.feeds()).isEmpty());
        if (!early || table.history().pending().size() == due.size()) {
            throw TargetErrors.stop(
                            "The change of " + Printable.of(due.get(0).origin().text()) + " to " + table.name(), e)
                    .advising("If the table is as it should be, go on with --in-doubt=applied.");
        }
        save(
                table,
                due.stream()
                        .map(change -> change.in(State.PENDING, ""))
                        .map(change -> change.timing() == TableChange.Timing.FIRST
                                ? change.timed(TableChange.Timing.LAST)
                                : change)
                        .toList());
    }

    private void mark(SharedTable table, List<TableChange> changes, State state, String digest) throws SQLException {
        save(table, changes.stream().map(change -> change.in(state, digest)).toList());
    }

    void save(SharedTable table, List<TableChange> changes) throws SQLException {
        if (!changes.isEmpty()) {
            registry.mainWriter().run(TableHistoryStore.saving(table.name(), changes));
        }
    }
}
