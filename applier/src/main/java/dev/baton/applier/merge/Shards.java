package dev.baton.applier.merge;

import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.RetryException;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.rows.MappedTable;
import dev.baton.applier.plan.rows.TablePlan;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** A channel's part in the tables that it may share with other shards: all of it that outlasts one {@link MergeStage}. */
public final class Shards implements MappedTable.Planning {
    final ShardRegistry registry;
    final ShardPlanner planner;
    final DmlGuard guard;
    final Set<String> locks = new HashSet<>();

    /** Whether the operator has let rows go ahead of their transactions, for the sake of the next one. */
    boolean inPart;

    volatile @Nullable Deferral deferral;
    /** Those of the present {@link MergeStage}. */
    @Nullable
    DeferredTransactions deferred;

    private String changesSeen = "";
    private Runnable awaitRegistrations = () -> {};
    private boolean endless;
    private volatile String waitingFor = "";

    /**
     * That the target lacks transactions which the checkpoint covers.
     *
     * @param sinceMillis when the oldest of them committed, by the source's clock
     */
    public record Deferral(long sinceMillis, String reason) {}

    public Shards(ChannelTarget channelTarget, TablePlanning planning) {
        registry = new ShardRegistry(channelTarget, planning);
        planner = new ShardPlanner(registry, planning);
        guard = new DmlGuard(registry, planning.catalog());
    }

    /**
     * @param runsOn whether the run has no end, and so can wait for other shards however long they take
     * @param others returns once the other channels of this process have put their tables on record
     */
    public void configure(boolean runsOn, Runnable others) {
        endless = runsOn;
        awaitRegistrations = others;
    }

    /** @param current whether the channel starts now, so that its log begins with the tables as they are */
    public void listSourceTables(Connection source, boolean current) throws SQLException {
        forgetUnused();
        new ShardRegistration(registry, source).take(current);
    }

    /** Forgets the tables that the options no longer lead to, and of histories that are nobody's after a reset. */
    void forgetUnused() throws SQLException {
        for (ShardRecord feed : registry.own("state <> 'GONE'")) {
            TableName source = feed.source();
            if (!registry.filter.decide(source).applies()
                    || !registry.filter.destinationOf(source).equals(feed.target())) {
                registry.pool.run(
                        feed.state() == ShardRecord.State.SEEN
                                ? ShardStore.deleting(feed)
                                : ShardStore.saving(feed.in(ShardRecord.State.GONE)));
            }
        }
        ResultSet orphan = registry.pool.run("SELECT DISTINCT target_database, target_table FROM baton.table_change"
                + " LEFT JOIN baton.feed USING (target_database, target_table) WHERE channel IS NULL");
        while (orphan.next()) {
            registry.pool.run(TableHistoryStore.deleting(StoredNames.name(orphan, "target")));
        }
    }

    @Override
    public TablePlan plan(TableMap source, int sourceVersion, TableName target) throws SQLException {
        return planner.plan(source, sourceVersion, target);
    }

    public CopiedShards copiedShards() {
        return new CopiedShards(registry);
    }

    /** The stop to report for rows that failed, if their table's other shards have a part in that. */
    public StopException explain(TableName source, TableName target, StopException stop) throws SQLException {
        return planner.explain(source, target, stop);
    }

    @Override
    public boolean isReady(MappedTable table) {
        return deferred == null || !deferred.holds(table.source());
    }

    @Override
    public void forget() {
        guard.forget();
    }

    void awaitRegistrations() {
        awaitRegistrations.run();
    }

    /** Returns true, perhaps after a long wait, if the stop was for other shards and the channel can try again. */
    public boolean waitForShards(StopException stop, CountDownLatch cancelled, Clock clock)
            throws InterruptedException {
        if (!(stop.getCause() instanceof WaitingForShards blocked)) {
            return false;
        }
        try {
            return new ChangeWait(registry, clock).await(blocked, endless, cancelled, reason -> waitingFor = reason);
        } catch (SQLException e) {
            // The next try waits for a target that is away.
            if (TargetErrors.isTransient(e)) {
                return true;
            }
            throw TargetErrors.stop("Waiting for other shards", e);
        } finally {
            waitingFor = "";
        }
    }

    /** Whether the error is that a table was altered, and some shard has indeed altered one since the last such. */
    public boolean isOvertaken(SQLException error) {
        if (!(error instanceof RetryException)) {
            return false;
        }
        try {
            ResultSet row = registry.pool.run(
                    "SELECT CONCAT(COUNT(*), ' ', COALESCE(SUM(number), 0)) FROM baton.table_change WHERE state <> 'PENDING'");
            String earlier = changesSeen;
            changesSeen = row.next() ? row.getString(1) : "";
            return !changesSeen.equals(earlier);
        } catch (SQLException e) {
            error.addSuppressed(e);
            return false;
        }
    }

    /** Null unless transactions are deferred. For any thread. */
    public @Nullable Deferral deferral() {
        return deferral;
    }

    /** What the channel is waiting for, or empty. For any thread. */
    public String waitingFor() {
        return waitingFor;
    }
}
