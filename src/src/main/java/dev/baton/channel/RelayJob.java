package dev.baton.channel;

import dev.baton.applier.Applier;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.error.StopException;
import dev.baton.channel.checks.Preflight;
import dev.baton.io.relay.RelayLog;
import dev.baton.io.source.Start;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs one or both stages of a channel around its relay log. A failure during the start ends the channel. After that,
 * the SQL stage still applies what a stopped IO stage has fetched, and a stopped stage waits to be resumed, unless
 * the run has an end of its own.
 */
public final class RelayJob implements Job {
    private static final Duration START_POLL = Duration.ofMillis(200);

    private final Path relayDir;
    private final String channel;
    private final @Nullable FetchPlan fetchPlan;
    private final @Nullable ApplyPlan applyPlan;
    private final boolean untilCaughtUp;
    private final boolean finite;
    private final List<StageRunner> stages = new CopyOnWriteArrayList<>();
    private StartGroup startGroup = new StartGroup(Set.of());
    private volatile boolean stopped;
    private volatile boolean fetchEnded;

    /** A stage without a plan is left to another process. */
    public RelayJob(
            Path relayDir,
            String channel,
            @Nullable FetchPlan fetchPlan,
            @Nullable ApplyPlan applyPlan,
            boolean untilCaughtUp) {
        this.relayDir = relayDir;
        this.channel = channel;
        this.fetchPlan = fetchPlan;
        this.applyPlan = applyPlan;
        this.untilCaughtUp = untilCaughtUp;
        finite = untilCaughtUp
                || (applyPlan != null && !applyPlan.dynamicOptions().untils().isEmpty());
    }

    /** For a channel that starts along with others, whose shards it has to know of. */
    public RelayJob among(StartGroup channels) {
        startGroup = channels;
        return this;
    }

    @Override
    public String channel() {
        return channel;
    }

    @Override
    public void run(StageOutcomes outcomes) throws IOException, InterruptedException {
        try (RelayLog relay = RelayLog.open(relayDir, channel);
                IoRunner io = fetchPlan == null ? null : enlist(new IoRunner(channel, fetchPlan, relay, finite));
                SqlRunner sql = applyPlan == null ? null : enlist(new SqlRunner(applyPlan, fetchPlan, relay, finite))) {
            start(relay, io, sql);
            while (io == null && !untilCaughtUp && !stopped && !relay.isStarted()) {
                relay.awaitStarted(START_POLL);
            }
            if (stopped) {
                return;
            }
            if (io != null && sql != null) {
                runBoth(relay, io, sql, outcomes);
            } else if (sql != null) {
                apply(sql, () -> untilCaughtUp ? relay.readerUntilNow() : relay.reader(() -> false), outcomes);
            } else if (io != null && io.complete(io::fetch, outcomes)) {
                outcomes.fetched(channel, relay.received());
            }
        }
    }

    private void start(RelayLog relay, @Nullable IoRunner io, @Nullable SqlRunner sql) throws InterruptedException {
        boolean hasFetched = relay.isStarted();
        Optional<Applier.Resume> checkpoint = Optional.empty();
        StageRunner starting = sql;
        try {
            if (fetchPlan != null && applyPlan != null) {
                Preflight.require(fetchPlan.setupWith(applyPlan), hasFetched);
            }
            if (sql != null && !stopped) {
                sql.keepCompany(startGroup);
                checkpoint = sql.connect();
            }
            // By now the folder has what other batons were told.
            for (StageRunner stage : stages) {
                starting = stage;
                stage.prepare();
            }
            starting = io;
            if (io != null && !stopped) {
                io.start(checkpoint, sql != null && sql.isCopying());
            }
            starting = sql;
            if (sql != null && fetchPlan != null && !stopped) {
                sql.takeCensus(
                        fetchPlan.source(),
                        checkpoint.isEmpty() && !hasFetched,
                        checkpoint.isEmpty() && (sql.isCopying() || fetchPlan.start() instanceof Start.Latest));
            }
        } catch (StopException e) {
            if (starting != null) {
                starting.fail(e);
            }
            throw e;
        } finally {
            startGroup.registrationWait.answer(channel);
        }
    }

    private void runBoth(RelayLog relay, IoRunner io, SqlRunner sql, StageOutcomes outcomes)
            throws IOException, InterruptedException {
        FutureTask<Boolean> fetching = new FutureTask<>(() -> {
            try {
                return io.complete(io::fetch, outcomes);
            } finally {
                fetchEnded = true;
                relay.wake();
            }
        });
        new Thread(fetching, channel + "-io").start();
        try {
            apply(sql, () -> relay.reader(() -> fetchEnded), outcomes);
        } finally {
            io.stop();
        }
        try {
            fetching.get();
        } catch (ExecutionException e) {
            throw new IOException(e.getCause());
        }
    }

    private static void apply(SqlRunner sql, Supplier<EventLog> log, StageOutcomes outcomes)
            throws IOException, InterruptedException {
        if (sql.complete(() -> sql.apply(log.get()), outcomes)) {
            sql.report(outcomes);
        }
    }

    private <T extends StageRunner> T enlist(T stage) {
        stages.add(stage);
        if (stopped) {
            stage.stop();
        }
        return stage;
    }

    @Override
    public boolean isConnectedToTarget() {
        return stages.stream().anyMatch(stage -> stage instanceof SqlRunner sql && sql.isConnected());
    }

    @Override
    public void tend() {
        stages.forEach(StageRunner::tend);
    }

    @Override
    public void stop() {
        stopped = true;
        stages.forEach(StageRunner::stop);
    }
}
