package dev.baton.applier.merge;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.commit.Irreversibles;
import dev.baton.applier.connection.Sql;
import dev.baton.applier.lane.Lane;
import dev.baton.applier.options.ApplierOptions;
import dev.baton.applier.target.TargetErrors;
import dev.baton.applier.text.Printable;
import java.sql.SQLException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a table's changes on the target as they fall due, each once. A change is marked as running with a digest of the
 * table before it, so after a crash any channel can tell whether it ended.
 */
final class Alterer {
    private static final Logger LOG = LoggerFactory.getLogger(Alterer.class);

    private final Register register;
    private final Irreversibles irreversibles;

    Alterer(Register register, Irreversibles irreversibles) {
        this.register = register;
        this.irreversibles = irreversibles;
    }

    /**
     * The table's lock must be held, and no transaction open.
     *
     * @param feed the shard as it will be once its transaction commits
     * @return the table afterwards
     */
    SharedTable settle(Feed feed) throws SQLException {
        while (true) {
            SharedTable table = register.read(feed).with(feed);
            // Once the table changes again, their digests would no longer tell.
            save(
                    table,
                    table.history().changes().stream()
                            .filter(change -> !change.digest().isEmpty())
                            .map(change -> change.in(change.isDone() ? Change.State.DONE : Change.State.PENDING, ""))
                            .toList());
            List<Change> due = table.history().due(table.feeds());
            if (due.isEmpty()) {
                return table;
            }
            run(table, due);
        }
    }

    private void run(SharedTable table, List<Change> due) throws SQLException {
        Lane lane = irreversibles.announceDdl();
        String digest = Histories.digest(requireNonNull(table.definition()));
        save(
                table,
                due.stream()
                        .map(change -> change.in(Change.State.RUNNING, digest))
                        .toList());
        Change.Origin origin = due.get(0).origin();
        ByteSink sql = new ByteSink().bytes(origin.dialect().encode("ALTER TABLE " + Sql.name(table.name()) + " "));
        for (int i = 0; i < due.size(); i++) {
            sql.text(i == 0 ? "" : ", ").bytes(due.get(i).clause().sql());
        }
        try {
            lane.runAlone(table.name().database(), origin.settings(), sql.toArray());
        } catch (SQLException e) {
            if (!TargetErrors.isConnectionLoss(e)) {
                save(
                        table,
                        due.stream()
                                .map(change -> change.in(Change.State.PENDING, ""))
                                .toList());
            }
            if (TargetErrors.isTransient(e)) {
                throw e;
            } else if (!passesOver(table, e)) {
                postponeOrStop(table, due, e);
                return;
            }
        }
        save(table, due.stream().map(change -> change.in(Change.State.DONE, "")).toList());
    }

    private boolean passesOver(SharedTable table, SQLException e) {
        boolean passes = irreversibles.answer() == ApplierOptions.InDoubt.APPLIED
                || register.destination.options().skipErrors().test(e.getErrorCode());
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
    private void postponeOrStop(SharedTable table, List<Change> due, SQLException e) throws SQLException {
        boolean early = due.stream()
                .anyMatch(change -> !History.awaitedFor(change, table.feeds()).isEmpty());
        if (!early || table.history().pending().size() == due.size()) {
            throw TargetErrors.stop(
                            "The change of " + Printable.of(due.get(0).origin().text()) + " to " + table.name(), e)
                    .advising("If the table is as it should be, go on with --in-doubt=applied.");
        }
        save(
                table,
                due.stream()
                        .map(change -> change.in(Change.State.PENDING, ""))
                        .map(change ->
                                change.timing() == Change.Timing.FIRST ? change.timed(Change.Timing.LAST) : change)
                        .toList());
    }

    void save(SharedTable table, List<Change> changes) throws SQLException {
        if (!changes.isEmpty()) {
            Runner.on(register.destination.lanes().main()).run(Histories.saving(table.name(), changes));
        }
    }
}
