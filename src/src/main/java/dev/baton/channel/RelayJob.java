package dev.baton.channel;

import dev.baton.applier.engine.SqlStage;
import dev.baton.applier.error.StopException;
import dev.baton.channel.catalog.LiveCatalog;
import dev.baton.channel.catalog.RelayCatalog;
import dev.baton.channel.checks.Preflight;
import dev.baton.channel.status.ChannelState;
import dev.baton.io.relay.RelayLog;
import dev.baton.io.source.Start;
import java.io.IOException;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Runs one or both stages of a channel around its relay log. A failure during the start ends the channel. After that,
 * the SQL stage still applies what a stopped IO stage has fetched, and a stopped stage waits to be resumed, unless
 * the run has an end of its own.
 */
final class RelayJob implements Job {
    private static final Duration START_POLL = Duration.ofMillis(100);

    /** How long a look ahead for DDL waits for the IO stage of another process to fetch more. */
    private static final Duration FETCH_WAIT = Duration.ofSeconds(2);

    private final Channel channel;
    private final ChannelPlan plan;
    private final @Nullable HeartbeatWriter heartbeat;
    private final List<StageRunner> stages = new CopyOnWriteArrayList<>();

    RelayJob(Channel channel) {
        this.channel = channel;
        plan = channel.plan;
        ApplyPlan apply = plan.apply();
        heartbeat = apply == null || apply.heartbeatTable() == null
                ? null
                : new HeartbeatWriter(channel, apply.target(), apply.heartbeatTable());
    }

    @Override
    public void run() throws IOException, InterruptedException {
        try (RelayLog relay = RelayLog.open(Objects.requireNonNull(plan.relayDir()), plan.name(), channel.clock);
                IoRunner io = plan.fetch() == null ? null : add(new IoRunner(channel, plan.fetch(), relay));
                LiveCatalog live = io == null ? null : liveCatalog(relay, io);
                SqlRunner sql = plan.apply() == null
                        ? null
                        : add(new SqlRunner(
                                channel,
                                plan.apply(),
                                relay,
                                live != null
                                        ? live
                                        : new RelayCatalog(relay, FETCH_WAIT, channel::isLeaving, channel.clock)))) {
            start(relay, io, live, sql);
            while (io == null && !plan.untilCaughtUp() && !channel.isLeaving() && !relay.isStarted()) {
                // The folder may not exist yet, so there is nothing to watch.
                relay.awaitChange(START_POLL);
            }
            if (channel.isLeaving()) {
                return;
            }
            if (io != null && sql != null) {
                runBoth(relay, io, sql);
            } else if (sql != null) {
                sql.apply(() -> plan.untilCaughtUp() ? relay.readerUntilNow() : relay.reader(() -> false));
            } else if (io != null && live != null && io.complete(io::fetch)) {
                if (plan.untilCaughtUp() && !channel.isLeaving()) {
                    live.endAtRelayLog();
                }
                channel.outcomes.fetched(plan.name(), relay.received());
            }
        }
        if (heartbeat != null && plan.isFinite() && !channel.isLeaving()) {
            heartbeat.writeLast();
        }
    }

    private LiveCatalog liveCatalog(RelayLog relay, IoRunner io) {
        return new LiveCatalog(
                Objects.requireNonNull(plan.fetch()).source(),
                relay,
                plan.apply() == null ? null : plan.apply().options(),
                io::isConnected,
                channel::isLeaving,
                channel.clock);
    }

    private void start(RelayLog relay, @Nullable IoRunner io, @Nullable LiveCatalog catalog, @Nullable SqlRunner sql)
            throws InterruptedException {
        FetchPlan fetch = plan.fetch();
        boolean hasFetched = relay.isStarted();
        Optional<SqlStage.Resume> checkpoint = Optional.empty();
        StageRunner starting = sql;
        CompletableFuture<Boolean> turn = plan.group().awaitTurn(channel::isLeaving);
        try {
            if (fetch != null && plan.apply() != null && !channel.isLeaving()) {
                Preflight.require(fetch.setupWith(plan.apply()), hasFetched);
            }
            if (sql != null && !channel.isLeaving()) {
                checkpoint = sql.connect();
                Optional.ofNullable(heartbeat).ifPresent(HeartbeatWriter::start);
            }
            // By now the folder has what other batons were told.
            for (StageRunner stage : stages) {
                starting = stage;
                stage.prepare();
            }
            starting = io;
            if (io != null && catalog != null && !channel.isLeaving()) {
                io.start(checkpoint, sql != null && sql.isCopying());
                catalog.start(!hasFetched);
            }
            starting = sql;
            if (sql != null && fetch != null) {
                sql.registerShards(
                        fetch.source(),
                        checkpoint.isEmpty() && !hasFetched,
                        checkpoint.isEmpty() && (sql.isCopying() || fetch.start() instanceof Start.Latest));
            }
        } catch (StopException e) {
            if (starting != null) {
                starting.fail(e);
            }
            throw e;
        } finally {
            turn.complete(true);
            plan.group().registered(plan.name());
        }
    }

    private void runBoth(RelayLog relay, IoRunner io, SqlRunner sql) throws IOException, InterruptedException {
        FutureTask<Boolean> fetching = new FutureTask<>(() -> io.complete(io::fetch)) {
            @Override
            protected void done() {
                relay.wake();
            }
        };
        new Thread(fetching, plan.name() + "-io").start();
        try {
            sql.apply(() -> relay.reader(fetching::isDone));
        } finally {
            io.end();
        }
        try {
            fetching.get();
        } catch (ExecutionException e) {
            throw new IOException(e.getCause());
        }
    }

    private <T extends StageRunner> T add(T stage) {
        stages.add(stage);
        return stage;
    }

    @Override
    public void refresh() {
        stages.forEach(StageRunner::refresh);
    }

    @Override
    public void useTarget(Connection target) {
        if (heartbeat != null) {
            heartbeat.writeIfDue(target);
        }
    }

    @Override
    public void end() {
        stages.forEach(StageRunner::end);
    }

    @Override
    public ChannelState state() {
        return ChannelState.ofStages(stages.stream().map(StageRunner::state));
    }
}
