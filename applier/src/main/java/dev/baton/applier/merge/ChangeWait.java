package dev.baton.applier.merge;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.checkpoint.ChannelLock;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits, with no transaction open, for the change that a shard's rows need; or has the rows deferred. */
record ChangeWait(ShardRegistry registry, Clock clock) {
    private static final Logger LOG = LoggerFactory.getLogger(ChangeWait.class);
    private static final Duration POLL = Duration.ofMillis(200);

    /** How long a run that is to end waits for channels that no process runs, and for ones that stand still. */
    private static final Duration FOR_ABSENT = Duration.ofSeconds(3);

    private static final Duration FOR_STILL = Duration.ofMinutes(1);

    /** Returns false if it is no use to try again. */
    boolean await(WaitingForShards blocked, boolean endless, CountDownLatch stop, Consumer<String> onWait)
            throws SQLException, InterruptedException {
        ShardRecord feed = blocked.feed();
        SharedTable table = registry.read(feed);
        if (blocked.isBehind()) {
            return hold(table, List.of(feed));
        } else if (table.awaited().isEmpty()) {
            return true;
        }
        set(feed, "waiting = TRUE");
        String reason = "";
        String progress = "";
        int ahead = table.history().aheadOf(table.feed()).size();
        for (long since = clock.nanos();
                !table.awaited().isEmpty()
                        && table.history().aheadOf(table.feed()).size() == ahead;
                table = registry.read(feed)) {
            if (leadsBack(table, new HashSet<>())) {
                return hold(table, table.awaited());
            }
            String now = "Waiting for " + SharedTable.show(table.awaited()) + " to make a change to " + table.name();
            if (!now.equals(reason)) {
                reason = now;
                LOG.info("Channel {}: {}", registry.channel, reason);
                onWait.accept(reason);
            }
            String checkpoints = checkpoints(table.awaited());
            if (!checkpoints.equals(progress) || !MergeLocks.isFree(registry.pool, table.name())) {
                progress = checkpoints;
                since = clock.nanos();
            } else if (!endless
                    && clock.nanos() - since > (anyRuns(table.awaited()) ? FOR_STILL : FOR_ABSENT).toNanos()) {
                return !registry.read(feed).awaited().equals(table.awaited());
            }
            if (stop.await(POLL.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new CancellationException();
            }
        }
        set(feed, "waiting = FALSE");
        return true;
    }

    private boolean hold(SharedTable table, List<ShardRecord> awaited) throws SQLException {
        if (table.feed().holding() || !requireNonNull(table.definition()).transactional()) {
            return false;
        }
        LOG.warn(
                "The transactions of {} are deferred until {} can make a change to {}. Those that do not depend on them go on.",
                table.feed().shard(),
                SharedTable.show(awaited),
                table.name());
        set(table.feed(), "waiting = FALSE, holding = TRUE");
        return true;
    }

    /** Whether the wait is, in the end, for this very channel. */
    private boolean leadsBack(SharedTable table, Set<String> visited) throws SQLException {
        for (ShardRecord awaited : table.awaited()) {
            String channel = awaited.shard().channel();
            if (channel.equals(registry.channel)) {
                return true;
            }
            if (!visited.add(channel)) {
                continue;
            }
            // A channel that holds rows waits only at the end of its log, and so has no more changes to bring.
            for (ShardRecord other : registry.where("waiting AND NOT holding AND channel = " + Sql.text(channel))) {
                TableDefinition definition = registry.definitionOf(other.target());
                if (leadsBack(
                        registry.read(
                                other.shard(),
                                other.target(),
                                ShardStore.of(registry.pool, other.target()),
                                definition),
                        visited)) {
                    return true;
                }
            }
        }
        return false;
    }

    private String checkpoints(List<ShardRecord> feeds) throws SQLException {
        String channels = feeds.stream()
                .map(feed -> Sql.text(feed.shard().channel()))
                .distinct()
                .collect(Collectors.joining(", "));
        ResultSet row = registry.pool.run(
                "SELECT COALESCE(SUM(sequence_number), 0) FROM baton.checkpoint WHERE channel IN (" + channels + ")");
        row.next();
        return row.getString(1);
    }

    private boolean anyRuns(List<ShardRecord> feeds) throws SQLException {
        return registry.pool.finds(feeds.stream()
                .map(feed -> ChannelLock.isHeld(feed.shard().channel()))
                .distinct()
                .collect(Collectors.joining(" OR ", "SELECT 1 FROM DUAL WHERE ", "")));
    }

    private void set(ShardRecord feed, String assignments) throws SQLException {
        registry.pool.run(ShardStore.updating(feed, assignments));
    }
}
